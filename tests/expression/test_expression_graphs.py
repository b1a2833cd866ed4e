"""Operators written as expression graphs, against NumPy."""

import ctypes
import os
import subprocess
import sys
from ctypes import c_double, c_int64
from pathlib import Path
from typing import Any

import aclnn
import numpy as np
import pytest
from aclnn import AclnnError, Array, Tensor

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def library(tmp_path_factory: pytest.TempPathFactory) -> ctypes.CDLL:
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run(["belay", "build", HERE / "graphs", "--install-path", folder], check=True)
    return ctypes.CDLL(str(folder / "vendors/graphs/op_api/lib/libcust_opapi.so"))


def result_of(library: ctypes.CDLL, name: str, like: Array, *arguments: Any) -> Array:
    output = Tensor(np.full_like(like, 99))
    handles = [Tensor(one) if isinstance(one, np.ndarray) else one for one in arguments]
    aclnn.call(library, name, *handles, output)
    return output.array


def random_shape(rng: np.random.Generator, rank: int) -> list[int]:
    shape = rng.integers(1, 4, rank)
    if rank:
        shape[rng.integers(rank)] = rng.integers(1, 20_000 // 2**rank)
    return list(map(int, shape))


@pytest.mark.parametrize("dtype", [np.float32, np.float16])
def test_broadcast(library: ctypes.CDLL, dtype: Any) -> None:
    rng = np.random.default_rng(1)
    for rank in list(range(9)) * 4:
        shape = random_shape(rng, rank)
        shapes = [np.where(rng.random(rank) < 0.35, 1, shape).tolist() for _ in range(2)]
        x1, x2 = (np.array(rng.integers(-99, 99, one), dtype) for one in shapes)
        expected = np.array(np.where(x1 > x2, x1 + 2 * x2, -0.5), dtype)
        result = result_of(library, "aclnnBlend", expected, x1, x2, c_double(2))
        np.testing.assert_array_equal(result, expected, str(shapes))


@pytest.mark.parametrize("count", [0, 1, 255, 500_003])
def test_elementwise_with_a_custom_node(library: ctypes.CDLL, count: int) -> None:
    x = np.random.default_rng(2).random(count, np.float32)
    np.testing.assert_array_equal(result_of(library, "aclnnSquares", x, x, c_int64(0)), x * x)


@pytest.mark.filterwarnings("ignore")
def test_reduction(library: ctypes.CDLL) -> None:
    rng = np.random.default_rng(3)
    cases = [([5, 0], [1]), ([100_000], [-1])]
    for rank in list(range(1, 9)) * 5:
        cases.append((random_shape(rng, rank), [axis for axis in range(rank) if rng.random() < 0.5]))
    for shape, axes in cases:
        x = rng.random(shape, np.float32)
        expected = np.array(np.mean(x * x, tuple(axes), np.float64), np.float32)
        result = result_of(library, "aclnnMeanSquare", expected, x, aclnn.int_array(axes))
        np.testing.assert_allclose(result, expected, 1e-5, err_msg=f"{shape} along {axes}")


def test_bad_shapes_are_named(library: ctypes.CDLL) -> None:
    three, four = np.ones(3, np.float32), np.ones(4, np.float32)
    for name, arguments, words in [
        (
            "aclnnBlend",
            (three, four, c_double(1)),
            r"input 1 has the shape \[4\], which does not broadcast to \[3\]",
        ),
        ("aclnnSquares", (four, c_int64(0)), r"input 0 has the shape \[4\], and the output \[3\]"),
        ("aclnnMeanSquare", (three, aclnn.int_array([1])), r"the shape \[3\] has no axis 1"),
    ]:
        with pytest.raises(AclnnError, match=words):
            result_of(library, name, three, *arguments)


def test_a_custom_node_is_checked_at_its_own_line(library: ctypes.CDLL) -> None:
    code = (
        "import aclnn, ctypes, numpy, sys\n"
        "x, y = (aclnn.Tensor(numpy.ones(8, 'f')) for _ in 'xy')\n"
        "aclnn.call(ctypes.CDLL(sys.argv[1]), 'aclnnSquares', x, ctypes.c_int64(9000), y)"
    )
    environment = os.environ | {"PYTHONPATH": str(Path(aclnn.__file__).parent)}
    finished = subprocess.run(
        [sys.executable, "-c", code, library._name], env=environment, capture_output=True, text=True
    )
    lines = (HERE / "graphs/op_kernel/graphs.h").read_text().splitlines()
    line = next(number for number, text in enumerate(lines, 1) if "count + excess" in text)
    assert finished.returncode != 0
    assert f"graphs.h:{line}" in finished.stderr
