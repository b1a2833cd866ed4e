"""The built-in Conv3d through aclnn. Its kernel meets harder geometries in tests/cube."""

import ctypes
from ctypes import c_int64, c_uint64, c_void_p
from typing import Any

import aclnn
import ml_dtypes
import numpy as np
import pytest
from aclnn import TOOLKIT, AclnnError, Array, Tensor

OPAPI = ctypes.CDLL(str(TOOLKIT / "lib64/libopapi.so"))
NDC1HWC0, FRACTAL_Z_3D = 32, 33


def in_planes(array: Array, axis: int) -> Array:
    padding = [(0, -size % 16 if i == axis else 0) for i, size in enumerate(array.shape)]
    return np.pad(array, padding).reshape(*array.shape[:axis], -1, 16, *array.shape[axis + 1 :])


def stored(array: Array, storage_format: int) -> Array:
    if storage_format == NDC1HWC0:
        return in_planes(array, 1).transpose(0, 3, 1, 4, 5, 2).copy()
    fractals = in_planes(in_planes(array, 1), 0).transpose(4, 2, 5, 6, 0, 1, 3)
    return fractals.reshape(-1, *fractals.shape[4:]).copy()


class Blocked:
    def __init__(self, array: Array, storage_format: int) -> None:
        self.storage = Tensor(stored(array, storage_format))
        shape = self.storage.array.shape
        self._as_parameter_ = c_void_p(
            aclnn.acl().aclCreateTensor(
                aclnn.integers(array.shape), c_uint64(array.ndim), aclnn.DTYPES[array.dtype.type], None,
                c_int64(0), storage_format, aclnn.integers(shape), c_uint64(len(shape)), self.storage.address,
            )
        )  # fmt: skip


def convolve(x: Array, weights: Array, bias: Array | None, y: Array, *lists: list[int]) -> Array:
    inputs = Blocked(x, NDC1HWC0), Blocked(weights, FRACTAL_Z_3D), None if bias is None else Tensor(bias)
    output = Blocked(y, NDC1HWC0)
    aclnn.call(OPAPI, "aclnnConv3d", *inputs, *map(aclnn.int_array, lists), output)
    return output.storage.array


@pytest.mark.parametrize(
    ("dtype", "bias_dtype"), [(np.float16, np.float16), (ml_dtypes.bfloat16, np.float32), (np.float16, None)]
)
def test_matches_fp64(dtype: Any, bias_dtype: Any) -> None:
    rng = np.random.default_rng(6)
    x, weights = (
        rng.normal(size=(2, 19, 5, 9, 12)).astype(dtype),
        rng.normal(size=(21, 19, 2, 3, 4)).astype(dtype),
    )
    bias = rng.normal(size=21).astype(bias_dtype) if bias_dtype else None
    padded = np.pad(x.astype(np.float64), [(0, 0), (0, 0), (1, 1), (0, 0), (2, 2)])
    windows = np.lib.stride_tricks.sliding_window_view(padded, (3, 3, 4), axis=(2, 3, 4))[
        :, :, :, ::2, ::3, ::2
    ]
    expected = np.einsum("ncdhwijk,ocijk->nodhw", windows, weights.astype(np.float64))
    if bias is not None:
        expected += bias[:, None, None, None]
    y = convolve(x, weights, bias, np.full(expected.shape, 7, dtype), [1, 2, 3], [1, 0, 2], [2, 1, 1])
    np.testing.assert_allclose(
        y.astype(np.float64), stored(expected, NDC1HWC0), rtol=float(ml_dtypes.finfo(dtype).eps), atol=1e-4
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"filter": (8, 5, 3, 3, 3)}, "x has 4 channels, and filter is for 5"),
        ({"filter": (8, 4, 3, 7, 3)}, "along H the filter covers 7"),
        ({"bias": (7,)}, "filter has 8 output channels"),
        ({"y": (1, 8, 4, 4, 5)}, "1, 8, 4, 4, 4"),
        ({"strides": [1, 1]}, "strides has 2 values"),
        ({"strides": [1, 0, 1]}, "each must be from 1"),
        ({"pads": [0, -1, 0]}, "each must be from 0"),
    ],
)
def test_explains_bad_arguments(change: dict[str, Any], message: str) -> None:
    shapes = {"x": (1, 4, 6, 6, 6), "filter": (8, 4, 3, 3, 3), "bias": (8,), "y": (1, 8, 4, 4, 4)}
    lists = {"strides": [1, 1, 1], "pads": [0, 0, 0], "dilations": [1, 1, 1]}
    x, weights, bias, y = (np.zeros(change.get(name, shape), np.float16) for name, shape in shapes.items())
    with pytest.raises(AclnnError, match=message):
        convolve(x, weights, bias, y, *(change.get(name, values) for name, values in lists.items()))
