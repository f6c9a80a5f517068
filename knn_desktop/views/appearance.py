"""The language and the theme: those chosen in the menu, or else the system's."""

from PySide6.QtCore import QLibraryInfo, QLocale, QSettings, Qt, QTranslator
from PySide6.QtWidgets import QApplication

from knn_desktop import text
from knn_desktop.views import theme
from knn_desktop.views.markers import class_icon


def apply_appearance(preferences: QSettings, colours: theme.Colours | None = None) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    text.set_language(str(preferences.value("language", QLocale.system().uiLanguages()[0])))
    QLocale.setDefault(QLocale(text.language))
    # Qt's own dialogs have a catalogue of their own.
    for old in application.findChildren(QTranslator):
        application.removeTranslator(old)
        old.deleteLater()
    translator = QTranslator(application)
    if translator.load(f"qtbase_{text.language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        application.installTranslator(translator)

    system = "dark" if application.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
    colours = colours or (theme.DARK if preferences.value("theme", system) == "dark" else theme.LIGHT)
    if colours is not theme.colours or not application.styleSheet():
        theme.colours = colours
        class_icon.cache_clear()
        theme.apply_theme(application)
