"""One call to try, and the text that repeats it."""

import json
import shlex
from dataclasses import dataclass, field, replace
from typing import Any

from belay_test.definition import Operator, Shape, UsageError


@dataclass(frozen=True)
class Case:
    shapes: tuple[tuple[Shape, ...], ...]  # Of each input's tensors. An input that is left out has none.
    attributes: dict[str, Any] = field(default_factory=dict)
    special: bool = False  # The values start with zeros, infinities and the like.
    start: int = 0  # How far into their sequences the inputs' values begin.
    arrays_from: int | None = None  # The one of CASES whose arrays it uses.

    def map_shapes(self, change: Any) -> "Case":
        return replace(self, shapes=tuple(tuple(map(change, port)) for port in self.shapes))

    def text(self, operator: Operator) -> str:
        """Such as "x=3x4 bias=scalar alpha=0.5 @special"."""
        words = [
            f"{port.name}={','.join('x'.join(map(str, shape)) or 'scalar' for shape in shapes)}"
            for port, shapes in zip(operator.inputs, self.shapes, strict=True)
            if shapes
        ]
        words += [
            f"{name}={json.dumps(value, separators=(',', ':'))}" for name, value in self.attributes.items()
        ]
        words += ["@special"] * self.special + [f"@start={self.start}"] * (self.start != 0)
        words += [f"@arrays={self.arrays_from}"] * (self.arrays_from is not None)
        return " ".join(word if not set(word) & set("\"'\\ ") else shlex.quote(word) for word in words)


def parse_case(text: str, operator: Operator) -> Case:
    try:
        words = {name: value for name, _, value in (word.partition("=") for word in shlex.split(text))}
        case = Case(
            tuple(_parse_shapes(words.pop(port.name, "")) for port in operator.inputs),
            {name: json.loads(words.pop(name)) for name in operator.attributes if name in words},
            words.pop("@special", None) is not None,
            _natural(words.pop("@start", "0")),
            _natural(words.pop("@arrays")) if "@arrays" in words else None,
        )
    except ValueError as error:
        raise UsageError(f"--case {text!r} cannot be read: {error}") from None
    if words:
        raise UsageError(f"--case names {next(iter(words))!r}, which {operator.name} does not have")
    return case


def _parse_shapes(text: str) -> tuple[Shape, ...]:
    shapes = text.split(",") if text else []
    return tuple(() if shape == "scalar" else tuple(map(_natural, shape.split("x"))) for shape in shapes)


def _natural(text: str) -> int:
    if not text.isdecimal():
        raise ValueError(f"{text!r} is not a count")
    return int(text)
