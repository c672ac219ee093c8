"""The participant's pages. No GET changes anything.

They are exempt from CSRF checks because no cookie authorises a change: the link does, and so a
browser that blocks cookies can take part.
"""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.safestring import mark_safe
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from markdown_it import MarkdownIt
from pydantic import ValidationError

from tasks_app.catalogue import catalogue
from tasks_app.enrolment import enrol
from tasks_app.exchange import Upload, sync
from tasks_app.models import Participant, Picture, Study, new_token
from tasks_app.responses import first_problem

MAX_UPLOAD_BYTES = 256_000
_COOKIE = "run"
_COOKIE_SECONDS = 12 * 3600
_markdown = MarkdownIt("js-default")


@csrf_exempt
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def consent(request: HttpRequest, slug: str) -> HttpResponse:
    study = get_object_or_404(Study, slug=slug)
    decision, wording = request.POST.get("decision"), study.consents.latest("pk")
    if decision == "decline":
        return _page(request, study, "notice.html", kind="declined")
    if decision == "resume" and (person := _unfinished_visit(request, study)):
        return redirect(person.link)
    if study.status != Study.Status.OPEN:
        return _page(
            request, study, "notice.html", kind="closed", resume=_unfinished_visit(request, study)
        )
    if (
        decision == "agree"
        and request.POST.get("wording") == str(wording.pk)
        and (key := _key(request))
    ):
        person = enrol(wording, key)
        response = redirect(person.link)
        _remember(request, response, person)
        return response
    # The parser escapes any HTML in the wording.
    html = mark_safe(_markdown.render(wording.wording))
    resume = _unfinished_visit(request, study)
    return _page(
        request, study, "consent.html", wording=wording, html=html, key=new_token(), resume=resume
    )


@never_cache
@require_safe
def play(request: HttpRequest, token: str) -> HttpResponse:
    person = get_object_or_404(Participant.objects.select_related("study"), token=token)
    config = {
        "run": f"{person.study.slug}/{person.number}/{person.consented_at.timestamp()}",
        "syncUrl": reverse("sync", args=[token]),
        "currency": person.options.currency,
        "texts": person.study.texts["screen"],
        "items": catalogue(person.study),
    }
    response = _page(
        request,
        person.study,
        "play.html",
        config=config,
        stylesheet=f"{person.study.paradigm}/style.css",
    )
    # With the opener policy that Django sets, this gives the page the browser's finest clock.
    response["Cross-Origin-Embedder-Policy"] = "require-corp"
    _remember(request, response, person)
    return response


@csrf_exempt
@require_POST
def upload(request: HttpRequest, token: str) -> HttpResponse:
    body = request.read(MAX_UPLOAD_BYTES + 1)
    if len(body) > MAX_UPLOAD_BYTES:
        return JsonResponse(
            {"detail": f"The limit is {MAX_UPLOAD_BYTES} bytes a request."}, status=413
        )
    try:
        parsed = Upload.model_validate_json(body)
    except ValidationError as error:
        return JsonResponse({"detail": first_problem(error, "body")}, status=400)
    try:
        return JsonResponse(sync(token, parsed))
    except Participant.DoesNotExist:
        raise Http404 from None


@csrf_exempt
@require_http_methods(["GET", "POST"])
def enrol_bot(request: HttpRequest, slug: str) -> HttpResponse:
    study = get_object_or_404(Study, slug=slug)
    if not study.is_test or study.status != Study.Status.OPEN:
        return JsonResponse(
            {"detail": "Bots may enter only test studies that are open."}, status=403
        )
    if request.method == "GET":
        return JsonResponse({"paradigm": study.paradigm})
    if not (key := _key(request)):
        return JsonResponse({"detail": "key must be 16 to 64 letters and digits."}, status=400)
    person = enrol(study.consents.latest("pk"), key, simulated=True)
    return JsonResponse({"sync": reverse("sync", args=[person.token])})


@require_safe
@cache_control(private=True, max_age=24 * 3600, immutable=True)
def picture(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    found = get_object_or_404(Picture, study__slug=slug, pk=number)
    return HttpResponse(found.webp, content_type="image/webp")


def _page(
    request: HttpRequest, study: Study, template: str, kind: str = "", **context: Any
) -> HttpResponse:
    texts = study.texts["consent"]
    context |= {
        "title": study.texts["title"],
        "texts": texts,
        "screen": study.texts["screen"],
        "banner": study.is_test and texts["short_test" if study.is_short else "test"],
        "contact": study.contact and texts["contact"].replace("{contact}", study.contact),
        "timed": any(screen.timed for screen in study.task.screens),
        "heading": texts.get(f"{kind}_title"),
        "message": texts.get(f"{kind}_text"),
    }
    return render(request, f"tasks_app/{template}", context)


def _key(request: HttpRequest) -> str | None:
    key = request.POST.get("key", "")
    return key if key.isalnum() and 16 <= len(key) <= 64 else None


def _remember(request: HttpRequest, response: HttpResponse, person: Participant) -> None:
    if not person.options.shared_computers:
        response.set_signed_cookie(
            _COOKIE,
            str(person.pk),
            max_age=_COOKIE_SECONDS,
            path=person.study.link,
            secure=request.is_secure(),
            httponly=True,
            samesite="Lax",
        )


def _unfinished_visit(request: HttpRequest, study: Study) -> Participant | None:
    """Whoever is in mid-visit in this browser. After a visit, the next person here sees nothing."""
    known = request.get_signed_cookie(_COOKIE, None, max_age=_COOKIE_SECONDS)
    person = study.participants.filter(pk=known).first() if known else None
    if person is None or person.standing not in ("active", "finished"):
        return None
    begun = person.stages.filter(position=person.position, issued_at__isnull=False).exists()
    return person if begun or person.visits_done == 0 else None
