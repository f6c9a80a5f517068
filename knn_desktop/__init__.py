"""k-nearest-neighbours analysis. The window is built on these same names; docs/python.md shows them at work."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from knn_desktop.core.fast.loading import warm_up as warm_up
    from knn_desktop.model.export import predict_file as predict_file
    from knn_desktop.model.fitted import Model as Model
    from knn_desktop.model.fitted import fit as fit
    from knn_desktop.model.k_curve import k_curve as k_curve
    from knn_desktop.model.public import best_view as best_view
    from knn_desktop.model.public import check_data as check_data
    from knn_desktop.model.public import compare_settings as compare_settings
    from knn_desktop.model.public import evaluate as evaluate
    from knn_desktop.model.public import load_model as load_model
    from knn_desktop.model.public import permutation_importance as permutation_importance
    from knn_desktop.model.public import select_features as select_features
    from knn_desktop.model.settings import Settings as Settings
    from knn_desktop.model.settings import Testing as Testing
    from knn_desktop.model.shares import distance_shares as distance_shares
    from knn_desktop.notices import InputError as InputError
    from knn_desktop.tables.reading import read_table as read_table
    from knn_desktop.tables.table import Table as Table

# Loaded on first use, so that `--help` and the window's first frame do not wait for pandas.
_HOMES = {
    "InputError": "notices",
    "Model": "model.fitted",
    "Settings": "model.settings",
    "Table": "tables.table",
    "fit": "model.fitted",
    "load_model": "model.public",
    "k_curve": "model.k_curve",
    "Testing": "model.settings",
    "distance_shares": "model.shares",
    "evaluate": "model.public",
    "check_data": "model.public",
    "select_features": "model.public",
    "compare_settings": "model.public",
    "permutation_importance": "model.public",
    "best_view": "model.public",
    "predict_file": "model.export",
    "read_table": "tables.reading",
    "warm_up": "core.fast.loading",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*_HOMES, "__version__"]
