"""Compares an output with what the reference expects."""

import ml_dtypes
import numpy as np

from belay_test.definition import Array
from belay_test.device import Failure
from belay_test.values import is_integral

SHOWN = 5
# What fresh global memory holds: kGlobalPoison.
POISON = np.array([0xFFF1_FFC9_FFE5_FFD3], np.uint64)


def default_tolerance(dtype: np.dtype) -> tuple[float, float]:
    """One unit in the last place of a narrow type, and room for long sums in a wide one."""
    if is_integral(dtype):
        return 0, 0
    info = ml_dtypes.finfo(dtype)
    tolerance = max(float(info.eps), 1e-4 if info.bits <= 32 else 1e-10)
    return tolerance, tolerance


def _wrong_elements(actual: Array, expected: Array, relative: float, absolute: float) -> Array:
    bits = f"u{min(actual.itemsize, 8)}"
    differ = np.flatnonzero(actual.view(bits) != expected.view(bits)) // max(actual.itemsize // 8, 1)
    if is_integral(actual.dtype) and relative == absolute == 0:
        return differ
    wide = np.complex128 if actual.dtype.kind == "c" else np.float64
    close = np.isclose(
        actual[differ].astype(wide), expected[differ].astype(wide), relative, absolute, equal_nan=True
    )
    return differ[~close]


def compare(
    name: str, actual: Array, expected: Array, tolerance: tuple[float, float], inputs: dict[str, Array]
) -> None:
    # Operators give a scalar either shape.
    if (actual.shape or (1,)) != (expected.shape or (1,)):
        raise Failure(
            "wrong shape", f"{name} has the shape {actual.shape}, and the reference's has {expected.shape}"
        )
    shape = actual.shape
    with np.errstate(all="ignore"):
        actual, expected = actual.reshape(-1), expected.astype(actual.dtype).reshape(-1)
        wrong = _wrong_elements(actual, expected, *tolerance)
    if wrong.size == 0:
        return

    limits = "relative tolerance {:g}, absolute {:g}".format(*tolerance)
    lines = [f"{name}: {wrong.size} of {actual.size} elements are wrong ({limits})"]
    for at in wrong[:SHOWN]:
        index = tuple(map(int, np.unravel_index(at, shape)))
        unwritten = actual.itemsize > 1 and actual[at].tobytes() in np.tile(POISON, 2).tobytes()
        found = "unwritten" if unwritten else str(actual[at])
        line = f"  {name}{list(index)} is {found}, expected {expected[at]!s}"
        operands = [f"{key} = {array[index]!s}" for key, array in inputs.items() if array.shape == shape]
        lines.append(line + (f" for {', '.join(operands)}" if operands else ""))
    raise Failure("wrong values", "\n".join(lines), int(wrong[0]))
