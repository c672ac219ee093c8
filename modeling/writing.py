"""Tables as CSV that keeps text as text in a spreadsheet."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

_FORMULA = re.compile(r"[=@\t\r]|[-+](?![0-9.]*\Z)")
_ROWS_PER_CHUNK = 2000


def csv_chunks(names: Sequence[str], rows: Iterable[Collection[object]]) -> Iterator[str]:
    """The header, then the rows a chunk at a time. None becomes an empty cell."""
    remaining = iter(rows)
    chunk: list[Collection[object]] = [names]
    while chunk:
        buffer = io.StringIO()
        # Texts repeat and formulas are rare, so each distinct text is looked at once.
        texts = {cell for row in chunk for cell in row if isinstance(cell, str)}
        risky = any(map(_FORMULA.match, texts))
        csv.writer(buffer).writerows((map(_defuse, row) for row in chunk) if risky else chunk)
        yield buffer.getvalue()
        chunk = list(islice(remaining, _ROWS_PER_CHUNK))


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    rows = np.where(frame.isna(), np.array(None), frame.to_numpy(object))
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(csv_chunks(list(frame.columns), rows))


def _defuse(cell: object) -> object:
    """An apostrophe stops a spreadsheet from running text that looks like a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
