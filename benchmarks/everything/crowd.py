"""A large study, made quickly: a few simulated people take it, and the database copies them."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from tests.server import Server

UNFINISHED = "state IN ('queued', 'running')"
_SCRATCH = "PRAGMA synchronous=OFF; PRAGMA cache_size=-200000"


@contextmanager
def _database(server: Server) -> Iterator[sqlite3.Connection]:
    file = server.folder / "data" / "choicelab.sqlite3"
    with closing(sqlite3.connect(file, timeout=60, isolation_level="IMMEDIATE")) as database:
        database.executescript(_SCRATCH)
        with database:
            yield database


def query(server: Server, statement: str, *values: object) -> list[Any]:
    with _database(server) as database:
        return database.execute(statement, values).fetchall()


def multiply(server: Server, slug: str, people: int) -> None:
    """Copies the study's people, with all that they did and are owed, until there are that many."""
    with _database(server) as database:

        def keys(statement: str, value: object) -> list[int]:
            return [key for (key,) in database.execute(f"{statement} ORDER BY id", [value])]

        def copy(table: str, by: str, key: int, **changes: object) -> Any:
            """Gives the last new row's key."""
            described = database.execute(f"PRAGMA table_info(tasks_app_{table})")
            kept = [f'"{name}"' for _, name, *_ in described if name not in ("id", *changes)]
            return database.execute(
                f"INSERT INTO tasks_app_{table} ({', '.join([*kept, *changes])}) "
                f"SELECT {', '.join([*kept, *'?' * len(changes)])} FROM tasks_app_{table} "
                f"WHERE {by} = ?",
                [*changes.values(), key],
            ).lastrowid

        (study,) = keys("SELECT id FROM tasks_app_study WHERE slug = ?", slug)
        originals = keys("SELECT id FROM tasks_app_participant WHERE study_id = ?", study)
        for number in range(len(originals) + 1, people + 1):
            original = originals[(number - 1) % len(originals)]
            person = copy("participant", "id", original, number=number, token=secrets.token_hex(16))
            database.execute(
                "INSERT INTO tasks_app_identity (study_id, participant_id, value) VALUES (?, ?, ?)",
                [study, person, f"{number:024x}"],
            )
            for table in ("ledgerline", "job"):
                copy(table, "participant_id", original, participant_id=person)
            for stage in keys("SELECT id FROM tasks_app_stage WHERE participant_id = ?", original):
                own = copy("stage", "id", stage, participant_id=person)
                copy("response", "stage_id", stage, stage_id=own)
