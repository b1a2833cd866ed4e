"""The values of an input. Each depends only on the seed and its position, so a shrunk case keeps them."""

from collections.abc import Sequence

import ml_dtypes
import numpy as np

from belay_test.definition import Array

FLOAT_RANGE = (-4.0, 4.0)
INTEGER_RANGE = (-100, 100)
# Every pair of special values meets within this many elements, and every triple within the next power.
SPECIAL_COUNT = 10

Range = tuple[float, float] | None


def is_integral(dtype: np.dtype) -> bool:
    return dtype.kind in "iub"


def _limits(dtype: np.dtype) -> tuple[int, int]:
    return (0, 1) if dtype.kind == "b" else (int(np.iinfo(dtype).min), int(np.iinfo(dtype).max))


def random_values(dtype: np.dtype, bounds: Range, seed: Sequence[int], start: int, count: int) -> Array:
    if dtype.kind == "c":
        return random_values(np.finfo(dtype).dtype, bounds, seed, 2 * start, 2 * count).view(dtype)
    values = np.random.Generator(np.random.PCG64(seed).advance(start)).random(count)
    if not is_integral(dtype):
        low, high = bounds or FLOAT_RANGE
        return (values * (high - low) + low).astype(dtype)
    (low, high), (lowest, highest) = bounds or INTEGER_RANGE, _limits(dtype)
    low, high = float(max(low, lowest)), float(min(high, highest))
    return np.floor(values * (high + 1 - low) + low).astype(dtype)


def special_values(dtype: np.dtype, bounds: Range, input_number: int, start: int, count: int) -> Array:
    """Inputs step through the list like the digits of a counter."""
    pool: list[float] = [0, 1]
    if is_integral(dtype):
        pool += [*_limits(dtype), *[-1] * (dtype.kind == "i")]
    else:
        info = ml_dtypes.finfo(dtype)
        pool += [-0.0, -1, np.inf, -np.inf, np.nan, float(info.max), float(info.min), float(info.tiny)]
    if bounds:
        pool = [*bounds, *(value for value in pool if bounds[0] <= value <= bounds[1])]
    digits = np.arange(start, start + count) // SPECIAL_COUNT ** (input_number % 3) % SPECIAL_COUNT
    return np.array(pool, dtype)[digits % len(pool)]
