"""Files as HTTP responses, for the dashboard and the API. Each export is logged."""

import io
import tempfile
from collections.abc import Iterable, Iterator
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.http import FileResponse, Http404, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

from choicelab.accounts.models import Membership
from choicelab.exchange import study_file, tables
from choicelab.exchange.archive import archive
from choicelab.exchange.psychds import Member, as_json, dataset
from modeling.errors import InputError
from tasks_app.models import Participant, Study

TYPES = {
    "csv": "text/csv; charset=utf-8",
    "jsonl": "application/jsonl",
    "json": "application/json",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "zip": "application/zip",
}
EXPORTS = {
    "tables.xlsx": "Every table and the codebook, as an Excel workbook.",
    "psych-ds.zip": "A Psych-DS dataset for publishing: tables, codebook, settings and version.",
    "settings.json": "The study without its data, for loading on another server.",
    "archive.zip": "The whole study, which restores to identical tables on any server.",
}


def table_download(
    member: Membership, name: str, ending: str, person: Participant | None = None
) -> HttpResponseBase:
    table = tables.find_table(member.study, name)
    writers = {"csv": tables.as_csv, "jsonl": tables.as_json_lines}
    if ending not in writers:
        raise Http404("A table comes as csv or jsonl.")
    member.log("exported", f"{name}.{ending}", person)
    return streamed(
        f"{name}.{ending}", writers[ending](table.names, tables.rows(member.study, table, person))
    )


def export(member: Membership, name: str) -> HttpResponseBase:
    study = member.study
    if name not in EXPORTS:
        raise Http404(f"The exports are {', '.join(EXPORTS)}.")
    if name == "archive.zip":
        member.require("edit")
    if name.endswith(".zip") and study.status in (Study.Status.UPLOADED, Study.Status.IMPORTING):
        raise InputError("Only a study that ran here, or is fully restored, has an archive.")
    member.log("exported", name)
    if name == "tables.xlsx":
        workbook = tempfile.TemporaryFile()  # noqa: SIM115  The response closes it.
        tables.write_workbook(study, workbook)
        workbook.seek(0)
        return FileResponse(workbook, as_attachment=True, filename=name, content_type=TYPES["xlsx"])
    if name == "settings.json":
        return streamed(name, as_json(study_file.describe(study)))
    return streamed(name, _zipped(archive(study) if name == "archive.zip" else dataset(study)))


def streamed(name: str, pieces: Iterable[bytes]) -> StreamingHttpResponse:
    headers = {
        "Content-Disposition": content_disposition_header(True, name) or "",
        "Cache-Control": "no-store",
    }
    return StreamingHttpResponse(pieces, content_type=TYPES[name.rsplit(".")[-1]], headers=headers)


class _Pipe(io.RawIOBase):
    """Collects what is written. As it cannot seek, a zip file is written to it in one pass."""

    def __init__(self) -> None:
        self.pieces: list[bytes] = []

    def write(self, piece: Any) -> int:
        self.pieces.append(bytes(piece))
        return len(piece)

    def drain(self) -> bytes:
        pieces, self.pieces = self.pieces, []
        return b"".join(pieces)


def _zipped(members: Iterable[Member]) -> Iterator[bytes]:
    """If a member fails, the directory at the end is never sent, and no program opens the file."""
    pipe = _Pipe()
    with ZipFile(pipe, "w", ZIP_DEFLATED, compresslevel=3) as zipped:
        for path, pieces in members:
            with zipped.open(path, "w", force_zip64=True) as member:
                for piece in pieces:
                    member.write(piece)
                    yield pipe.drain()
    yield pipe.drain()
