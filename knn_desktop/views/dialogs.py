"""The few questions that need a dialog."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QVBoxLayout, QWidget

from knn_desktop import __version__
from knn_desktop.text import quoted, tr
from knn_desktop.views.layouts import GAP, row
from knn_desktop.views.widgets import button


class Sheet(QDialog):
    """A dialog that leaves the window running: `open()` it, and listen for `accepted`."""

    def __init__(self, parent: QWidget, name: str, title: str, confirm: str) -> None:
        super().__init__(parent)
        self.setObjectName(name)
        self.setWindowTitle(title)
        self.finished.connect(self.deleteLater)
        self.body = QVBoxLayout()
        self.body.setSpacing(GAP)
        self.confirm = button(confirm, "confirm", self.accept)
        self.confirm.setDefault(True)
        layout = QVBoxLayout(self)
        layout.addLayout(self.body, 1)
        layout.addLayout(row(None, button(tr("Cancel"), "reject", self.reject), self.confirm))


def ask_table_to_open(parent: QWidget, title: str, folder: Path) -> Path | None:
    patterns = "*.csv *.tsv *.txt *.data *.dat *.tab *.xlsx *.xlsm *.xls *.ods *.arff *.knn"
    kinds = f"{tr('Tables')} ({patterns});;{tr('All files')} (*)"
    return ask_file_to_open(parent, title, folder, kinds)


def ask_file_to_open(parent: QWidget, title: str, folder: Path, kinds: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(folder), kinds)
    return Path(name) if name else None


def ask_where_to_save(parent: QWidget, title: str, suggestion: Path, kinds: dict[str, str]) -> tuple[Path, int] | None:
    """A path, and the position in `kinds` of the chosen one. `kinds` gives the suffix for each description."""
    filters = [f"{description} (*{suffix})" for description, suffix in kinds.items()]
    name, chosen = QFileDialog.getSaveFileName(parent, title, str(suggestion), ";;".join(filters))
    if not name:
        return None
    kind = filters.index(chosen) if chosen in filters else 0
    path, suffix = Path(name), list(kinds.values())[kind]
    if path.suffix.lower() not in kinds.values():
        path = path.with_name(path.name + suffix)
    elif kind and path.suffix.lower() == suggestion.suffix != suffix:
        path = path.with_suffix(suffix)
    # The dialog has asked only about the name as it was typed.
    if (
        path != Path(name)
        and path.exists()
        and not confirm(parent, tr("{name} exists already. Replace it?", name=quoted(path.name)), tr("Replace"))
    ):
        return None
    return path, kind


def confirm(parent: QWidget, question: str, yes: str) -> bool:
    box = QMessageBox(QMessageBox.Icon.NoIcon, "KNN Desktop", question, QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    agree = box.addButton(yes, QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(QMessageBox.StandardButton.Cancel)
    box.exec()
    box.deleteLater()
    return box.clickedButton() is agree


def ask_about_unsaved(parent: QWidget, name: str) -> str:
    """Gives "save", "discard" or "cancel"."""
    buttons = QMessageBox.StandardButton
    box = QMessageBox(
        QMessageBox.Icon.NoIcon,
        "KNN Desktop",
        tr("Save your work on {name} as a project?", name=quoted(name)),
        buttons.Save | buttons.Discard | buttons.Cancel,
        parent,
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.button(buttons.Discard).setText(tr("Don’t save"))
    answer = buttons(box.exec())
    box.deleteLater()
    return {buttons.Save: "save", buttons.Discard: "discard"}.get(answer, "cancel")


def show_about(parent: QWidget) -> None:
    text = tr(
        "KNN Desktop {version}\n\nk-nearest-neighbours analysis in one window. It never uses the network.\n\n"
        "MIT licence. Built with Qt for Python, pyqtgraph, NumPy and pandas, and set in Inter.",
        version=__version__,
    )
    QMessageBox.about(parent, tr("About KNN Desktop"), text)
