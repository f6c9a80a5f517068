"""A file is written whole or not at all."""

import errno
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from knn_desktop.notices import InputError
from knn_desktop.text import quoted, tr


@contextmanager
def replacing(path: str | Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its place only once everything is on the disk."""
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".knn-{uuid.uuid4().hex[:12]}.part")
    try:
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise OSError(errno.EISDIR if path.is_dir() else errno.EACCES, "")
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if private else 0o666)) as file:
            if path.exists() and not private:
                # A memory stick keeps no permissions.
                with suppress(OSError):
                    shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(
            tr("Cannot write {file}. {cause}", file=quoted(path.name, 60), cause=_cause(error, path))
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def same_file(one: str | Path, other: Path | None) -> bool:
    try:
        return other is not None and other.samefile(one)
    except OSError:
        return False


def _cause(error: OSError, path: Path) -> str:
    if error.errno in (errno.ENOENT, errno.ENOTDIR):
        return tr("The folder {folder} does not exist.", folder=path.parent)
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return tr("It is open in another program, or you may not write there. Close it, or choose another place.")
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return tr("The disk is full.")
    if error.errno == errno.EISDIR:
        return tr("That is the name of a folder.")
    return tr("The system says: {cause}.", cause=error.strerror)
