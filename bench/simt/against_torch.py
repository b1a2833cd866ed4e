"""SIMT kernels against PyTorch and NumPy, and with checks on against off. All use one thread."""

import ctypes
import os
from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from compare import compare

KERNELS = ctypes.CDLL(os.environ["KERNELS"])
KERNELS.allocate.restype = ctypes.c_void_p
ROW, BINS = 1024, 256
SIZES = {64 << 10: "64K", 1 << 20: "1M"}

Work = Callable[[], object]


def on_device(tensor: torch.Tensor) -> torch.Tensor:
    memory = (ctypes.c_byte * tensor.nbytes).from_address(KERNELS.allocate(tensor.nbytes))
    return torch.frombuffer(memory, dtype=tensor.dtype).copy_(tensor)


def measure(name: str, operands: list[torch.Tensor], in_torch: Work, in_numpy: Work) -> None:
    result, count = operands[0], len(operands[1])
    pointers = [ctypes.c_void_p(tensor.data_ptr()) for tensor in operands]
    plain, checked = (partial(KERNELS[f"run_{name}"], check, *pointers, count) for check in (False, True))
    expected = torch.as_tensor(in_torch()).flatten().to(result.dtype, copy=True)
    for ours in (plain, checked):
        result.zero_()
        ours()
        torch.testing.assert_close(result, expected, rtol=1e-4, atol=0)
    label = f"SIMT {name}, {SIZES[count]}"
    compare(f"{label}, against PyTorch", in_torch, plain)
    compare(f"{label}, against NumPy", in_numpy, plain)
    compare(f"{label}, checks on against off", plain, checked)


def measure_all(count: int) -> None:
    x, y, z = (on_device(torch.rand(count)) for _ in range(3))
    index = on_device(torch.randperm(count))
    values = on_device(torch.randint(BINS, (count,), dtype=torch.uint8))
    bins = on_device(torch.zeros(BINS, dtype=torch.int32))
    a, b, c, at, small = (tensor.numpy() for tensor in (x, y, z, index, values))
    measure("add", [z, x, y], lambda: torch.add(x, y, out=z), lambda: np.add(a, b, out=c))
    measure("exponential", [z, x, y], lambda: torch.exp(x, out=z), lambda: np.exp(a, out=c))
    measure(
        "gather",
        [z, x, index],
        lambda: torch.gather(x, 0, index, out=z),
        lambda: a.take(at, out=c, mode="clip"),
    )
    measure("scatter", [z, x, index], lambda: z.scatter_(0, index, x), lambda: c.__setitem__(at, a))
    measure("sum", [z[:1], x, y], x.sum, a.sum)
    measure("histogram", [bins, values, y], values.bincount, lambda: np.bincount(small))
    measure(
        "transpose",
        [z, x, y],
        lambda: z.view(ROW, -1).copy_(x.view(-1, ROW).T),
        lambda: np.copyto(c.reshape(ROW, -1), a.reshape(-1, ROW).T),
    )


torch.set_num_threads(1)
for elements in SIZES:
    measure_all(elements)
