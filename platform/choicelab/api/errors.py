"""A user's mistake is a 400 with its message, wherever it is raised."""

from typing import Any

from rest_framework.exceptions import ParseError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from modeling.errors import InputError


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    return exception_handler(
        ParseError(str(error)) if isinstance(error, InputError) else error, context
    )
