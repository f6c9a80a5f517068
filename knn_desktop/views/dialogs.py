"""The few questions that need a dialog."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from knn_desktop import __version__
from knn_desktop.text import quoted, tr


def ask_table_to_open(parent: QWidget, title: str, folder: Path) -> Path | None:
    kinds = (
        f"{tr('Tables')} (*.csv *.tsv *.txt *.data *.dat *.tab *.xlsx *.xlsm *.xls *.ods *.arff);;{tr('All files')} (*)"
    )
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


def show_about(parent: QWidget) -> None:
    text = tr(
        "KNN Desktop {version}\n\nk-nearest-neighbours analysis in one window. It never uses the network.\n\n"
        "MIT licence. Built with Qt for Python, pyqtgraph, NumPy and pandas, and set in Inter.",
        version=__version__,
    )
    QMessageBox.about(parent, tr("About KNN Desktop"), text)
