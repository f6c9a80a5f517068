"""Brings the catalogues in resources/locale/ into step with the messages of the source and the resources.

python packaging/messages.py    adds new messages untranslated, and removes those that are gone
"""

import ast
import tomllib
from pathlib import Path

import polib

ROOT = Path(__file__).resolve().parent.parent
PLURAL_FORMS = {
    "pt_BR": "nplurals=2; plural=(n != 1);",
    # Exactly one has a form of its own, since some messages then leave the number out.
    "ru": (
        "nplurals=4; plural=(n==1 ? 0 : n%10==1 && n%100!=11 ? 1 : n%10>=2 && "
        "n%10<=4 && (n%100<12 || n%100>14) ? 2 : 3);"
    ),
}


def messages() -> dict[str, tuple[str, str]]:
    """For each message, its plural or "", and a file that uses it."""
    found: dict[str, tuple[str, str]] = {}
    for path in sorted((ROOT / "knn_desktop").rglob("*.py")):
        calls = [node for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))) if isinstance(node, ast.Call)]
        for call in sorted(calls, key=lambda call: call.lineno):
            count = {"tr": 1, "tr_n": 2, "plural": 2}.get(getattr(call.func, "id", ""), 0)
            if texts := [part.value for part in call.args[:count] if isinstance(part, ast.Constant)]:
                found.setdefault(texts[0], ("".join(texts[1:]), path.relative_to(ROOT).as_posix()))
    for path in sorted((ROOT / "resources").rglob("*.toml")):
        described = tomllib.loads(path.read_text(encoding="utf-8"))
        if path.stem == "glossary":
            texts = [text for entry in described.items() for text in entry]
        elif path.stem == "examples":
            texts = [example[key] for example in described.values() for key in ("title", "note", "credit")]
        else:
            texts = [
                described["title"],
                *(text for step in described["steps"] for text in (step["text"], *step.get("choices", []))),
            ]
        for text in texts:
            found.setdefault(text, ("", path.relative_to(ROOT).as_posix()))
    return found


def catalogue_path(language: str) -> Path:
    return ROOT / "resources" / "locale" / language / "messages.po"


def update(language: str) -> None:
    path = catalogue_path(language)
    known = {(entry.msgid, entry.msgid_plural): entry for entry in polib.pofile(str(path))} if path.exists() else {}
    catalogue = polib.POFile(wrapwidth=120)
    catalogue.header = "Model-made translation of KNN Desktop. docs/teaching.md says how to correct it."
    catalogue.metadata = {
        "Language": language,
        "Content-Type": "text/plain; charset=UTF-8",
        "Plural-Forms": PLURAL_FORMS[language],
    }
    forms = int(PLURAL_FORMS[language].split(";")[0].split("=")[1])
    for message, (many, file) in messages().items():
        blank = polib.POEntry(
            msgid=message, msgid_plural=many, msgstr_plural=dict.fromkeys(range(forms if many else 0), "")
        )
        entry = known.get((message, many), blank)
        entry.occurrences = [(file, "")]
        catalogue.append(entry)
    path.parent.mkdir(parents=True, exist_ok=True)
    catalogue.save(str(path))
    print(f"{language}: {len(catalogue.untranslated_entries())} of {len(catalogue)} messages are not translated")


if __name__ == "__main__":
    for each in PLURAL_FORMS:
        update(each)
