"""Generates docs/api-support.md from the rows in sdk/api, and checks those rows against the headers."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

CHIPS = {"all": "all", "2201": "A2, A3", "3510": "950"}
EVIDENCE = {
    "documented": "follows the vendor's reference",
    "confirmed": "also gives a public program's expected output",
    "inferred": "is not in the reference, and follows from how public programs use it",
    "unsupported": "fails by name",
}
PAGE = "docs/api-support.md"


class Row(NamedTuple):
    name: str
    chips: str
    evidence: str
    note: str = ""


def read_families(root: Path) -> dict[Path, list[Row]]:
    return {
        file: [Row(*line.split("\t")) for line in file.read_text().splitlines() if line]
        for file in sorted((root / "sdk/api").glob("*.tsv"))
    }


def render(families: dict[Path, list[Row]]) -> str:
    counts = Counter(row.evidence for rows in families.values() for row in rows)
    lines = [
        "# API support",
        "",
        "The kernel API, name by name. A name that is not here is a compile error. Nothing has been compared",
        "with a card. `./dev format` generates this page from `sdk/api/`.",
        "",
        "| Evidence | The behaviour | Names |",
        "|---|---|---|",
        *(f"| {word} | {meaning} | {counts[word]} |" for word, meaning in EVIDENCE.items()),
    ]
    for file, rows in families.items():
        title = file.stem.replace("_", " ").replace("-", " ").capitalize()
        lines += ["", f"## {title}", "", "| Names | Chips | Evidence | Note |", "|---|---|---|---|"]
        groups: dict[tuple[str, str, str], list[str]] = {}
        for row in rows:
            groups.setdefault((CHIPS[row.chips], row.evidence, row.note), []).append(f"`{row.name}`")
        lines += [f"| {', '.join(names)} | {' | '.join(facts)} |" for facts, names in groups.items()]
    return "\n".join(lines) + "\n"


def write(root: Path) -> None:
    (root / PAGE).write_text(render(read_families(root)))


def is_declared(name: str, words: set[str]) -> bool:
    """A name that ends in * stands for all that start so."""
    last = re.findall(r"\w+", name)[-1]
    return any(word.startswith(last) for word in words) if name.endswith("*") else last in words


def check(root: Path) -> bool:
    families = read_families(root)
    headers = (file for file in (root / "sdk/include").rglob("*") if file.is_file())
    words = {word for file in headers for word in re.findall(r"\w+", file.read_text())}
    problems = []
    for file, rows in families.items():
        for row in rows:
            if row.chips not in CHIPS or row.evidence not in EVIDENCE:
                problems.append(f"{file}: {row.name} has unknown chips or evidence")
            elif row.evidence != "unsupported" and not is_declared(row.name, words):
                problems.append(f"{file}: no header declares {row.name}")
    if not problems and (root / PAGE).read_text() != render(families):
        problems.append(f"{PAGE} is out of date: run ./dev format")
    for problem in problems:
        print(problem)
    return not problems
