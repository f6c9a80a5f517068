#!/bin/sh
# Puts this copy of KNN Desktop into the user's own menu, and lets it open .knn files. It needs no administrator.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/mime/packages" "$data/icons/hicolor/scalable/apps"
{ grep -v '^Exec=' "$here/knn-desktop.desktop"; printf 'Exec="%s/knn-desktop" %%f\n' "$here"; } >"$data/applications/knn-desktop.desktop"
cat "$here/knn-desktop.xml" >"$data/mime/packages/knn-desktop.xml"
cat "$here/knn-desktop.svg" >"$data/icons/hicolor/scalable/apps/knn-desktop.svg"
if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$data/applications"; fi
