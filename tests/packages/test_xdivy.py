"""The built-in Xdivy against NumPy, through aclnn and through a graph."""

import ctypes
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import aclnn
import ml_dtypes
import numpy as np
import pytest
from aclnn import TOOLKIT, AclnnError, Array, Tensor

Divide = Callable[[Array, Array, Array], Array]
OPAPI = ctypes.CDLL(str(TOOLKIT / "lib64/libopapi.so"))


def through_aclnn(x1: Array, x2: Array, y: Array) -> Array:
    output = Tensor(y)
    aclnn.call(OPAPI, "aclnnXdivy", Tensor(x1), Tensor(x2), output)
    return output.array


@pytest.fixture(scope="module")
def through_graph(tmp_path_factory: pytest.TempPathFactory) -> Divide:
    library = tmp_path_factory.mktemp("graph") / "driver.so"
    source = Path(__file__).with_name("xdivy_graph.cpp")
    # As old as hosts get.
    dialect = ["-std=c++11", "-D_GLIBCXX_USE_CXX11_ABI=0"]
    toolkit = [f"-I{TOOLKIT}/include", f"-L{TOOLKIT}/lib64", "-lge_runner"]
    subprocess.run(["clang++", "-shared", "-fPIC", *dialect, source, *toolkit, "-o", library], check=True)
    driver = ctypes.CDLL(str(library))

    def divide(x1: Array, x2: Array, y: Array) -> Array:
        arrays = [array.copy() for array in (x1, x2, y)]
        shapes = aclnn.integers([number for array in arrays for number in (array.ndim, *array.shape)])
        data = (ctypes.c_void_p * 3)(*(array.ctypes.data for array in arrays))
        aclnn.check(driver.run_xdivy_graph(aclnn.DTYPES[y.dtype.type], shapes, data))
        return arrays[2]

    return divide


@pytest.fixture(params=["aclnn", "graph"])
def divide(request: pytest.FixtureRequest) -> Any:
    return through_aclnn if request.param == "aclnn" else request.getfixturevalue("through_graph")


def random_values(rng: np.random.Generator, shape: list[int], dtype: Any) -> Array:
    special = rng.choice([0.0, -0.0, np.nan, np.inf, -np.inf], size=shape)
    return np.where(rng.random(shape) < 0.3, special, rng.normal(size=shape)).astype(dtype)


def assert_matches_numpy(divide: Divide, x1: Array, x2: Array, y: Array | None = None) -> None:
    with np.errstate(all="ignore"):
        expected = np.where(x1 == 0, 0, x1.astype(np.float32) / x2.astype(np.float32)).astype(x1.dtype)
    result = divide(x1, x2, np.full_like(expected, 7) if y is None else y)
    shapes = f"{x1.shape} and {x2.shape}"
    np.testing.assert_array_equal(result.astype(np.float32), expected.astype(np.float32), shapes, strict=True)


@pytest.mark.parametrize("dtype", [np.float32, np.float16, ml_dtypes.bfloat16])
def test_random_broadcasts(divide: Divide, dtype: Any) -> None:
    rng = np.random.default_rng(4)
    for rank in list(range(9)) * 8:
        shape = rng.choice([0, 1, 2, 3, 5], size=rank, p=[0.02, 0.13, 0.35, 0.35, 0.15])
        shapes = [np.where(rng.random(rank) < 0.35, 1, shape).tolist() for _ in range(2)]
        shorter = rng.integers(2)
        shapes[shorter] = shapes[shorter][rng.integers(rank + 1) * rng.integers(2) :]
        assert_matches_numpy(divide, *(random_values(rng, one, dtype) for one in shapes))


@pytest.mark.parametrize(
    "shapes",
    [
        ([700_001], [700_001]),
        ([3, 50_000], [3, 1]),
        ([40_000, 3], [3]),
        ([2, 1, 3, 1, 2, 1, 3, 1], [1, 3, 1, 2, 1, 5, 1, 300]),
        ([0, 3], [3]),
    ],
)
def test_shapes_that_split_across_tiles_and_cores(divide: Divide, shapes: list[list[int]]) -> None:
    rng = np.random.default_rng(5)
    assert_matches_numpy(divide, *(random_values(rng, shape, np.float32) for shape in shapes))


