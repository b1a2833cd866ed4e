"""Checks that includes between Belay's layers point one way."""

import re
from pathlib import Path

# Each layer and those directly below it. It may include them and whatever they may include.
BELOW: dict[str, list[str]] = {
    "support": [],
    "numerics": ["support"],
    "device": ["numerics"],
    "instructions": ["device"],
    "routines": ["instructions"],
    "passes": ["instructions", "check"],
    "check": ["device"],
    "trace": ["device"],
    "runtime": ["check", "trace"],
    "compiler": ["runtime"],
    "operator": ["runtime", "compiler", "routines"],
    "expression": ["operator"],
    "collective": ["runtime"],
    "graph": ["operator", "collective"],
    "cli": ["graph", "expression"],
}

# Host layers that are built on the vendor's data types (shapes, contexts), which users share with them.
USES_SDK_TYPES = {"operator", "expression", "graph", "cli"}

INCLUDE = re.compile(rb'^\s*#\s*include\s+"([^"]+)"', re.MULTILINE)


def reachable(layer: str) -> set[str]:
    return {layer}.union(*(reachable(lower) for lower in BELOW[layer]))


def layer_of(path: str) -> str | None:
    match = re.match(r"(?:src|include/belay)/([^/]+)/", path)
    return match[1] if match else None


def violations(root: Path, file: Path) -> list[str]:
    layer = layer_of(file.relative_to(root).as_posix())
    if layer is None:
        return []
    if layer not in BELOW:
        return [f"{file}: '{layer}' is not a layer listed in tools/layers.py"]
    found = []
    for header in map(bytes.decode, INCLUDE.findall(file.read_bytes())):
        if (root / "sdk/include" / header).is_file():
            allowed = layer in USES_SDK_TYPES
        else:
            target = layer_of(f"include/{header}") or layer_of(f"src/{header}")
            allowed = target not in BELOW or target in reachable(layer)
        if not allowed:
            found.append(f"{file}: layer '{layer}' may not include {header}")
    return found


def check(root: Path, files: list[Path]) -> bool:
    found = [violation for file in files for violation in violations(root, file)]
    print(*found, sep="\n", end="\n" if found else "")
    return not found
