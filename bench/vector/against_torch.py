"""The high-level elementwise routines, each in a whole kernel, beside PyTorch. Both use one thread."""

import ctypes
import os
from collections.abc import Callable
from functools import partial

import torch
from compare import compare

BASELINES: dict[str, Callable[..., object]] = {
    "Exp": lambda a, b, out: torch.exp(a, out=out),
    "Log": lambda a, b, out: torch.log(a, out=out),
    "Sin": lambda a, b, out: torch.sin(a, out=out),
    "Tan": lambda a, b, out: torch.tan(a, out=out),
    "Atan": lambda a, b, out: torch.atan(a, out=out),
    "Asinh": lambda a, b, out: torch.asinh(a, out=out),
    "Tanh": lambda a, b, out: torch.tanh(a, out=out),
    "Erf": lambda a, b, out: torch.erf(a, out=out),
    "Lgamma": lambda a, b, out: torch.lgamma(a, out=out),
    "Digamma": lambda a, b, out: torch.digamma(a, out=out),
    "Floor": lambda a, b, out: torch.floor(a, out=out),
    "Sigmoid": lambda a, b, out: torch.sigmoid(a, out=out),
    "Gelu": lambda a, b, out: torch.ops.aten.gelu.out(a, approximate="tanh", out=out),
    "Power": lambda a, b, out: torch.pow(a, b, out=out),
    "Fmod": lambda a, b, out: torch.fmod(a, b, out=out),
    "Hypot": lambda a, b, out: torch.hypot(a, b, out=out),
    "SwiGLU": lambda a, b, out: torch.ops.aten.silu.out(b, out=out).mul_(a),
}


def main() -> None:
    kernels = ctypes.CDLL(os.environ["KERNELS"])
    torch.set_num_threads(1)
    torch.manual_seed(0)
    for count, size in ((1 << 10, "1K"), (1 << 20, "1M")):
        a, b = torch.rand(2, count) * 4 + 0.25
        theirs, ours = torch.empty(2, count)
        for name, baseline in BASELINES.items():
            addresses = (ctypes.c_void_p(tensor.data_ptr()) for tensor in (ours, a, b))
            kernel = partial(kernels[f"run_{name}"], *addresses, count)
            if compare(f"{name} float, {size}, beside PyTorch", partial(baseline, a, b, theirs), kernel):
                torch.testing.assert_close(ours, theirs)


if __name__ == "__main__":
    main()
