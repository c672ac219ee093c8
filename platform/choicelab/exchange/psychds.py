"""A study's tables as a Psych-DS dataset, with its codebook, settings and version."""

import json
import re
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from itertools import chain, islice
from typing import Any

from django.utils import timezone

from choicelab.exchange import study_file
from choicelab.exchange.tables import CODEBOOK, as_csv, codebook, rows
from modeling.sources import SETTINGS
from modeling.tables import Table
from tasks_app.models import Study

Member = tuple[str, Iterable[bytes]]
"""A file of an archive: its path, and its content in pieces."""


def dataset(study: Study) -> Iterator[Member]:
    """The tables that have rows, and always the participants, since a dataset needs a data file."""
    science, written = study.task.science, []
    for table in science.tables.values():
        values = rows(study, table)
        if (first := list(islice(values, 1))) or table is science.participants:
            written.append(table)
            task, name = (re.sub("[^a-z0-9]", "", each) for each in (study.paradigm, table.name))
            yield (
                f"data/task-{task}_description-{name}_data.csv",
                as_csv(table.names, chain(first, values)),
            )
    yield "dataset_description.json", as_json(_description(study, written))
    yield "documentation/codebook.csv", as_csv(CODEBOOK, codebook(written))
    yield SETTINGS, as_json(study_file.describe(study))


def as_json(document: object) -> list[bytes]:
    return [json.dumps(document, indent=2, ensure_ascii=False).encode()]


def _description(study: Study, tables: list[Table]) -> dict[str, Any]:
    meanings: dict[str, dict[str, str]] = {}
    for table in tables:
        for column in table.columns:
            meanings.setdefault(column.name, {}).setdefault(column.description, table.name)
    science = study.task.science
    return {
        "@context": "https://schema.org/",
        "@type": "Dataset",
        "name": study.name,
        "description": f"{science.title}. Collected with choicelab {version('choicelab')}.",
        "citation": science.paper,
        "dateModified": timezone.now().date().isoformat(),
        "variableMeasured": [
            {
                "@type": "PropertyValue",
                "name": name,
                "description": " ".join(
                    text if len(texts) == 1 else f"In {table}: {text}"
                    for text, table in texts.items()
                ),
            }
            for name, texts in meanings.items()
        ],
    }
