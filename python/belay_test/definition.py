"""An operator's definition, as the call server describes it."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import ml_dtypes
import numpy as np

Array = np.ndarray
Shape = tuple[int, ...]

# Types narrower than a byte are left out: NumPy does not pack them.
DTYPES: dict[str, np.dtype] = {
    "DT_FLOAT": np.dtype(np.float32),
    "DT_DOUBLE": np.dtype(np.float64),
    "DT_BF16": np.dtype(ml_dtypes.bfloat16),
    "DT_FLOAT8_E5M2": np.dtype(ml_dtypes.float8_e5m2),
    "DT_FLOAT8_E4M3FN": np.dtype(ml_dtypes.float8_e4m3fn),
    **{f"DT_{name.upper()}": np.dtype(name) for name in ("float16", "bool", "complex64", "complex128")},
    **{
        f"DT_{sign.upper()}INT{bits}": np.dtype(f"{sign}int{bits}")
        for sign in ("", "u")
        for bits in (8, 16, 32, 64)
    },
}
DTYPE_NAMES = {dtype: name for name, dtype in DTYPES.items()}


class UsageError(Exception):
    """Something that the user must put right before a test can run."""


@dataclass(frozen=True)
class Port:
    name: str
    is_optional: bool
    is_list: bool
    is_scalar: bool
    steers_tiling: bool
    dtype_from: str
    free_dtypes: list[str]


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: str
    default: Any  # None if the attribute is required.

    def convert(self, value: Any) -> Any:
        """The value as the operator will see it."""
        try:
            return _convert(self.kind, value)
        except (TypeError, ValueError, OverflowError):
            raise UsageError(
                f"the attribute {self.name} is of kind {self.kind}, and {value!r} is not"
            ) from None


def _convert(kind: str, value: Any) -> Any:
    if kind.startswith("List"):
        return [_convert(kind.removeprefix("List"), member) for member in value]
    if kind == "Float":
        return float(str(np.float32(value)))
    converted = {"Bool": bool, "Int": int, "String": str}[kind](value)
    if converted != value:
        raise ValueError
    return converted


class Operator:
    def __init__(self, described: dict[str, Any]) -> None:
        self.name: str = described["name"]
        self.chips: list[str] = described["chips"]
        self.built_for: list[str] = described["built_for"]
        self.cores: int = described["cores"]
        self.ub_bytes: int = described["ub_bytes"]
        self.inputs = [Port(**port) for port in described["inputs"]]
        self.outputs = [Port(**port) for port in described["outputs"]]
        self.attributes = {one["name"]: Attribute(**one) for one in described["attributes"]}

        # For each choice of the inputs' dtypes, those that the outputs may have.
        self.signatures: dict[tuple[np.dtype, ...], list[tuple[np.dtype, ...]]] = {}
        self.foreign_dtypes: set[str] = set()
        for names in self._combinations(described["combinations"]):
            self.foreign_dtypes |= set(names) - DTYPES.keys()
            if set(names) <= DTYPES.keys():
                dtypes = tuple(DTYPES[name] for name in names)
                self.signatures.setdefault(dtypes[: len(self.inputs)], []).append(dtypes[len(self.inputs) :])

    def _combinations(self, listed: list[list[str]]) -> Iterator[list[str]]:
        ports = self.inputs + self.outputs
        leaders = {port.name: at for at, port in enumerate(self.inputs)}
        for row in listed:
            choices = [
                port.free_dtypes if port.free_dtypes and port.dtype_from not in leaders else [name]
                for port, name in zip(ports, row, strict=True)
            ]
            for chosen in itertools.product(*choices):
                yield [chosen[leaders.get(port.dtype_from, at)] for at, port in enumerate(ports)]
