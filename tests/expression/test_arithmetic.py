"""The built-in Add, Sub, Mul, Div and Cast against NumPy, through aclnn."""

import ctypes
from typing import Any

import aclnn
import ml_dtypes
import numpy as np
import pytest
from aclnn import TOOLKIT, AclnnError, Array, Tensor

OPAPI = ctypes.CDLL(str(TOOLKIT / "lib64/libopapi.so"))
BF16 = ml_dtypes.bfloat16
ALL = [dtype for dtype in aclnn.DTYPES if dtype is not np.uint16]
ONE = aclnn.scalar(1, np.int64)
pytestmark = pytest.mark.filterwarnings("ignore")


def values(rng: np.random.Generator, shape: Any, dtype: Any) -> Array:
    numbers = rng.normal(scale=40, size=shape)
    if np.issubdtype(dtype, np.complexfloating):
        return np.array(numbers + 1j * rng.normal(size=shape), dtype)
    if np.issubdtype(dtype, np.integer) or dtype is np.bool_:
        return np.array(np.array(np.maximum(numbers, 0) * 3, np.int64), dtype)
    return np.array(np.where(rng.random(shape) < 0.02, np.inf, numbers), dtype)


def view(rng: np.random.Generator, shape: list[int], dtype: Any) -> Array:
    """Often dense; else with its axes permuted, sliced and reversed."""
    if not shape or rng.random() < 0.4:
        return values(rng, shape, dtype)
    order = rng.permutation(len(shape))
    steps = rng.choice([1, 1, 1, 1, 1, -1, 2], size=len(shape))
    whole = values(rng, [shape[axis] * abs(step) for axis, step in zip(order, steps, strict=True)], dtype)
    return whole[tuple(slice(None, None, step) for step in steps)].transpose(np.argsort(order))


def result_of(name: str, out: Array, *arguments: Any) -> Array:
    output = Tensor(out)
    handles = [Tensor(one) if isinstance(one, np.ndarray) else one for one in arguments]
    aclnn.call(OPAPI, name, *handles, output)
    return output.array


def assert_same(result: Array, expected: Any, note: str = "") -> None:
    np.testing.assert_array_equal(
        result.astype(np.complex128), np.array(expected, np.complex128), note, strict=True
    )


