"""Where people come from: how each recruiter names them, and how they are sent back."""

import re
from datetime import timedelta
from decimal import Decimal
from typing import Annotated, Literal, Self
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from modeling.options import Options
from tasks_app.paradigms.wording import fill

PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc={code}"

PRIVATE = (
    "completion_codes",
    "completion_urls",
    "declined_code",
    "screened_out_code",
    "turned_away_url",
)
"""Whoever knows these can claim a reward, so they stay out of logs, copies and exports."""

_ANY_ID = r"[A-Za-z0-9][A-Za-z0-9_.@+=-]{0,127}"
_TYPED_ID = {"prolific": "[a-z0-9]{24}", "sona": "[1-9][0-9]{1,6}"}
_PARAMETERS = {"prolific": "PROLIFIC_PID", "lab": "ticket"}


def _web_address(address: str) -> str:
    parts = urlsplit(address)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("expected a web address that begins with https://")
    return address


def _words(separator: str) -> BeforeValidator:
    def split(given: object) -> object:
        words = re.findall(f"[^{separator}]+", given) if isinstance(given, str) else given
        return tuple(words) if isinstance(words, list) else words

    return BeforeValidator(split)


Code = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{0,50}$")]
Address = Annotated[str, Field(pattern=r"^[!-~]{1,2000}$"), AfterValidator(_web_address)]


class Recruiting(Options):
    channel: Literal["link", "prolific", "sona", "panel", "lab"] = "link"
    """Anyone with the link; Prolific; SONA; any other panel; or a lab room with tickets."""
    capacity: int | None = Field(None, ge=1, le=1_000_000)
    """The most people who may be under way or finished. Whoever leaves frees their place."""
    planned_sample: int | None = Field(None, ge=1, le=1_000_000)
    """Hypothesis tests stay covered until this many are in. By default, the capacity."""
    budget: Decimal | None = Field(None, ge=0, le=100_000_000, decimal_places=2)
    """Enrolment stops when one more person could take total pay past this. Panel fees are extra."""
    idle_minutes: int = Field(120, ge=5, le=43_200)
    """Someone who gives no answer for this long in mid-visit times out."""
    retention_days: int = Field(365, ge=1, le=3650)
    """Recruiter IDs are deleted this long after a person's run has ended. Pay people before then."""
    completion_codes: Annotated[
        tuple[Annotated[Code, Field(min_length=1)], ...], _words(r"\s,;"), Field(max_length=20)
    ] = ()
    """Your own codes, one for each visit in order. Leave it empty to have them made for you."""
    declined_code: Code = ""
    """Your own code for people who refuse consent."""
    screened_out_code: Code = ""
    """Your own code for people who find the study full, or whose device is unfit."""
    completion_urls: Annotated[tuple[Address, ...], _words(r"\s"), Field(max_length=20)] = ()
    """Where people go after each visit, one a line; a single one serves the last visit. For SONA,
    its client-side completion URL. For another panel, {id} and {code} are filled in."""
    turned_away_url: Address | Literal[""] = ""
    """For another panel: where people go who refuse consent or are screened out."""
    id_parameter: str = Field("id", pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,39}$")
    """For SONA or another panel: the name under which the link carries a person's ID."""
    panel_pays_fee: bool = True
    """For another panel: it pays the fee for taking part itself, as Prolific and SONA do."""

    @model_validator(mode="after")
    def _check_sona(self) -> Self:
        for address in self.completion_urls if self.channel == "sona" else ():
            if (
                not {"experiment_id", "credit_token"}
                <= dict(parse_qsl(urlsplit(address).query)).keys()
            ):
                raise ValueError(
                    "completion_urls lacks experiment_id or credit_token; paste the client-side "
                    "completion URL from SONA's Study Information page"
                )
        return self

    @property
    def idle(self) -> timedelta:
        return timedelta(minutes=self.idle_minutes)

    @property
    def parameter(self) -> str:
        return _PARAMETERS.get(self.channel, self.id_parameter)

    @property
    def is_panel(self) -> bool:
        return self.channel in ("prolific", "sona", "panel")

    @property
    def pays_fee(self) -> bool:
        """Whether the recruiter pays the fee, which payment files must then leave out."""
        return self.is_panel and (self.channel != "panel" or self.panel_pays_fee)

    @property
    def query(self) -> str:
        """What the recruiter must find at the end of a link, to put a person's ID there."""
        return {
            "prolific": "?"
            + "&".join(
                f"{name}={{{{%{name}%}}}}" for name in ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID")
            ),
            "sona": f"?{self.parameter}=%SURVEY_CODE%",
            "panel": f"?{self.parameter}=",
        }.get(self.channel, "")

    def read_id(self, given: str, *, typed: bool) -> str:
        """The ID, or nothing if this cannot be one, as when a placeholder was left unfilled."""
        found = given.strip()
        if self.channel == "prolific":
            # Their Prolific e-mail address is the ID followed by a domain.
            found = found.lower().partition("@")[0]
        if self.channel == "lab":
            found = re.sub(r"[\s-]", "", found.lower())
        strict = typed or self.channel == "sona"
        pattern = _TYPED_ID.get(self.channel, _ANY_ID) if strict else _ANY_ID
        return found if re.fullmatch(pattern, found) else ""

    def return_url(self, code: str, identity: str, visit: int | None, visits: int) -> str:
        """Where someone goes after a visit or, without one, on being turned away. May be nowhere."""
        if self.channel == "prolific":
            return PROLIFIC_RETURN.format(code=code)
        if not self.is_panel:
            return ""
        if visit is None:
            address = self.turned_away_url if self.channel == "panel" else ""
        else:
            address = [*[""] * visits, *self.completion_urls][visit - visits - 1]
        if self.channel == "sona" and address:
            parts = urlsplit(address)
            query = dict(parse_qsl(parts.query)) | {"survey_code": identity}
            return parts._replace(query=urlencode(query)).geturl() if identity else ""
        return str(fill(address, id=quote(identity, safe=""), code=code))
