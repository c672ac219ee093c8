"""Settings: the base class, and turning what a user typed into a checked instance."""

import difflib
from collections.abc import Collection, Mapping
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from modeling.errors import InputError


class Options(BaseModel):
    """Frozen settings. A field's docstring is its help in forms, schemas and docs."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True
    )


Chosen = TypeVar("Chosen", bound=Options)
Other = TypeVar("Other", bound=Options)


def refuse_unknown(names: Collection[str], known: Collection[str], what: str) -> None:
    """Raise for the first name that is not known, suggesting the nearest one."""
    for name in names:
        if name not in known:
            nearest = difflib.get_close_matches(name, known, n=1)
            hint = f' Did you mean "{nearest[0]}"?' if nearest else ""
            raise InputError(f'There is no {what} "{name}".{hint} Choose from: {", ".join(known)}.')


def parse_options(kind: type[Chosen], values: Mapping[str, object]) -> Chosen:
    refuse_unknown(values, kind.model_fields, "setting")
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        cause = problem["msg"].removeprefix("Value error, ")
        if problem["loc"]:
            cause = f'{problem["loc"][0]} is "{problem["input"]}"; {cause[0].lower()}{cause[1:]}'
        raise InputError(f"{cause}.") from None


def parse_both(
    first: type[Chosen], second: type[Other], values: Mapping[str, object]
) -> tuple[Chosen, Other]:
    """Two kinds of options from one list, each taking the names that it has."""
    refuse_unknown(values, [*first.model_fields, *second.model_fields], "setting")

    def share(kind: type[Options]) -> dict[str, object]:
        return {name: value for name, value in values.items() if name in kind.model_fields}

    return parse_options(first, share(first)), parse_options(second, share(second))
