"""Makes a failing case as small as it can be while it fails in the same way."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from belay_test.case import Case
from belay_test.definition import Shape
from belay_test.device import Failure, Refused

MOST_TRIALS = 400
# Each trial would cost as much as the failure did.
SLOW_KINDS = ("timeout", "no kernel")


def shrink(case: Case, failure: Failure, check: Callable[[Case], object]) -> tuple[Case, Failure]:
    if failure.kind in SLOW_KINDS or case.arrays_from is not None:
        return case, failure
    tried = [case]
    candidates = _simpler(case, failure)
    while len(tried) <= MOST_TRIALS and (candidate := next(candidates, None)):
        if candidate in tried:
            continue
        tried.append(candidate)
        try:
            check(candidate)
        except Refused:
            continue
        except Failure as again:
            if again.kind == failure.kind:
                case, failure = candidate, again
                candidates = _simpler(case, failure)
            elif again.kind in SLOW_KINDS:
                break
    return case, failure


def _simpler(case: Case, failure: Failure) -> Iterator[Case]:
    """Boldest first. Axes count from the innermost, and change in all inputs at once."""
    shapes = {shape for port in case.shapes for shape in port if shape}
    if case.special or case.start:
        yield replace(case, special=False, start=0)
    if len(shapes) == 1 and (size := math.prod(*shapes)) > 1:
        # The wrong element alone: a bug that depends on the values survives this.
        alone = case.map_shapes(lambda shape: shape and (1,))
        yield replace(alone, start=case.start + failure.first_wrong)
        yield case.map_shapes(lambda shape: shape and (size,))

    rank = max(map(len, shapes), default=0)
    for axis in range(-rank, 0):
        if rank > 1:
            yield case.map_shapes(lambda shape, axis=axis: _with_axis(shape, axis, ()))
    for axis in range(-rank, 0):
        for length in sorted({shape[axis] for shape in shapes if len(shape) >= -axis}):
            for shorter in _shorter_lengths(length):
                changes = {
                    shape: _with_axis(shape, axis, (shorter,))
                    for shape in shapes
                    if len(shape) >= -axis and shape[axis] == length
                }
                yield case.map_shapes(lambda shape, changes=changes: changes.get(shape, shape))


def _with_axis(shape: Shape, axis: int, lengths: Shape) -> Shape:
    at = len(shape) + axis
    return shape if at < 0 else (*shape[:at], *lengths, *shape[at + 1 :])


def _shorter_lengths(length: int) -> Iterator[int]:
    if length > 1:
        yield 1
    # Taking off powers of two keeps the remainders on which tail bugs depend.
    for power in reversed(range(max(length - 1, 0).bit_length())):
        yield length - (1 << power)
