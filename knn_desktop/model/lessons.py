"""Lessons and the glossary, which are data files. docs/teaching.md describes a lesson file."""

import tomllib
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from knn_desktop.assets import resource
from knn_desktop.model.document import Document, Query
from knn_desktop.model.examples import examples
from knn_desktop.notices import InputError
from knn_desktop.text import quoted, tr

MOST_BYTES = 1_000_000


@dataclass(frozen=True)
class Step:
    text: str
    # What it sets up. Each step goes on from the one before.
    example: str = ""
    features: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    query: dict[str, Any] = field(default_factory=dict)
    # A question's choices, and which of them is right, counted from 1.
    choices: list[str] = field(default_factory=list)
    right: int = 0
    # What the window then shows, by widget name. The tests hold the window and the text to it.
    shows: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: list[Step]

    def document_at(self, position: int, open_now: Document | None) -> Document:
        """The set-up of a step, whatever the student has changed meanwhile."""
        start = max(i for i in range(position + 1) if self.steps[i].example)
        example = examples()[self.steps[start].example]
        is_open = open_now and open_now.example == example.key and not open_now.table.is_edited
        document = example.on(open_now.table) if open_now and is_open else example.open()
        for step in self.steps[start : position + 1]:
            document = document.with_settings(**step.settings).with_features(step.features or document.features)
            document = replace(document, query=Query(None, {**document.query.cells, **step.query}))
        return document


def read_lesson(path: Path) -> Lesson:
    try:
        with path.open("rb") as file:
            described = tomllib.loads(file.read(MOST_BYTES).decode("utf-8-sig"))
        lesson = Lesson(described["title"], [Step(**step) for step in described["steps"]])
        _check(lesson)
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        cause = tr("{name} is missing or unknown.", name=error) if isinstance(error, KeyError) else error
        raise InputError(tr("Cannot read the lesson {file}. {cause}", file=quoted(path.name), cause=cause)) from None
    return lesson


def _check(lesson: Lesson) -> None:
    blank = Step("")
    if not isinstance(lesson.title, str) or not lesson.steps or not lesson.steps[0].example:
        raise ValueError(tr("It needs a title, and a first step that names an example."))
    document = None
    for position, step in enumerate(lesson.steps):
        well_typed = all(type(value) is type(getattr(blank, name)) for name, value in vars(step).items())
        if (
            not well_typed
            or not all(isinstance(text, str) for text in step.choices + step.features)
            or not bool(step.choices) <= step.right <= len(step.choices)
        ):
            raise ValueError(tr("Step {number} has an entry of the wrong kind.", number=position + 1))
        document = lesson.document_at(position, document)
        if unknown := [name for name in [*step.features, *step.query] if name not in document.table.frame]:
            raise KeyError(unknown[0])


def lesson_files() -> dict[str, Path]:
    """The built-in lessons by title, in order."""
    return {
        tomllib.loads(path.read_text(encoding="utf-8"))["title"]: path
        for path in sorted(resource("lessons").glob("*.toml"))
    }


@cache
def glossary() -> dict[str, str]:
    return dict(tomllib.loads(resource("glossary.toml").read_text(encoding="utf-8")))
