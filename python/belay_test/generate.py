"""Chooses the cases: the sizes at which kernels go wrong, small ones first."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from belay_test.case import Case
from belay_test.definition import Shape, UsageError
from belay_test.device import Failure, Refused
from belay_test.values import SPECIAL_COUNT
from belay_test.variant import Variant, tensors_given

BLOCK_BYTES = 32
REPEAT_BYTES = 256
MOST_REPEATS = 255
CACHE_LINE_BYTES = 64
MOST_TILING_CHANGES = 8

# Shapes of the input that is broadcast, and of the others.
BROADCASTS: list[tuple[Shape, Shape]] = [
    ((), (5,)),
    ((1,), (67,)),
    ((5,), (3, 5)),
    ((3, 1), (3, 5)),
    ((3, 1), (1, 4)),
    ((64,), (9, 64)),
    ((3,), (0, 3)),
    ((2, 1, 3, 1), (4, 1, 17)),
    ((2, 1, 2, 1, 2, 1, 2, 1), (1, 2, 1, 2, 1, 2, 1, 3)),
    ((3,), (701, 3)),
    ((3, 1), (3, 70_001)),
    ((1, 2053), (211, 1)),
]


def own_cases(variant: Variant, attributes: dict[str, Any]) -> Iterator[Case]:
    operator = variant.operator
    for number, given in enumerate(variant.reference.cases):
        ports = [tensors_given(port, given.get(port.name)) for port in operator.inputs]
        shapes = tuple(tuple(_shape_of(tensor) for tensor in port) for port in ports)
        has_arrays = any(not isinstance(tensor, tuple) for port in ports for tensor in port)
        own = {name: one.convert(given[name]) for name, one in operator.attributes.items() if name in given}
        yield Case(shapes, attributes | own, arrays_from=number if has_arrays else None)


def _shape_of(tensor: Any) -> Shape:
    if not isinstance(tensor, tuple):
        return np.shape(tensor)
    if not all(isinstance(length, int | np.integer) and length >= 0 for length in tensor):
        raise UsageError(f"in CASES, a tuple is a shape, and {tensor!r} cannot be one")
    return tuple(map(int, tensor))


def why_none_are_generated(variant: Variant, attributes: dict[str, Any]) -> str | None:
    if not variant.operator.inputs:
        return "it has no input"
    for port in variant.operator.inputs:
        if port.steers_tiling:
            return f"its tiling reads the values of {port.name}"
    for name, attribute in variant.operator.attributes.items():
        if attribute.default is None and name not in attributes:
            return f"ATTRIBUTES has no value for {name}"
    return None


def generated_cases(variant: Variant, attributes: dict[str, Any]) -> list[Case]:
    operator, reference = variant.operator, variant.reference
    tensor_inputs = [port.name for port in operator.inputs if not port.is_scalar]

    def case_of(shape: Shape, members: int = 2, **other_shapes: Shape) -> Case:
        shapes = [
            (() if port.is_scalar else other_shapes.get(port.name, shape),) * (members if port.is_list else 1)
            for port in operator.inputs
        ]
        return Case(tuple(shapes), attributes)

    narrowest = min(dtype.itemsize for dtype in variant.dtypes)
    # A tile is at most half of UB, so at this size every core takes several.
    large = operator.cores * operator.ub_bytes // narrowest + 37
    edges = {
        size // dtype.itemsize
        for dtype in variant.dtypes
        for size in (BLOCK_BYTES, CACHE_LINE_BYTES, REPEAT_BYTES, MOST_REPEATS * REPEAT_BYTES)
    }
    edges |= {1, operator.cores, *(1 << power for power in range(8, 17))}
    edges |= set(_tiling_changes(lambda length: variant.tile(case_of((length,))), large, operator.cores))
    rng = np.random.default_rng(variant.seed)
    lengths = {edge + step for edge in edges for step in (-1, 0, 1)} | {large}
    lengths |= {int(length) for length in 2 ** rng.uniform(2, 19, 6)}

    shapes: list[Shape] = [(length,) for length in lengths]
    shapes += [
        (),
        (3, 0),
        (1, 1),
        (3, 5),
        (16, 16),
        (33, 33),
        (7, 130),
        (2, 3, 4),
        (2, 3, 5, 7),
        (2, 1, 3, 2, 9),
    ]
    shapes += [(128, 128), (4 * operator.cores + 1, 1031), (3, 40_001)]
    shapes += [tuple(map(int, rng.integers(1, 24, rank))) for rank in (2, 3, 4)]
    cases = [case_of(shape) for shape in shapes]
    if reference.broadcasts and len(tensor_inputs) > 1:
        for name, (narrow, wide) in itertools.product(tensor_inputs, BROADCASTS):
            cases.append(case_of(wide, 2, **{name: narrow}))
    for shape in (1,), (256,), (5, 1031):
        if any(port.is_list for port in operator.inputs):
            cases += [case_of(shape, 1), case_of(shape, 5)]
        whole = case_of(shape)
        for at, port in enumerate(operator.inputs):
            if port.is_optional:
                cases.append(replace(whole, shapes=(*whole.shapes[:at], (), *whole.shapes[at + 1 :])))
    cases.sort(key=lambda case: max((math.prod(shape) for port in case.shapes for shape in port), default=0))
    if reference.special_values:
        cases += [replace(case_of(shape), special=True) for shape in ((SPECIAL_COUNT**3 + 24,), (32, 32))]
    return cases


def _tiling_changes(tile: Callable[[int], tuple[int, int]], largest: int, cores: int) -> Iterator[int]:
    """The lengths after which tiling changes its key, first takes a second core, or first takes them all."""

    def decision(length: int) -> object:
        try:
            key, blocks = tile(length)
        except Refused:
            return None
        return key, blocks > 1, blocks >= cores

    try:
        probes = [(1 << power, decision(1 << power)) for power in range(largest.bit_length())]
        steps = [(low, before) for (low, before), (_, after) in itertools.pairwise(probes) if before != after]
        for low, before in steps[:MOST_TILING_CHANGES]:
            high = 2 * low
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (middle, high) if decision(middle) == before else (low, middle)
            yield low
    except Failure:
        return  # The ordinary cases will meet it too, and report it.
