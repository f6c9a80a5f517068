"""What the docs show works."""

import re
import shutil
from pathlib import Path

from knn_desktop.assets import resource
from knn_desktop.model.lessons import read_lesson

ROOT = Path(__file__).parent.parent


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(resource("examples", "penguins.csv"), tmp_path)
    exec("\n".join(blocks("python.md", "python")), {})
    assert (tmp_path / "out.csv").exists()


def test_the_sample_lesson_opens(tmp_path):
    (tmp_path / "lesson.toml").write_text(blocks("teaching.md", "toml")[0], encoding="utf-8")
    assert read_lesson(tmp_path / "lesson.toml").document_at(1, None).features == ("petal_width_cm",)


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / link).exists(), (page.name, link)
