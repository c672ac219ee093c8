"""Closes an SQLite cursor as soon as its statement fails.

Django leaves that of a failed BEGIN to the garbage collector, which may run in any thread and needs
the cursor's connection. If that connection is waiting for the write lock, and the collecting thread
holds the lock, nobody can write until the wait times out.
"""

from collections.abc import Callable
from typing import Any

from django.db import Error
from django.db.backends.base.base import BaseDatabaseWrapper


def close_failed_cursors(connection: BaseDatabaseWrapper, **_: object) -> None:
    if connection.vendor == "sqlite" and _closing not in connection.execute_wrappers:
        # At the bottom, since `execute_wrapper` takes the top one off when it ends.
        connection.execute_wrappers.insert(0, _closing)


def _closing(
    execute: Callable[..., object], sql: str, params: object, many: bool, context: dict[str, Any]
) -> object:
    try:
        return execute(sql, params, many, context)
    except Error:
        context["cursor"].close()
        raise