def test_strided_views() -> None:
    rng = np.random.default_rng(6)
    x1, x2, y = (random_values(rng, shape, np.float16) for shape in ([6, 5], [9, 12], [5, 13]))
    assert_matches_numpy(through_aclnn, x1.T, x2[3:8, ::-2], y[:, 1::2])


@pytest.mark.parametrize(
    ("shapes", "dtype", "words"),
    [
        (([3], [5], [5]), np.float32, r"(?s)Xdivy.*x1 DT_FLOAT\[3\], x2 DT_FLOAT\[5\].*do not broadcast"),
        (([2] * 9, [2], [2] * 9), np.float32, r"(?s)Xdivy.*y has rank 9; expected at most 8"),
        (([2], [2], [2]), np.float64, r"(?s)Xdivy.* does not take x1 DT_DOUBLE\[2\].*x1 DT_BF16"),
    ],
)
def test_bad_input_is_named(divide: Divide, shapes: list[list[int]], dtype: Any, words: str) -> None:
    with pytest.raises(AclnnError, match=words):
        divide(*(np.ones(shape, dtype) for shape in shapes))


def test_status_codes() -> None:
    x = Tensor(np.ones(4, np.float32))
    for arguments, status in [
        ((x, None, x), 161001),
        ((x, Tensor(np.ones(4, np.float16)), x), 161002),
        ((x, x, Tensor(np.ones(3, np.float32))), 561002),
    ]:
        with pytest.raises(AclnnError) as failure:
            aclnn.prepare(OPAPI, "aclnnXdivy", *arguments)
        assert failure.value.status == status


def test_a_repeatable_executor_follows_new_addresses() -> None:
    x1, other, x2, y = (Tensor(np.full(4, value, np.float32)) for value in (6, 10, 2, 0))
    size, executor = aclnn.prepare(OPAPI, "aclnnXdivy", x1, x2, y)
    aclnn.check(aclnn.acl().aclSetAclOpExecutorRepeatable(executor))
    aclnn.run(OPAPI, "aclnnXdivy", size, executor)
    assert y.array.tolist() == [3] * 4
    aclnn.check(aclnn.acl().aclSetInputTensorAddr(executor, ctypes.c_size_t(0), x1, other.address))
    aclnn.run(OPAPI, "aclnnXdivy", size, executor)
    assert y.array.tolist() == [5] * 4
    aclnn.check(aclnn.acl().aclDestroyAclOpExecutor(executor))


def test_a_call_by_the_types_name() -> None:
    acl = aclnn.acl()
    acl.aclCreateTensorDesc.restype = acl.aclCreateDataBuffer.restype = ctypes.c_void_p
    tensors = [Tensor(np.full(4, value, np.float32)) for value in (6, 2, 0)]
    descs = [acl.aclCreateTensorDesc(0, 1, aclnn.integers([4]), aclnn.FORMAT_ND) for _ in tensors]
    buffers = [acl.aclCreateDataBuffer(tensor.address, ctypes.c_size_t(16)) for tensor in tensors]

    def execute(name: bytes) -> None:
        lists = [(ctypes.c_void_p * 2)(*part) for part in (descs[:2], buffers[:2], descs[2:], buffers[2:])]
        aclnn.check(acl.aclopExecuteV2(name, 2, *lists[:2], 1, *lists[2:], None, None))
        aclnn.check(acl.aclrtSynchronizeDevice())

    execute(b"Xdivy")
    assert tensors[2].array.tolist() == [3] * 4
    with pytest.raises(AclnnError, match="no installed package defines the operator Xdivvy"):
        execute(b"Xdivvy")
    with pytest.raises(AclnnError, match="aclopCompile.*Xdivvy"):
        aclnn.check(acl.aclopCompile(b"Xdivvy", 0, None, 0, None, None, 0, 0, None))
