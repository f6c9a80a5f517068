"""Import options: how a file is read, with a live preview."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QCheckBox, QGridLayout, QMenu, QSpinBox, QTableView, QWidget

from knn_desktop.text import quoted, tr
from knn_desktop.views import theme, wording
from knn_desktop.views.dialogs import Sheet
from knn_desktop.views.formats import column_speller
from knn_desktop.views.layouts import row
from knn_desktop.views.order_dialog import OrderDialog
from knn_desktop.views.tables import ALIGNMENT, BACKGROUND, FOREGROUND, ICON, LEFT, TEXT, TIP, PlainModel, PlainTable
from knn_desktop.views.widgets import Choice, Option, label, named, quietly, tip

if TYPE_CHECKING:
    from knn_desktop.tables.options import ImportOptions
    from knn_desktop.tables.table import Table

PREVIEW_ROWS = 100


def _choices() -> dict[str, tuple[str, dict[object, str]]]:
    return {
        "encoding": (
            tr("Encoding"),
            {
                "utf-8": "UTF-8",
                "utf-16": "UTF-16",
                "cp1252": tr("Western (1252)"),
                "cp1251": tr("Cyrillic (1251)"),
                "koi8-r": tr("Cyrillic (KOI8-R)"),
                "cp866": tr("Cyrillic (DOS)"),
                "cp850": tr("Western (DOS)"),
                "mac-roman": tr("Western (Mac)"),
                "cp1250": tr("Central European (1250)"),
                "cp1253": tr("Greek (1253)"),
                "cp1254": tr("Turkish (1254)"),
                "cp1255": tr("Hebrew (1255)"),
                "cp1256": tr("Arabic (1256)"),
                "gb18030": tr("Chinese (GB 18030)"),
                "cp932": tr("Japanese (Shift JIS)"),
                "cp949": tr("Korean (949)"),
            },
        ),
        "separator": (
            tr("Separator"),
            {
                ",": tr("comma"),
                ";": tr("semicolon"),
                "\t": tr("tab"),
                " ": tr("space"),
                "|": tr("bar"),
                ":": tr("colon"),
            },
        ),
        "decimal": (tr("Decimal mark"), {".": tr("point"), ",": tr("comma")}),
        "sheet": (tr("Sheet"), {}),
        "day_first": (tr("Dates"), {True: tr("day first"), False: tr("month first")}),
    }


class PreviewModel(PlainModel):
    """A line of types, then the first rows. For a file that cannot be read, its first lines as they are."""

    names: Sequence[str] = ()
    kinds: Sequence[str] = ()
    spellers: Sequence[Callable[[int], str]] = ()

    def cell(self, row: int, column: int, role: int) -> Any:
        if self.kinds and row == 0:
            if role == ICON:
                return theme.icon("down", size=10)
            colours = {BACKGROUND: QColor(theme.colours.accent_soft), FOREGROUND: QColor(theme.colours.accent)}
            return {
                TEXT: wording.kinds()[self.kinds[column]],
                TIP: tip(tr("Click to change the type.")),
                **colours,
            }.get(role)
        return self.spellers[column](row - bool(self.kinds)) if role == TEXT else None

    def heading(self, column: int, role: int) -> Any:
        return {TEXT: " ".join(self.names[column].split()), ALIGNMENT: LEFT}.get(role)

    def margin(self, row: int, role: int) -> Any:
        return (str(row + (not self.kinds)) if row or not self.kinds else tr("Type")) if role == TEXT else None


class ImportDialog(Sheet):
    # Fields of ImportOptions, with their new values.
    changed = Signal(object)
    # The name of a column that is to be ordered. The answer is a call of `ask_order`.
    order_wanted = Signal(str)

    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent, "import_options", tr("Import options for {name}", name=quoted(name)), tr("Open"))
        self._table: Table | None = None
        self._types: Mapping[str, object] = {}
        self._choices = {key: Choice(f"import_{key}", title) for key, (title, _) in _choices().items()}
        self._labels = {key: label(title) for key, (title, _) in _choices().items()}
        self._header = named(QSpinBox(minimum=0, maximum=9999), "import_header", tr("Header line"))
        self._header.setKeyboardTracking(False)
        self._header.setSpecialValueText(tr("no header"))
        self._header.valueChanged.connect(lambda line: self.changed.emit({"header": line}))
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        for position, key in enumerate(self._choices):
            self._choices[key].chosen.connect(lambda value, key=key: self.changed.emit({key: value}))
            self._choices[key].setMinimumContentsLength(15)
            grid.addWidget(self._labels[key], 0, position)
            grid.addWidget(self._choices[key], 1, position)
        grid.addWidget(label(tr("Header line")), 0, len(self._choices))
        grid.addWidget(self._header, 1, len(self._choices))
        grid.setColumnStretch(len(self._choices) + 1, 1)
        self._flags = {
            key: named(QCheckBox(text), f"import_{key}", text)
            for key, text in (
                ("keep_case", tr("Keep labels apart that differ only in capitals")),
                ("skip_bad_rows", tr("Skip rows with the wrong number of fields")),
            )
        }
        for key, flag in self._flags.items():
            flag.toggled.connect(lambda on, key=key: self.changed.emit({key: on}))

        self._preview = PreviewModel()
        self._view = named(PlainTable(self._preview, 24), "import_preview", tr("Preview"))
        self._view.setAlternatingRowColors(True)
        self._view.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self._view.clicked.connect(self._offer_types)
        self._view.activated.connect(self._offer_types)
        self._verdict = label(wrap=True)
        self._verdict.setObjectName("import_verdict")
        self._verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.body.addLayout(grid)
        self.body.addLayout(row(*self._flags.values(), None, spacing=18))
        self.body.addWidget(self._view, 1)
        self.body.addWidget(self._verdict)
        self.resize(920, 560)

    def show_options(self, options: ImportOptions, used: ImportOptions, sheets: Sequence[str]) -> None:
        """`used` has our guesses where `options` has no choice."""
        self._types = options.types
        for key, (_, names) in _choices().items():
            names = {sheet: sheet for sheet in sheets} if key == "sheet" else names
            guess = None if getattr(options, key) is not None else getattr(used, key)
            guess = "utf-8" if guess == "utf-8-sig" else guess
            automatic = tr("Auto: {guess}", guess=names[guess]) if guess in names else tr("Auto")
            self._choices[key].offer([Option(None, automatic), *(Option(value, text) for value, text in names.items())])
            self._choices[key].show_key(getattr(options, key))
            for part in (self._choices[key], self._labels[key]):
                part.setVisible(key not in (("encoding", "separator") if sheets else ("sheet",)))
        with quietly(self._header, *self._flags.values()):
            self._header.setValue(1 if used.header is None else used.header)
            for key, flag in self._flags.items():
                flag.setChecked(getattr(options, key))
        self._flags["skip_bad_rows"].setVisible(not sheets)

    def show_table(self, table: Table, kinds: Sequence[str]) -> None:
        self._table = table
        head = table.frame.head(PREVIEW_ROWS)
        self._fill(list(head.columns), kinds, [column_speller(column) for _, column in head.items()], len(head) + 1)
        self._conclude("\n".join(table.notices[:3]), readable=True)

    def show_problem(self, cause: str, lines: Sequence[str]) -> None:
        self._table = None
        self._fill([tr("The first lines, as they are in the file")], (), [lines.__getitem__], len(lines))
        self._conclude(cause + " " + tr("Correct the file, or change the options above."), readable=False)

    def show_refusal(self, cause: str) -> None:
        self._verdict.setText(cause)

    def _fill(
        self, names: Sequence[str], kinds: Sequence[str], spellers: Sequence[Callable[[int], str]], rows: int
    ) -> None:
        self._preview.names, self._preview.kinds, self._preview.spellers = names, kinds, spellers
        self._preview.reshape(rows, len(names))
        self._view.horizontalHeader().setDefaultSectionSize(150 if kinds else 840)

    def _conclude(self, text: str, *, readable: bool) -> None:
        self._verdict.setText(text)
        self._verdict.setStyleSheet(f"color: {theme.colours.muted if readable else theme.colours.wrong}")
        self.confirm.setEnabled(readable)

    def _offer_types(self, index: QModelIndex) -> None:
        if self._table is None or index.row() != 0:
            return
        name = self._preview.names[index.column()]
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for kind, text in {**wording.kinds(), "ordered": tr("ordered…")}.items():
            action = menu.addAction(text)
            action.setObjectName(f"type_{kind}")
            action.triggered.connect(lambda _checked=False, kind=kind: self._choose_type(name, kind))
        menu.popup(self._view.viewport().mapToGlobal(self._view.visualRect(index).bottomLeft()))

    def _choose_type(self, name: str, kind: object) -> None:
        if kind != "ordered":
            self.changed.emit({"types": {**self._types, name: kind}})
        else:
            self.order_wanted.emit(name)

    def ask_order(self, name: str, levels: Sequence[str]) -> None:
        dialog = OrderDialog(self, name, levels)
        dialog.accepted.connect(lambda: self._choose_type(name, dialog.levels()))
        dialog.open()
