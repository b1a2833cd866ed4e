"""Add and Xdivy through aclnn, beside PyTorch CPU with out=, on the same memory. Results must be equal."""

import ctypes
import math
import os
import sys
from collections.abc import Callable, Iterator
from ctypes import c_int64, c_uint64, c_void_p
from functools import partial
from statistics import geometric_mean

import torch
from compare import compare
from torch import Tensor

CALLS = ctypes.CDLL(os.environ["CALLS"])
CALLS.aclCreateTensor.restype = c_void_p
CALLS.call_add.restype = CALLS.call_xdivy.restype = ctypes.c_bool
CODES = {
    torch.float32: 0, torch.float16: 1, torch.bfloat16: 27, torch.int8: 2, torch.uint8: 4, torch.int32: 3,
    torch.int64: 9, torch.bool: 12, torch.complex64: 16,
}  # fmt: skip
FLOATS = [(dtype, dtype) for dtype in CODES if dtype.is_floating_point]
PAIRS = [(dtype, dtype) for dtype in CODES] + [
    (torch.float16, torch.float32),
    (torch.float32, torch.bfloat16),
]
SIZES = {"1K": 1 << 10, "64K": 1 << 16, "1M": 1 << 20, "16M": 1 << 24}
FORMAT_ND = 2


def device_buffer(dtype: torch.dtype, count: int) -> Tensor:
    address, size = c_void_p(), count * dtype.itemsize
    assert CALLS.aclrtMalloc(ctypes.byref(address), c_uint64(size), 0) == 0
    values = torch.frombuffer((ctypes.c_char * size).from_address(address.value or 0), dtype=dtype)
    return values.copy_((torch.rand(count) * 9 - 1).clamp(min=0))


def handle(tensor: Tensor) -> c_void_p:
    shape, strides = ((c_int64 * tensor.ndim)(*values) for values in (tensor.shape, tensor.stride()))
    rank, data = c_uint64(tensor.ndim), c_void_p(tensor.data_ptr())
    code = CODES[tensor.dtype]
    return c_void_p(
        CALLS.aclCreateTensor(shape, rank, code, strides, c_int64(0), FORMAT_ND, shape, rank, data)
    )


def layouts(a: Tensor, b: Tensor, count: int) -> Iterator[tuple[str, Tensor, Tensor]]:
    side, third = math.isqrt(count), count // 3
    square = a[:count].view(side, side)
    yield "dense", a[:count], b[:count]
    yield "odd size", a[1 : count - 2], b[: count - 3]
    yield "[N,N] and [N]", square, b[:side]
    yield "[N,N] and [N,1]", square, b[:side, None]
    yield "[N,3] and [3]", a[: 3 * third].view(third, 3), b[:3]
    yield "[N,3] and [N,1]", a[: 3 * third].view(third, 3), b[:third, None]
    yield "transposed", square, b[:count].view(side, side).T
    yield "every second", a[:count], b[: 2 * count : 2]


def xdivy(a: Tensor, b: Tensor, out: Tensor) -> None:
    torch.div(a, b, out=out).masked_fill_(a == 0, 0)


def measure(
    name: str,
    baseline: Callable[..., object],
    call: Callable[..., bool],
    dtypes: tuple[torch.dtype, torch.dtype],
    size: str,
) -> Iterator[float]:
    count, types = SIZES[size], "+".join(str(dtype).removeprefix("torch.") for dtype in dict.fromkeys(dtypes))
    buffers = [device_buffer(dtype, 2 * count) for dtype in (*dtypes, torch.promote_types(*dtypes))]
    for layout, a, b in layouts(buffers[0], buffers[1], count):
        label = f"{name}, {types}, {size}, {layout}"
        if not all(word in label for word in sys.argv[1:]):
            continue
        out = buffers[2][: a.numel()].view(a.shape)
        theirs, ours = partial(baseline, a, b, out=out), partial(call, *map(handle, (a, b, out)))
        theirs()
        expected = out.clone()
        out.zero_()
        assert ours() and torch.equal(out, expected), label
        if ratio := compare(label, theirs, ours):
            yield ratio
    for buffer in buffers:
        CALLS.aclrtFree(c_void_p(buffer.data_ptr()))


def main() -> None:
    assert CALLS.aclrtSetDevice(0) == 0
    torch.manual_seed(0)
    for name, baseline, call, pairs in [
        ("Add", torch.add, CALLS.call_add, PAIRS),
        ("Xdivy", xdivy, CALLS.call_xdivy, FLOATS),
    ]:
        for title, sizes in [("1K", ["1K"]), ("64K to 16M", ["64K", "1M", "16M"])]:
            ratios = [
                ratio
                for size in sizes
                for pair in pairs
                for ratio in measure(name, baseline, call, pair, size)
            ]
            if ratios:
                summary = f"{geometric_mean(ratios):.2f}x, {min(ratios):.2f}x"
                print(f"| {name}, {title}: geometric mean of {len(ratios)}, and least | | | {summary} |")


if __name__ == "__main__":
    main()
