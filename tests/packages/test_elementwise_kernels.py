"""The kernels of the built-in Add, Sub, Mul, Div and Cast. tests/expression has their loops on the host."""

import ctypes
from typing import Any

import aclnn
import ml_dtypes
import numpy as np
import pytest
from aclnn import TOOLKIT, Tensor

OPAPI = ctypes.CDLL(str(TOOLKIT / "lib64/libopapi.so"))


@pytest.mark.parametrize(
    ("name", "function", "dtypes"),
    [
        ("Add", np.add, (np.bool_, np.bool_, np.bool_)),
        ("Sub", np.subtract, (ml_dtypes.bfloat16, np.float32, np.float32)),
        ("Mul", np.multiply, (np.int8, np.int8, np.int8)),
        ("Div", np.divide, (np.float16, np.float16, np.float16)),
    ],
)
def test_arithmetic(name: str, function: Any, dtypes: Any) -> None:
    rng = np.random.default_rng(1)
    x1, x2 = (
        rng.integers(0, 30, [3, 1, 777]).astype(dtypes[0]),
        rng.integers(0, 30, [52, 1]).astype(dtypes[1]),
    )
    y = Tensor(np.zeros([3, 52, 777], dtypes[2]))
    alpha = [aclnn.scalar(1, np.int64)] if name in ("Add", "Sub") else []
    aclnn.call(OPAPI, f"aclnn{name}", Tensor(x1), Tensor(x2), *alpha, y)
    with np.errstate(all="ignore"):
        np.testing.assert_array_equal(y.array, function(x1, x2), strict=True)


def test_cast_of_a_pair_that_no_instruction_has() -> None:
    x = np.arange(-5000, 5000) * np.complex64(0.75 + 1j)
    y = Tensor(np.zeros(x.shape, np.int16))
    aclnn.call(OPAPI, "aclnnCast", Tensor(x), aclnn.DTYPES[np.int16], y)
    np.testing.assert_array_equal(y.array, x.real.astype(np.int16))
