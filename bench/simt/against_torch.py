"""SIMT kernels against PyTorch, and with checks on against off. Both sides use one thread."""

import ctypes
import os
from collections.abc import Callable
from functools import partial

import torch
from compare import compare

KERNELS = ctypes.CDLL(os.environ["KERNELS"])
KERNELS.allocate.restype = ctypes.c_void_p
ROW = 1024


def on_device(tensor: torch.Tensor) -> torch.Tensor:
    memory = (ctypes.c_byte * tensor.nbytes).from_address(KERNELS.allocate(tensor.nbytes))
    return torch.frombuffer(memory, dtype=tensor.dtype).copy_(tensor)


def measure(
    name: str, theirs: Callable[[], torch.Tensor], z: torch.Tensor, x: torch.Tensor, y: torch.Tensor
) -> None:
    pointers = [ctypes.c_void_p(tensor.data_ptr()) for tensor in (z, x, y)]
    plain, checked = (partial(KERNELS[f"run_{name}"], check, *pointers, len(x)) for check in (False, True))
    expected = theirs().flatten().to(z.dtype, copy=True)
    for ours in (plain, checked):
        z.zero_()
        ours()
        torch.testing.assert_close(z, expected, rtol=1e-4, atol=0)
    label = f"SIMT {name}, {f'{len(x) >> 20}M' if len(x) >> 20 else f'{len(x) >> 10}K'}"
    compare(f"{label}, against PyTorch", theirs, plain)
    compare(f"{label}, checks on against off", plain, checked)


def measure_all(count: int) -> None:
    x, y, z = (on_device(torch.rand(count)) for _ in range(3))
    index = on_device(torch.randperm(count))
    values = on_device(torch.randint(256, (count,), dtype=torch.uint8))
    measure("add", lambda: torch.add(x, y, out=z), z, x, y)
    measure("exponential", lambda: torch.exp(x, out=z), z, x, y)
    measure("gather", lambda: torch.gather(x, 0, index, out=z), z, x, index)
    measure("scatter", lambda: z.scatter_(0, index, x), z, x, index)
    measure("sum", x.sum, z[:1], x, y)
    measure("histogram", values.bincount, on_device(torch.zeros(256, dtype=torch.int32)), values, y)
    measure("transpose", lambda: z.view(ROW, -1).copy_(x.view(-1, ROW).T), z, x, y)


torch.set_num_threads(1)
for elements in (64 << 10, 1 << 20):
    measure_all(elements)
