"""Scalar loops over the functions of AscendC::Std, beside PyTorch. Both use one thread."""

import ctypes
import os
from collections.abc import Callable
from functools import partial

import torch
from compare import compare

KERNELS = ctypes.CDLL(os.environ["KERNELS"])
BASELINES: dict[str, tuple[torch.dtype, Callable[..., object]]] = {
    "min": (torch.float32, torch.minimum),
    "max": (torch.float32, torch.maximum),
    "abs": (torch.float32, lambda a, b, out: torch.abs(a, out=out)),
    "sqrt": (torch.float32, lambda a, b, out: torch.sqrt(a, out=out)),
    "integer_sqrt": (torch.int64, lambda a, b, out: out.copy_(a.double().sqrt_())),
    "ceil_division": (torch.int32, lambda a, b, out: torch.div(a + b - 1, b, rounding_mode="trunc", out=out)),
}

torch.set_num_threads(1)
for count, size in ((1 << 10, "1K"), (1 << 20, "1M")):
    for name, (dtype, baseline) in BASELINES.items():
        x, y, theirs, ours = torch.randint(1, 1 << 20, (4, count)).to(dtype)
        addresses = [ctypes.c_void_p(tensor.data_ptr()) for tensor in (ours, x, y)]
        kernel = partial(KERNELS[f"run_{name}"], *addresses, count)
        if compare(f"Std {name}, {size}, beside PyTorch", partial(baseline, x, y, out=theirs), kernel):
            torch.testing.assert_close(ours, theirs)
