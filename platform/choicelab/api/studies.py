"""Making, finding and changing studies."""

from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Literal

from django.db import transaction
from pydantic import Field
from rest_framework.request import Request

from choicelab import studies
from choicelab.accounts.models import Membership
from choicelab.accounts.teams import memberships_of
from choicelab.api.authentication import may_write
from choicelab.api.paging import Page, Paging, page_of
from choicelab.api.routing import Shape, route
from choicelab.exchange import study_file
from choicelab.workbench import editing
from choicelab.workbench.consent import MAX_CONSENT, change_consent
from modeling.quality import QualityRules
from tasks_app.completion import visit_code
from tasks_app.models import Study
from tasks_app.paradigms.task import find_task, task_names
from tasks_app.recruiters import PRIVATE, Recruiting

STUDY = "studies/<slug:study>/"

Name = Annotated[str, Field(min_length=1, max_length=200)]
Paradigm = Annotated[str, Field(json_schema_extra={"enum": list[Any](task_names())})]


class StudyFields(Shape):
    contact: Annotated[str, Field(max_length=200)] = ""
    """A name and e-mail address, shown on every page. A real study needs one to open."""
    consent: Annotated[str, Field(max_length=MAX_CONSENT)] = ""
    """Markdown. A real study cannot open while it has a passage in [[double brackets]]."""
    settings: dict[str, Any] = {}
    """Those of the paradigm; see /paradigms/. Any left out stay as they are."""
    wording: dict[str, Any] = {}
    """All the texts that are to differ from the standard ones, in the shape of wording/."""
    recruiting: Recruiting = Recruiting()
    quality_rules: QualityRules = QualityRules()


class NewStudy(StudyFields):
    name: Name
    paradigm: Paradigm
    is_test: bool = False
    """Admits bots and simulated people, and skips the waits between visits."""
    short: bool = False
    """Start from the demo's settings."""
    status: Literal["draft", "open"] | None = None
    """By default it opens if nothing stands in the way, and is otherwise a draft."""


class StudyChange(StudyFields):
    name: Name | None = None
    status: Literal["open", "paused", "closed", "archived"] | None = None


class Copy(Shape):
    name: Name | None = None
    is_test: bool | None = None


class StudyQuery(Paging):
    status: (
        Literal["draft", "open", "paused", "closed", "archived", "importing", "uploaded"] | None
    ) = None
    paradigm: Paradigm | None = None


class StudyShape(Shape):
    id: str
    name: str
    paradigm: str
    is_test: bool
    status: str
    role: str
    contact: str
    link: str
    completion_code: str | None
    """Of the last visit. This and the recruiter's codes and addresses are for editors."""
    settings: dict[str, Any]
    recruiting: Recruiting
    quality_rules: QualityRules
    expected_minutes: int
    typical_pay: Decimal
    largest_pay: Decimal
    started: int
    finished: int
    created_at: datetime


class StudyDetail(StudyShape):
    frozen: bool
    """Whether people have taken part, so that its settings can no longer change."""
    obstacles: list[str]
    """What must be put right before it can open."""


class ParadigmShape(Shape):
    name: str
    title: str
    paper: str
    settings: dict[str, Any]
    """A JSON Schema, whose defaults are the paper's."""
    short: dict[str, Any]
    population: dict[str, Any]
    """A JSON Schema of the simulated people's traits."""


def _fields(request: Request, member: Membership) -> dict[str, Any]:
    """The member comes with its study's counts."""
    study, edits = member.study, member.edits and may_write(request)
    public = Recruiting(**study.recruiting.model_dump(exclude=set(PRIVATE)))
    return {
        **{
            name: getattr(study, name)
            for name in ("name", "paradigm", "is_test", "status", "contact", "created_at")
        },
        **{name: getattr(member, name) for name in ("role", "started", "finished")},
        "id": study.slug,
        "link": studies.public_link(request, study.link),
        "completion_code": visit_code(study, study.outlook.visits) if edits else None,
        "settings": study.options.model_dump(mode="json"),
        "recruiting": study.recruiting if edits else public,
        "quality_rules": study.rules,
        "expected_minutes": study.outlook.minutes,
        "typical_pay": study.task.typical_pay(study.options),
        "largest_pay": study.task.largest_pay(study.options),
    }


def detail(request: Request, study: Study) -> StudyDetail:
    member = studies.with_counts(memberships_of(request.user)).get(study=study)
    obstacles = {} if study.status == Study.Status.UPLOADED else editing.obstacles(member.study)
    return StudyDetail(
        **_fields(request, member), frozen=study.is_frozen, obstacles=list(obstacles.values())
    )


@route("GET", "paradigms/")
def list_paradigms() -> list[ParadigmShape]:
    """The installed paradigms and their settings."""
    return [
        ParadigmShape(
            **{name: getattr(task.science, name) for name in ("name", "title", "paper")},
            settings=task.settings.model_json_schema(),
            short=task.short_settings,
            population=task.science.population.model_json_schema(),
        )
        for task in map(find_task, task_names())
    ]


@route("GET", "studies/")
def list_studies(request: Request, query: StudyQuery) -> Page[StudyShape]:
    """Your studies."""
    if query.paradigm is not None:
        # Else a misspelt name would look like a paradigm with no studies.
        find_task(query.paradigm)
    wanted = query.model_dump(include={"status", "paradigm"}, exclude_none=True)
    members = memberships_of(request.user).filter(
        **{f"study__{name}": value for name, value in wanted.items()}
    )
    return page_of(
        request,
        query,
        studies.with_counts(members),
        lambda found: [StudyShape(**_fields(request, member)) for member in found],
    )


@route("POST", "studies/", status=201)
def create_study(request: Request, body: NewStudy) -> StudyDetail:
    """Make a study from a paradigm."""
    return detail(
        request, studies.create_study(request.user, **body.model_dump(exclude_unset=True))
    )


@route("GET", STUDY)
def get_study(request: Request, member: Membership) -> StudyDetail:
    """One study."""
    return detail(request, member.study)


@route("PATCH", STUDY)
@transaction.atomic
def change_study(request: Request, member: Membership, body: StudyChange) -> StudyDetail:
    """Change what you send, and nothing else. If any part is refused, nothing changes."""
    given = body.model_dump(exclude_unset=True)
    opens = body.status == "open"
    if body.status and not opens:
        studies.change_status(member, body.status)
    details = {name: given[name] for name in ("name", "contact") if given.get(name) is not None}
    parts = {
        name: given.get(name) for name in ("settings", "recruiting", "quality_rules", "wording")
    }
    editing.edit_study(member, details=details, **parts)
    if "consent" in given:
        change_consent(member, body.consent)
    if opens:
        studies.change_status(member, Study.Status.OPEN)
    return detail(request, member.study)


@route("DELETE", STUDY)
def delete_study(member: Membership) -> None:
    """Delete a test study, uploaded data, or a real study that nobody has joined."""
    studies.delete_study(member)


@route("POST", f"{STUDY}copy/", status=201)
def copy_study(request: Request, member: Membership, body: Copy) -> StudyDetail:
    """Make a draft with the same settings, texts and pictures."""
    return detail(
        request, study_file.copy_study(member, name=body.name or "", is_test=body.is_test)
    )
