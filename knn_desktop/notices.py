"""What the program tells the user: notices about what it guessed or repaired, and errors that the user can mend."""

from enum import Enum, auto
from typing import Self


class Remedy(Enum):
    """A way out that the window can offer as a button."""

    IMPORT_OPTIONS = auto()
    KEEP_CASE = auto()
    SKIP_BAD_ROWS = auto()
    USE_FEATURES = auto()
    USE_SPLIT_COLUMN = auto()
    DROP_GAPS = auto()
    FILL_GAPS = auto()
    SHOW_ROWS = auto()
    MATCH_COLUMNS = auto()
    CROSS_VALIDATE = auto()
    KEEP_REPEATS = auto()
    FIX = auto()
    UNDO = auto()
    RESUME = auto()
    RESTORE = auto()
    OPEN_LOG = auto()


# The reader's notices with these remedies are about the roles that it guessed, which a model may since have changed.
ABOUT_ROLES = (Remedy.USE_FEATURES, Remedy.USE_SPLIT_COLUMN, Remedy.SHOW_ROWS)


class Notice(str):
    """A sentence, with the remedy that goes with it and the columns or rows that the remedy acts on."""

    remedy: Remedy | None
    subject: object

    def __new__(cls, text: str, remedy: Remedy | None = None, subject: object = None) -> Self:
        notice = super().__new__(cls, text)
        notice.remedy, notice.subject = remedy, subject
        return notice


class InputError(ValueError):
    """Anything that the user can mend. `str()` names the cause."""

    def __init__(self, text: str, remedy: Remedy | None = None, subject: object = None) -> None:
        super().__init__(text)
        self.notice = Notice(text, remedy, subject)
