"""Where the examples, icons and fonts are."""

from pathlib import Path


def resource(*parts: str) -> Path:
    """A wheel holds `resources/` inside the package; a checkout holds it beside the package."""
    package = Path(__file__).parent
    home = package if (package / "resources").is_dir() else package.parent
    return home.joinpath("resources", *parts)
