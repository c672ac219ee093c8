"""A delimited text file as people save it: any common separator, and titles above the header."""

import csv
import io
import re
import sys
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import charset_normalizer
import pandas as pd

from modeling.errors import InputError

MAX_BYTES = 500_000_000
_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50


@dataclass(frozen=True)
class Sheet:
    name: str
    header_line: int
    header: list[str]
    """Every heading, simplified and renamed."""
    cells: pd.DataFrame
    """The text under the headings that were asked for, indexed by line number."""


def simplify(heading: str) -> str:
    """A heading without its case, spaces and punctuation, so that `High 1` finds `high_1`."""
    return re.sub(r"[\W_]+", "", heading.casefold())


def read_sheet(path: Path, wanted: Collection[str], renames: Mapping[str, str]) -> Sheet:
    """`wanted` holds simplified headings, and `renames` maps the file's own to them."""
    text = _decode(path)

    def headings(row: list[str]) -> list[str]:
        return [renames.get(name, name) for name in map(simplify, row)]

    try:
        openings = [
            (len(set(headings(row)) & set(wanted)), -line, separator, row)
            for separator in _SEPARATORS
            for line, row in islice(_rows(text[:1_000_000], separator), _HEADER_WITHIN)
        ]
        if not openings:
            raise InputError(f"{path.name}, line 1: the file is empty.")
        _, before, separator, header = max(openings, key=lambda opening: opening[:2])
        body = {
            line: row for line, row in _rows(text, separator) if line > -before and row != header
        }
    except csv.Error as error:
        raise InputError(f"{path.name}: {error}; look for a quotation mark left open.") from None

    names = headings(header)
    for line, row in body.items():
        if len(row) != len(names):
            if any(cell.strip() for cell in row[len(names) :]):
                raise InputError(
                    f"{path.name}, line {line}: {len(row)} cells under {len(names)} headings; "
                    f"put quotation marks around any value that contains {separator!r}."
                )
            body[line] = (row + [""] * len(names))[: len(names)]
    for name in wanted:
        if names.count(name) > 1:
            raise InputError(
                f'{path.name}, line {-before}: two columns are called "{header[names.index(name)]}"; '
                "rename one."
            )
    cells = pd.DataFrame(list(body.values()), index=list(body), columns=names, dtype=object)
    return Sheet(path.name, -before, names, cells.loc[:, cells.columns.isin(wanted)])


def _decode(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path.name}: the limit is {MAX_BYTES // 10**6} MB a file; split it.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    text = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1
    ).best()
    if text is None or "\0" in str(text):
        raise InputError(f"{path.name}: this is not a text file; save the sheet as CSV.")
    return str(text)


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, each with the line that it starts on."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    line = 1
    for row in reader:
        if "".join(row).strip():
            # Cells repeat a lot, and sharing their text takes far less memory.
            yield line, list(map(sys.intern, row))
        line = reader.line_num + 1
