"""A document on disk: a zip of JSON and plain data, described in docs/projects.md. Nothing in it runs."""

import json
import zipfile
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from knn_desktop import __version__
from knn_desktop.model.document import Choice, Document, Pin, Query
from knn_desktop.model.examples import examples
from knn_desktop.model.new_rows import NewRows
from knn_desktop.model.settings import Settings, Testing
from knn_desktop.notices import InputError, Notice
from knn_desktop.tables.safe_file import replacing
from knn_desktop.tables.stored import restore_table, store_table
from knn_desktop.text import quoted, tr

FORMAT, VERSION = "knn-desktop project", 1
# A table at the reader's limit takes its cells, and eight bytes for each value. A second file takes as much again.
MOST_BYTES = 4_000_000_000
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    OverflowError,
)


@dataclass(frozen=True)
class Project:
    document: Document
    # The window's own state: the tab on show, and the map's range if the user has moved it.
    view: dict[str, Any] = field(default_factory=dict)


def save_project(project: Project, path: str | Path, *, private: bool = False) -> None:
    document = project.document
    with (
        replacing(path, private=private) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        described = {
            "format": FORMAT,
            "version": VERSION,
            "written_by": __version__,
            "table": store_table(archive, "table", document.table),
        }
        if new := document.new_rows:
            table = store_table(archive, "new_rows", new.table)
            described["new_rows"] = {
                "table": table,
                "columns": dict(new.columns),
                "by_hand": dict(new.by_hand),
                "notices": new.notices,
            }
        described |= {
            "model": asdict(Pin.of(document)),
            "pin": document.pin and asdict(document.pin),
            "query": asdict(document.query),
        }
        described |= {name: getattr(document, name) for name in ("measure", "axes", "space_axes", "example")} | {
            "view": project.view
        }
        archive.writestr("project.json", json.dumps(described, indent=1, ensure_ascii=False, default=_plain))


def open_project(path: str | Path) -> Project:
    name = quoted(Path(path).name, 60)
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise InputError(tr("{file} unpacks to more than 4 GB, which is too large for a project.", file=name))
            described = json.loads(archive.read("project.json")) if "project.json" in archive.namelist() else {}
            if described.get("format") != FORMAT:
                raise InputError(tr("{file} is not a KNN Desktop project.", file=name))
            if described["version"] > VERSION:
                raise InputError(
                    tr("{file} was saved by a newer KNN Desktop. Update the program to open it.", file=name)
                )
            return Project(_document(archive, described), _view(described["view"]))
    except InputError:
        raise
    except OSError as error:
        raise InputError(
            tr(
                "Cannot read {file}. {cause}",
                file=name,
                cause=tr("The system says: {cause}.", cause=error.strerror or error),
            )
        ) from None
    except _DAMAGE:
        raise InputError(tr("{file} is damaged, cut short, or not a KNN Desktop project.", file=name)) from None


def is_project(path: str | Path) -> bool:
    return Path(path).suffix.lower() == ".knn"


def _plain(value: object) -> object:
    return (
        sorted(value) if isinstance(value, frozenset) else value.item() if isinstance(value, np.generic) else str(value)
    )


def _pin(described: dict[str, Any]) -> Pin:
    def parts(each: dict[str, Any]) -> tuple[tuple[str, ...], Settings, Testing]:
        return tuple(map(str, each["features"])), Settings(**each["settings"]), Testing(**each["testing"])

    choices = tuple(Choice(str(each["kind"]), frozenset(each["sets"]), *parts(each)) for each in described["choices"])
    return Pin(str(described["target"]), *parts(described), choices)


def _document(archive: zipfile.ZipFile, described: dict[str, Any]) -> Document:
    table, model, new_rows = restore_table(archive, "table", described["table"]), _pin(described["model"]), None
    if new := described.get("new_rows"):
        new_rows = NewRows(
            restore_table(archive, "new_rows", new["table"]),
            dict(new["columns"]),
            dict(new["by_hand"]),
            [Notice(text) for text in new["notices"]],
        )
    query = Query(described["query"]["row"], dict(described["query"]["cells"]))
    document = Document(
        table,
        **vars(model),
        query=query,
        axes=None if described["axes"] is None else tuple(map(str, described["axes"])),
        space_axes=tuple(map(str, described["space_axes"])),
        new_rows=new_rows,
        pin=_pin(described["pin"]) if described["pin"] else None,
        measure=described["measure"] and str(described["measure"]),
        example=described["example"] if described["example"] in examples() else None,
    )
    names = {
        document.target,
        *document.features,
        *filter(None, [document.split_column]),
        *(name for each in model.choices for name in each.features),
    }
    knows_columns = names <= set(table.frame.columns) and (
        not new_rows or set(new_rows.columns.values()) <= set(new_rows.table.frame.columns)
    )
    if not knows_columns or not (query.row is None or (type(query.row) is int and query.row >= 0)):
        raise ValueError("The settings do not fit the table.")
    return document


def _view(described: dict[str, Any]) -> dict[str, Any]:
    view: dict[str, Any] = {"tab": int(described.get("tab", 0))}
    if described.get("range"):
        ranges = np.array(described["range"], dtype=float).reshape(2, 2)
        view["range"] = (
            ranges.tolist() if (np.abs(ranges) < 1e100).all() and (ranges[:, 0] < ranges[:, 1]).all() else None
        )
    return view
