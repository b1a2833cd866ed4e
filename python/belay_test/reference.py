"""A package's reference.py: the function, and the settings beside it."""

import difflib
import importlib.util
import itertools
import sys
import traceback
from collections.abc import Iterable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from belay_test.definition import DTYPE_NAMES, Array, Operator, UsageError
from belay_test.device import Refused

DEFAULTS: dict[str, Any] = {
    "ATTRIBUTES": {},
    "BROADCASTS": True,
    "CASES": [],
    "GENERATE": True,
    "RANGES": {},
    "SPECIAL_VALUES": True,
    "TOLERANCES": {},
}


def load_module(file: Path) -> ModuleType:
    if not file.is_file():
        raise UsageError(f"there is no {file}. It must define reference(*inputs, **attributes) with NumPy")
    spec = importlib.util.spec_from_file_location("reference", file)
    assert spec and spec.loader
    module = sys.modules["reference"] = importlib.util.module_from_spec(spec)
    sys.path.append(str(file.parent))
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise UsageError(f"{file} cannot be loaded: {describe_error(error, str(file))}") from None
    return module


def describe_error(error: Exception, file: str) -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    return f"{type(error).__name__}: {error}" + (f" (line {lines[-1]})" if lines else "")


def check_names(what: str, given: Iterable[str], known: Iterable[str]) -> None:
    if unknown := [name for name in given if name not in known]:
        raise UsageError(f"{what} names {unknown[0]!r}, which is not one of: {', '.join(known)}")


class Reference:
    """Reads one operator's part of the file: the class that has its name, or else the whole module."""

    def __init__(self, module: ModuleType, operator: Operator) -> None:
        self._file = str(module.__file__)
        self._operator = operator
        scope = getattr(module, operator.name, module)
        self._function: Any = getattr(scope, "reference", None)
        if not callable(self._function):
            raise UsageError(f"{self._file} has no function `reference` for {operator.name}")
        settings = {name: getattr(scope, name, default) for name, default in DEFAULTS.items()}
        self._check_settings(scope, settings)
        self.broadcasts: bool = settings["BROADCASTS"]
        self.cases: list[dict[str, Any]] = list(settings["CASES"])
        self.generate: bool = settings["GENERATE"]
        self.ranges: dict[str, tuple[float, float]] = settings["RANGES"]
        self.special_values: bool = settings["SPECIAL_VALUES"]
        self.tolerances: dict[str, tuple[float, float]] = settings["TOLERANCES"]
        self._attributes: dict[str, list[Any]] = settings["ATTRIBUTES"]

    def _check_settings(self, scope: object, settings: dict[str, Any]) -> None:
        for name in set(dir(scope)) - DEFAULTS.keys():
            if name.isupper() and (meant := difflib.get_close_matches(name, DEFAULTS, cutoff=0.9)):
                print(f"warning: {name} in {self._file} is not a setting; {meant[0]} is", file=sys.stderr)
        for name, value in settings.items():
            if not isinstance(value, kind := type(DEFAULTS[name])):
                raise UsageError(f"{name} must be a {kind.__name__}, not a {type(value).__name__}")

        inputs = [port.name for port in self._operator.inputs]
        check_names("ATTRIBUTES", settings["ATTRIBUTES"], self._operator.attributes)
        check_names("RANGES", settings["RANGES"], inputs)
        check_names("TOLERANCES", settings["TOLERANCES"], [dtype.name for dtype in DTYPE_NAMES])
        for case in settings["CASES"]:
            if not isinstance(case, dict):
                raise UsageError(f"each of CASES must be a dict of inputs and attributes, not {case!r}")
            check_names("one of CASES", case, [*inputs, *self._operator.attributes])
        for name, values in settings["ATTRIBUTES"].items():
            if not isinstance(values, list | tuple | range) or not values:
                raise UsageError(f"ATTRIBUTES[{name!r}] must list the values to try")
        for setting, pair in (("RANGES", "(low, high)"), ("TOLERANCES", "(relative, absolute)")):
            for name, value in settings[setting].items():
                is_pair = np.shape(value) == (2,) and np.asarray(value).dtype.kind in "iuf"
                if not is_pair or (value[0] > value[1] if setting == "RANGES" else min(value) < 0):
                    raise UsageError(f"{setting}[{name!r}] must be {pair}, not {value!r}")

    def attribute_choices(self) -> list[dict[str, Any]]:
        values = itertools.product(*self._attributes.values())
        return [dict(zip(self._attributes, chosen, strict=True)) for chosen in values]

    def __call__(self, inputs: list[list[Array]], attributes: Mapping[str, Any]) -> list[list[Array]]:
        """The expected tensors of each output. A reference refuses a case by raising."""
        arguments = []
        for port, arrays in zip(self._operator.inputs, inputs, strict=True):
            copies = [array.copy() for array in arrays]
            arguments.append(copies if port.is_list else copies[0] if copies else None)
        try:
            with np.errstate(all="ignore"):
                results = self._function(*arguments, **attributes)
        except Exception as error:
            raise Refused(f"the reference raised {describe_error(error, self._file)}") from None

        ports = self._operator.outputs
        if not isinstance(results, tuple | list) or (len(ports) == 1 and ports[0].is_list):
            results = [results]
        if len(results) != len(ports):
            raise UsageError(f"reference() returned {len(results)} results for {len(ports)} outputs")
        expected = []
        for port, result in zip(ports, results, strict=True):
            if result is None and not port.is_optional:
                raise UsageError(f"reference() returned None for the output {port.name}")
            tensors = [] if result is None else result if port.is_list else [result]
            expected.append([np.asarray(tensor) for tensor in tensors])
        return expected
