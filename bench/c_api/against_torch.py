"""Tiled kernels in the C API, beside PyTorch. Both use one thread."""

import ctypes
import os
from collections.abc import Callable
from functools import partial

import torch
from compare import compare

BASELINES: dict[str, Callable[..., object]] = {
    "add": torch.add,
    "multiply": torch.mul,
    "divide": torch.div,
    "maximum": torch.maximum,
    "exponential": lambda a, b, out: torch.exp(a, out=out),
    "logarithm": lambda a, b, out: torch.log(a, out=out),
    "root": lambda a, b, out: torch.sqrt(a, out=out),
}

torch.set_num_threads(1)
torch.manual_seed(0)
for arch in ("2201", "3510"):
    kernels = ctypes.CDLL(os.environ[f"KERNELS_{arch}"])
    for count, size in ((1 << 10, "1K"), (1 << 20, "1M")):
        x, y, theirs, ours = torch.rand(4, count) * 4 + 0.25
        addresses = [ctypes.c_void_p(tensor.data_ptr()) for tensor in (ours, x, y)]
        for name, baseline in BASELINES.items():
            kernel = partial(kernels[f"run_{name}"], *addresses, count)
            label = f"C API {name} on dav-{arch}, {size}, beside PyTorch"
            if compare(label, partial(baseline, x, y, out=theirs), kernel):
                torch.testing.assert_close(ours, theirs)
