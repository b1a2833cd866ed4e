"""Add and Xdivy, through aclnn and from PyTorch, beside PyTorch CPU with out=.

All three use the same memory and as many threads, and their results must be equal. Given the word
"control", it runs the cases of Add with PyTorch on every side, which shows the method's own error.
"""

import ctypes
import math
import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from ctypes import c_int64, c_uint64, c_void_p
from functools import partial
from statistics import geometric_mean

import torch
import torch_npu
from compare import print_row, settled_times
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
LONGEST_BUFFER = 1 << 25  # So the largest cases with long steps have fewer elements than their label says.
LEAST_SPEEDS = {"1K": 1 / 3, "64K": 0.9, "1M": 0.9, "16M": 0.9}
FORMAT_ND = 2


def xdivy_on_cpu(a: Tensor, b: Tensor, out: Tensor) -> None:
    torch.div(a, b, out=out).masked_fill_(a == 0, 0)


OPERATORS = {
    "Add": (torch.add, CALLS.call_add, torch.add, PAIRS),
    "Xdivy": (xdivy_on_cpu, CALLS.call_xdivy, torch_npu.ops.Xdivy.out, FLOATS),
}
if "control" in sys.argv[1:]:
    OPERATORS = {"control": OPERATORS["Add"]}


def on_host(tensor: Tensor) -> Tensor:
    storage = tensor.untyped_storage()
    memory = torch.frombuffer(
        (ctypes.c_char * storage.nbytes()).from_address(storage.data_ptr()), dtype=tensor.dtype
    )
    return memory.as_strided(tensor.shape, tensor.stride(), tensor.storage_offset())


def device_buffer(dtype: torch.dtype, count: int) -> Tensor:
    values = torch.empty(count, dtype=dtype, device="npu")
    on_host(values).view(-1, 256).copy_((torch.rand(256) * 9 - 1).clamp(min=0))
    return values


def handle(tensor: Tensor) -> bytes:
    shape, strides = ((c_int64 * tensor.ndim)(*values) for values in (tensor.shape, tensor.stride()))
    rank, data = c_uint64(tensor.ndim), c_void_p(tensor.data_ptr())
    code = CODES[tensor.dtype]
    made = CALLS.aclCreateTensor(shape, rank, code, strides, c_int64(0), FORMAT_ND, shape, rank, data)
    return bytes(c_void_p(made))


def layouts(a: Tensor, b: Tensor, out: Tensor, count: int) -> Iterator[tuple[str, Tensor, Tensor, Tensor]]:
    side, third = math.isqrt(count), count // 3
    square, rows = a[:count].view(side, side), a[: 3 * third].view(third, 3)
    fifths, sevenths = (min(count, len(a) // step) for step in (5, 7))
    for name, x, y in [
        ("dense", a[:count], b[:count]),
        ("odd size", a[1 : count - 2], b[: count - 3]),
        ("[N,N] and [N]", square, b[:side]),
        ("[N,N] and [N,1]", square, b[:side, None]),
        ("[N,3] and [3]", rows, b[:3]),
        ("[N,3] and [N,1]", rows, b[:third, None]),
        ("transposed", square, b[:count].view(side, side).T),
        ("every second", a[:count], b[::2][:count]),
        ("steps of 3 and 5", a[::3][:fifths], b[::5][:fifths]),
    ]:
        yield name, x, y, out[: x.numel()].view(x.shape)
    yield "steps of 7, the output too", a[::7][:sevenths], b[::7][:sevenths], out[::7][:sevenths]


def measure(name: str, dtypes: tuple[torch.dtype, torch.dtype], size: str) -> Iterator[dict[str, float]]:
    """Yields each selected layout's speed by route."""
    baseline, through_aclnn, from_torch, _ = OPERATORS[name]
    count, types = SIZES[size], "+".join(str(dtype).removeprefix("torch.") for dtype in dict.fromkeys(dtypes))
    length = min(7 * count, LONGEST_BUFFER)
    buffers = [device_buffer(dtype, length) for dtype in (*dtypes, torch.promote_types(*dtypes))]
    for layout, a, b, out in layouts(buffers[0], buffers[1], buffers[2], count):
        label = f"{name}, {types}, {size}, {layout}"
        if not all(word in label for word in sys.argv[1:]):
            continue
        theirs = partial(baseline, on_host(a), on_host(b), out=on_host(out))
        routes = {
            "through aclnn": partial(through_aclnn, b"".join(map(handle, (a, b, out)))),
            "from PyTorch": partial(from_torch, a, b, out=out),
        }
        if name == "control":
            routes = {"second side": theirs, "third side": theirs}
        theirs()
        expected = on_host(out).clone()
        for route, ours in routes.items():
            on_host(out).zero_()
            ours()
            assert torch.equal(on_host(out), expected), f"{label}, {route}"
        base, *times = settled_times([theirs, *routes.values()], LEAST_SPEEDS[size])
        for route, time in zip(routes, times, strict=True):
            print_row(f"{label}, {route}", base, time)
        yield {route: base / time for route, time in zip(routes, times, strict=True)}


def start_threads() -> None:
    """Keeps both sides' helpers off this thread's CPU. Linux at times wakes one there, which costs 8x."""
    own, *others = sorted(os.sched_getaffinity(0))
    torch.set_num_threads(int(os.environ.get("BELAY_THREADS") or 1 + len(others)))
    values = device_buffer(torch.float32, SIZES["16M"])
    for side in (values, on_host(values)):
        side.add_(side)
    for thread in map(int, os.listdir("/proc/self/task")):
        os.sched_setaffinity(thread, others if others and thread != os.getpid() else [own])


def main() -> None:
    start_threads()
    torch.manual_seed(0)
    groups = defaultdict(list)
    for name, (*_, pairs) in OPERATORS.items():
        for size in SIZES:
            for speeds in (speeds for pair in pairs for speeds in measure(name, pair, size)):
                for route, speed in speeds.items():
                    groups[f"{name} {route}, {'1K' if size == '1K' else '64K to 16M'}"].append(speed)
    for title, all_speeds in groups.items():
        summary = f"{geometric_mean(all_speeds):.2f}x, {min(all_speeds):.2f}x"
        print(f"| {title}: geometric mean of {len(all_speeds)}, and least | | | {summary} |")


if __name__ == "__main__":
    main()
