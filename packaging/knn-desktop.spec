# The PyInstaller recipe, for Linux, Windows and macOS. bundle.py runs it.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules
from PySide6.QtGui import QImage

import knn_desktop

package = Path(knn_desktop.__file__).parent
icon = None
if sys.platform in ("win32", "darwin"):
    icon = str(Path(workpath, "icon.ico" if sys.platform == "win32" else "icon.icns"))
    QImage(str(package / "resources/icons/knn-desktop.svg")).scaled(256, 256).save(icon)

analysis = Analysis(
    [str(package / "__main__.py")],
    datas=collect_data_files("knn_desktop") + collect_data_files("chardet"),
    hiddenimports=collect_submodules("knn_desktop") + collect_submodules("chardet"),
    excludes=["tkinter", "PySide6.QtNetwork", "PySide6.QtQml", "PySide6.QtQuick", "pyqtgraph.opengl", "pyqtgraph.examples"],
    # numba can cache only what has its source beside it.
    module_collection_mode={"knn_desktop.core.fast": "py"},
)
# The program draws its own theme and reads no pictures, so it needs neither GTK nor these plugins.
unused = ("gtk", "libgdk", "libatk", "libatspi", "libcairo", "libpango", "libepoxy", "eglfs", "qvnc", "qtuiotouch", "qt6network", "qpdf")
analysis.binaries = [entry for entry in analysis.binaries if not any(word in entry[0].lower() for word in unused)]
analysis.datas = [entry for entry in analysis.datas if not any(word in entry[0].lower() for word in unused)]
# Qt's own dialogs are needed in the program's languages alone.
languages = tuple(f"qtbase_{folder.name}.qm" for folder in (package / "resources/locale").iterdir())
analysis.datas = [entry for entry in analysis.datas if not entry[0].endswith(".qm") or entry[0].endswith(languages)]

program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="knn-desktop", icon=icon, hide_console="hide-early")
folder = COLLECT(program, analysis.binaries, analysis.datas, name="knn-desktop")
if sys.platform == "darwin":
    kinds = [{"CFBundleTypeName": "KNN Desktop project", "CFBundleTypeExtensions": ["knn"], "CFBundleTypeRole": "Editor"}]
    BUNDLE(folder, name="KNN Desktop.app", icon=icon, info_plist={"CFBundleDocumentTypes": kinds})
