"""A result as files: the fits, the summary, and one self-contained HTML report."""

import base64
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from modeling.analysis import Progress
from modeling.results import Figure, Result, ResultTable, Section
from modeling.writing import write_csv


def write_fits(result: Result, folder: Path) -> None:
    write_csv(result.fits, folder / "fits.csv")
    summary = json.dumps(result.summary(), indent=2, ensure_ascii=False)
    (folder / "summary.json").write_text(summary + "\n", encoding="utf-8")


@dataclass(frozen=True)
class Report:
    html: str
    figures: dict[str, bytes]
    """SVG by name."""
    tables: dict[str, pd.DataFrame]

    def write(self, folder: Path) -> None:
        (folder / "report.html").write_text(self.html, encoding="utf-8")
        for name in ("figures", "tables"):
            (folder / name).mkdir(exist_ok=True)
        for name, image in self.figures.items():
            (folder / "figures" / f"{name}.svg").write_bytes(image)
        for name, rows in self.tables.items():
            write_csv(rows, folder / "tables" / f"{name}.csv")


def make_report(result: Result, progress: Progress = iter) -> Report:
    sections = result.analysis.sections()
    return _assemble("report.html", sections, progress, title=result.title, result=result)


def make_page(
    title: str, introduction: str, sections: Sequence[Section], progress: Progress = iter
) -> Report:
    """A report of figures and tables that rest on no data."""
    return _assemble("page.html", sections, progress, title=title, introduction=introduction)


def _assemble(
    template: str, sections: Sequence[Section], progress: Progress, **context: object
) -> Report:
    from modeling.theme import render  # Matplotlib loads only when there is something to draw.

    items = [item for section in sections for item in section.items]
    figures = [item for item in items if isinstance(item, Figure)]
    images = {figure.name: render(figure) for figure in progress(figures)}
    links = {
        name: f"data:image/svg+xml;base64,{base64.b64encode(image).decode()}"
        for name, image in images.items()
    }
    templates = Environment(
        loader=PackageLoader("modeling"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    templates.filters["cell"] = format_cell
    html = templates.get_template(template).render(sections=sections, images=links, **context)
    return Report(
        html, images, {item.name: item.rows for item in items if isinstance(item, ResultTable)}
    )


def format_cell(value: object) -> str:
    """A table cell for reading; the CSV files keep every digit."""
    if value is None or value is pd.NA or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        text = f"{value:,.2f}" if 100 <= abs(value) < 1e7 else f"{value:.4g}"
        return text.replace("-", "−")
    return f"{value:,}" if isinstance(value, int) else str(value)
