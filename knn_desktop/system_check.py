"""Finds what Qt needs from a Linux system and lacks. Left to itself, Qt aborts the process with a misleading hint."""

import ctypes
import os
import sys

from knn_desktop.text import tr

# Each library, with its package on Debian or Ubuntu and on Fedora.
ALWAYS = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl"),
    "libGL.so.1": ("libgl1", "libglvnd-glx"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
UNDER_X11 = {
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-shm.so.0": ("libxcb-shm0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}


def obstacle() -> str | None:
    """What keeps a window from opening, and how to mend it."""
    if not sys.platform.startswith("linux"):
        return None
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    uses_x11 = platform.startswith("xcb")
    needed = ALWAYS | UNDER_X11 if uses_x11 else ALWAYS
    if missing := [packages for library, packages in needed.items() if not _loads(library)]:
        debian, fedora = (" ".join(dict.fromkeys(names)) for names in zip(*missing, strict=True))
        return tr(
            "KNN Desktop needs system libraries that are not installed.\n"
            "  Debian, Ubuntu:  sudo apt install {debian}\n"
            "  Fedora:          sudo dnf install {fedora}",
            debian=debian,
            fedora=fedora,
        )
    if uses_x11 and not _display_answers():
        return tr("KNN Desktop needs a screen, and found none. Start it from a desktop, or check the DISPLAY variable.")
    return None


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _display_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # The connection stays open: a bare X server resets itself when its last client leaves.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))