@pytest.mark.parametrize("dtype", ALL)
def test_add_on_random_shapes_and_strides(dtype: Any) -> None:
    rng = np.random.default_rng(1)
    for rank in list(range(9)) * 5:
        shape = rng.choice([0, 1, 2, 3], size=rank, p=[0.01, 0.19, 0.4, 0.4])
        if 0 < rank < 5:
            shape[rng.integers(rank)] = rng.integers(1, 1500)
        shapes = [np.where(rng.random(rank) < 0.3, 1, shape).tolist() for _ in range(2)]
        a, b = view(rng, shapes[0], dtype), view(rng, shapes[1][rng.integers(rank + 1) // 2 :], dtype)
        out = view(rng, list(np.broadcast_shapes(a.shape, b.shape)), dtype)
        note = f"{a.shape} {a.strides}, {b.shape} {b.strides}"
        assert_same(result_of("aclnnAdd", out, a, b, ONE), a + b * np.array(1, dtype), note)


@pytest.mark.parametrize(
    ("first", "second", "is_transposed"),
    [
        ([2_200_003], [2_200_003], False),
        ([2_100_000, 3], [3], False),
        ([70_001, 3], [70_001, 1], False),
        ([301, 1], [1, 1030], False),
        ([3, 77, 512], [3, 1, 512], False),
        ([3001, 1031], [3001, 1], False),
        ([9001, 300], [300], False),
        ([2, 333, 517], [2, 517, 333], True),
    ],
)
def test_add_across_tiles_and_threads(first: list[int], second: list[int], is_transposed: bool) -> None:
    rng = np.random.default_rng(2)
    a, b = rng.random(first, np.float32), rng.random(second, np.float32)
    b = b.swapaxes(-1, -2) if is_transposed else b
    np.testing.assert_array_equal(result_of("aclnnAdd", np.zeros_like(a + b), a, b, ONE), a + b)


@pytest.mark.parametrize("dtype", [np.int8, np.float16, np.float32, np.int64, np.complex64])
def test_add_with_long_steps(dtype: Any) -> None:
    """The last case is more than a cache holds."""
    rng = np.random.default_rng(5)
    pattern = values(rng, 1021, dtype)
    pattern[~np.isfinite(pattern)] = 0
    huge = (64 << 20) // (16 * pattern.itemsize)
    for rows, length, steps in [
        (3, 17, (7, 7, 7)),
        (5, 999, (1, -3, 0)),
        (2, 4001, (2, 1, 9)),
        (3, 40_001, (1, 3, 2)),
        (1, huge, (1, 5, 11)),
    ]:
        out, a, b = (
            np.resize(np.roll(pattern, step), (rows, length * abs(step) + 1))[:, :: step or 1][:, :length]
            for step in steps
        )
        for alpha in (1, 2):
            result = result_of("aclnnAdd", out, a, b, aclnn.scalar(alpha, np.int64))
            assert np.array_equal(result, a + b * np.array(alpha, dtype)), (steps, alpha)


@pytest.mark.parametrize(
    ("first", "second", "promoted"),
    [
        (np.float16, np.float32, np.float32),
        (BF16, np.float16, np.float32),
        (np.int64, np.float16, np.float16),
        (np.uint8, np.int8, np.int16),
        (np.bool_, np.int32, np.int32),
        (np.int16, np.complex64, np.complex64),
        (np.complex64, np.float64, np.complex128),
    ],
)
def test_promotion(first: Any, second: Any, promoted: Any) -> None:
    rng = np.random.default_rng(3)
    a, b = values(rng, [25, 700], first), values(rng, [700], second)
    result = result_of("aclnnAdd", np.zeros(a.shape, np.complex128), a, b, ONE)
    assert_same(result, a.astype(promoted) + b.astype(promoted) * np.array(1, promoted))


@pytest.mark.parametrize("dtype", [np.float32, np.float16, np.int32, np.complex128])
def test_alpha_scalars_and_the_other_operations(dtype: Any) -> None:
    a, b = np.arange(1, 301).astype(dtype), np.array([1, 2, 4] * 100, dtype)
    three = aclnn.scalar(3, np.int64)
    for name, arguments, expected in [
        ("aclnnAdd", (a, b, three), a + 3 * b),
        ("aclnnSub", (a, b, three), a - 3 * b),
        ("aclnnSubs", (a, three, ONE), a - 3),
        ("aclnnAdds", (a, aclnn.scalar(0.5), three), a + 1.5),
        ("aclnnAddV3", (aclnn.scalar(0.5), a, three), 0.5 + 3 * a),
        ("aclnnMul", (a, b), a * b),
        ("aclnnMuls", (a, three), a * 3),
        ("aclnnDiv", (a, b), a / b),
    ]:
        assert_same(result_of(name, np.zeros_like(expected), *arguments), expected, name)


def test_in_place_add_v3_writes_to_other() -> None:
    other = Tensor(np.arange(5, dtype=np.int32))
    aclnn.call(OPAPI, "aclnnInplaceAddV3", aclnn.scalar(7, np.int64), other, aclnn.scalar(-2, np.int64))
    assert_same(other.array, [7, 5, 3, 1, -1])


def test_cast_between_all_dtypes() -> None:
    for source in ALL:
        x = np.array([0, 1, 2.75, 100] * 20).astype(source)
        for target, code in aclnn.DTYPES.items():
            expected = x.astype(np.complex128).real.astype(target)
            assert_same(
                result_of("aclnnCast", np.zeros(80, target), x, code), expected, f"{source} to {target}"
            )


def test_overlapping_operands_are_read_before_they_are_written() -> None:
    square = np.arange(90_000, dtype=np.int32).reshape(300, 300)
    for pick in (lambda x: x, lambda x: x.T, lambda x: x[0], lambda x: x[::-1]):
        whole = Tensor(square)
        aclnn.call(OPAPI, "aclnnInplaceAdd", whole, Tensor(pick(square), within=whole), ONE)
        assert_same(whole.array, square + pick(square))


@pytest.mark.parametrize("shift", [-70, -1, 1, 70])
def test_an_output_may_partly_overlap_an_input(shift: int) -> None:
    line = np.arange(100_000, dtype=np.int32)
    source, target = line[70:-70], line[70 + shift : line.size - 70 + shift]
    x = Tensor(source)
    out = Tensor(target, within=x)
    aclnn.call(OPAPI, "aclnnAdd", x, x, ONE, out)
    assert_same(out.array, 2 * source)


def test_a_refused_dtype_is_named_with_those_allowed() -> None:
    a, b = np.ones(3, np.uint16), np.ones(3, np.float32)
    words = "self is DT_UINT16, other is DT_FLOAT and out is DT_FLOAT, but each must be one of .* DT_BOOL"
    with pytest.raises(AclnnError, match=words):
        result_of("aclnnAdd", b, a, b, ONE)


@pytest.mark.parametrize(
    ("name", "dtypes", "shapes", "alpha", "words"),
    [
        ("Add", "ffi", (3, 3, 3), ONE, "self is DT_FLOAT, other is DT_FLOAT and out is DT_INT32"),
        ("Add", "iii", (3, 3, 3), aclnn.scalar(0.5), "alpha of DT_DOUBLE cannot be cast to int32_t"),
        ("Add", "fff", (3, 3, 3), None, "alpha is null"),
        ("Add", "fff", (3, 4, 4), ONE, r"\[3\] and \[4\] do not broadcast"),
        ("Add", "fff", (3, 3, (2, 3)), ONE, r"inputs broadcast to \[3\]"),
        ("Add", "fff", ([1] * 9, 1, [1] * 9), ONE, "more than 8 axes"),
        ("Sub", "???", (3, 3, 3), ONE, "bools cannot be subtracted"),
    ],
)
def test_bad_input_is_named(name: str, dtypes: str, shapes: Any, alpha: Any, words: str) -> None:
    a, b, out = (np.ones(shape, dtype) for shape, dtype in zip(shapes, dtypes, strict=True))
    with pytest.raises(AclnnError, match=words) as failure:
        result_of(f"aclnn{name}", out, a, b, alpha)
    assert failure.value.status == (161001 if alpha is None else 161002)
