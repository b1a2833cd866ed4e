"""Runs cases on an operator with one choice of chip and dtypes."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from belay_test.case import Case
from belay_test.compare import compare, default_tolerance
from belay_test.definition import Array, Operator, Port, UsageError
from belay_test.device import Device, Layout
from belay_test.reference import Reference
from belay_test.values import SPECIAL_COUNT, random_values, special_values


def tensors_given(port: Port, given: Any) -> list[Any]:
    """The shapes or arrays that one of CASES has for an input."""
    return [] if given is None else list(given) if port.is_list else [given]


def dtypes_label(dtypes: tuple[np.dtype, ...]) -> str:
    names = [dtype.name for dtype in dtypes]
    return ",".join(names[:1] if len(set(names)) == 1 else names)


@dataclass
class Variant:
    device: Device
    operator: Operator
    reference: Reference
    dtypes: tuple[np.dtype, ...]  # Of the inputs.
    seed: int

    def check(self, case: Case) -> bool:
        """Raises Refused or a Failure, or returns whether a kernel ran."""
        inputs, attributes = self._inputs(case), self._attributes(case)
        expected = self.reference(inputs, attributes)
        results, launched = self.device.run(self.operator.name, inputs, self._outputs(expected), attributes)
        named_inputs = _by_name(self.operator.inputs, inputs)
        for (name, wanted), actual in zip(
            _by_name(self.operator.outputs, expected).items(), results, strict=True
        ):
            tolerance = self.reference.tolerances.get(actual.dtype.name) or default_tolerance(actual.dtype)
            compare(name, actual, wanted, tolerance, named_inputs)
        return launched

    def tile(self, case: Case) -> tuple[int, int]:
        """The tiling key and blocks, for outputs that are like the first input unless they are inferred."""
        inputs = [
            [(dtype, shape) for shape in shapes]
            for dtype, shapes in zip(self.dtypes, case.shapes, strict=True)
        ]
        outputs = [[(dtype, case.shapes[0][0])] for dtype in self.operator.signatures[self.dtypes][0]]
        return self.device.tile(self.operator.name, inputs, outputs, self._attributes(case))

    def _attributes(self, case: Case) -> dict[str, Any]:
        attributes = {}
        for name, attribute in self.operator.attributes.items():
            value = case.attributes.get(name, attribute.default)
            if value is None:
                raise UsageError(
                    f"the attribute {name} has no default: list its values in ATTRIBUTES or CASES"
                )
            attributes[name] = attribute.convert(value)
        return attributes

    def _inputs(self, case: Case) -> list[list[Array]]:
        if case.arrays_from is not None and case.arrays_from >= len(self.reference.cases):
            raise UsageError(f"there is no CASES[{case.arrays_from}]")
        own = {} if case.arrays_from is None else self.reference.cases[case.arrays_from]
        inputs = []
        for number, (port, shapes) in enumerate(zip(self.operator.inputs, case.shapes, strict=True)):
            if not shapes and not port.is_optional:
                raise UsageError(f"the case {case.text(self.operator)!r} lacks the input {port.name}")
            given = dict(enumerate(tensors_given(port, own.get(port.name))))
            inputs.append(
                [
                    self._values(case, number, member, math.prod(shape)).reshape(shape)
                    if isinstance(given.get(member, ()), tuple)
                    else np.asarray(given[member]).astype(self.dtypes[number], order="C")
                    for member, shape in enumerate(shapes)
                ]
            )
        return inputs

    def _values(self, case: Case, number: int, member: int, count: int) -> Array:
        dtype, bounds = self.dtypes[number], self.reference.ranges.get(self.operator.inputs[number].name)
        values = random_values(dtype, bounds, (self.seed, number, member), case.start, count)
        if case.special:
            head = values[: max(SPECIAL_COUNT**3 - case.start, 0)]
            head[:] = special_values(dtype, bounds, number + member, case.start, head.size)
        return values

    def _outputs(self, expected: list[list[Array]]) -> Layout:
        """Where the definition leaves a choice of dtypes, the reference's results make it."""

        def agreement(dtypes: tuple[np.dtype, ...]) -> int:
            return sum(
                one.dtype == dtype for dtype, port in zip(dtypes, expected, strict=True) for one in port
            )

        dtypes = max(self.operator.signatures[self.dtypes], key=agreement)
        return [[(dtype, one.shape) for one in port] for dtype, port in zip(dtypes, expected, strict=True)]


def _by_name(ports: list[Port], tensors: list[list[Array]]) -> dict[str, Array]:
    return {
        f"{port.name}[{member}]" if port.is_list else port.name: array
        for port, arrays in zip(ports, tensors, strict=True)
        for member, array in enumerate(arrays)
    }
