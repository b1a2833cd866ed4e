"""Calls aclnn functions on NumPy arrays, as a C program would."""

import ctypes
import functools
import os
from ctypes import byref, c_int64, c_uint64, c_void_p
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

TOOLKIT = Path(os.environ["ASCEND_HOME_PATH"])
DTYPES = {
    np.float32: 0,
    np.float16: 1,
    np.int8: 2,
    np.int32: 3,
    np.uint8: 4,
    np.int16: 6,
    np.uint16: 7,
    np.int64: 9,
    np.float64: 11,
    np.bool_: 12,
    np.complex64: 16,
    np.complex128: 17,
    ml_dtypes.bfloat16: 27,
}
FORMAT_ND = 2


class AclnnError(Exception):
    def __init__(self, status: int) -> None:
        super().__init__(acl().aclGetRecentErrMsg().decode())
        self.status = status


@functools.cache
def acl() -> ctypes.CDLL:
    library = ctypes.CDLL(str(TOOLKIT / "lib64/libascendcl.so"))
    for name in ("Tensor", "TensorList", "Scalar", "IntArray"):
        getattr(library, f"aclCreate{name}").restype = c_void_p
    library.aclGetRecentErrMsg.restype = ctypes.c_char_p
    check(library.aclrtSetDevice(0))
    return library


def check(status: int) -> None:
    if status != 0:
        raise AclnnError(status)


def allocate(size: int) -> c_void_p:
    address = c_void_p()
    check(acl().aclrtMalloc(byref(address), c_uint64(max(size, 1)), 0))
    return address


def integers(values: Any) -> Any:
    return (c_int64 * len(values))(*values)


class Tensor:
    """A device copy of an array's memory, seen with the array's strides, or another view of such a copy."""

    def __init__(self, array: Array, within: "Tensor | None" = None, layout: int = FORMAT_ND) -> None:
        whole = array.base if isinstance(array.base, np.ndarray) else array
        offset = array.ctypes.data - whole.ctypes.data if array.size else 0
        self.address: c_void_p = within.address if within else allocate(whole.nbytes)
        ctypes.memmove(self.address, whole.ctypes.data, whole.nbytes)
        memory = (ctypes.c_char * max(whole.nbytes, 1)).from_address(self.address.value or 0)
        self.array: Array = np.ndarray(array.shape, array.dtype, memory, offset, array.strides)
        strides = [stride // array.itemsize for stride in array.strides]
        self._as_parameter_ = c_void_p(
            acl().aclCreateTensor(
                integers(array.shape),
                c_uint64(array.ndim),
                DTYPES[array.dtype.type],
                integers(strides),
                c_int64(offset // array.itemsize),
                layout,
                integers([whole.size]),
                c_uint64(1),
                self.address,
            )
        )

    def shape(self) -> list[int]:
        dims, rank = ctypes.POINTER(c_int64)(), c_uint64()
        check(acl().aclGetViewShape(self, byref(dims), byref(rank)))
        return [dims[axis] for axis in range(rank.value)]


def tensor_list(tensors: list[Tensor]) -> c_void_p:
    handles = (c_void_p * len(tensors))(*(tensor._as_parameter_ for tensor in tensors))
    return c_void_p(acl().aclCreateTensorList(handles, c_uint64(len(tensors))))


def scalar(value: float, dtype: Any = np.float64) -> c_void_p:
    return c_void_p(acl().aclCreateScalar(np.array(value, dtype).tobytes(), DTYPES[dtype]))


def int_array(values: list[int]) -> c_void_p:
    return c_void_p(acl().aclCreateIntArray(integers(values), c_uint64(len(values))))


def prepare(library: ctypes.CDLL, name: str, *arguments: Any) -> tuple[int, c_void_p]:
    size, executor = c_uint64(), c_void_p()
    check(getattr(library, f"{name}GetWorkspaceSize")(*arguments, byref(size), byref(executor)))
    return size.value, executor


def run(library: ctypes.CDLL, name: str, size: int, executor: c_void_p) -> None:
    workspace = allocate(size)
    check(getattr(library, name)(workspace, c_uint64(size), executor, None))
    check(acl().aclrtSynchronizeDevice())
    check(acl().aclrtFree(workspace))


def call(library: ctypes.CDLL, name: str, *arguments: Any) -> None:
    run(library, name, *prepare(library, name, *arguments))
