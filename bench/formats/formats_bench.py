"""Casts, quantisation in groups of 32, and products in the 950's narrow formats.

The baseline is PyTorch where it has the type, and ml_dtypes for four bits, which it does not pack. Neither
has hifloat8, so that is timed beside e4m3.
"""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import ml_dtypes
import numpy as np
import torch
from compare import compare
from launchers import call, in_nibbles, load_kernels

GROUP = 32


@dataclass(frozen=True)
class Format:
    name: str
    wide: torch.dtype
    narrow: torch.dtype | type
    scale: torch.dtype

    def encode(self, x: torch.Tensor) -> torch.Tensor:
        if isinstance(self.narrow, torch.dtype):
            return x.to(self.narrow)
        values = x.round() if self.narrow is ml_dtypes.int4 else x
        return torch.from_numpy(values.float().numpy().astype(self.narrow).view(np.uint8))

    def decode(self, codes: torch.Tensor) -> torch.Tensor:
        if isinstance(self.narrow, torch.dtype):
            return codes.to(self.wide)
        return torch.from_numpy(codes.numpy().view(self.narrow).astype(np.float32)).to(self.wide)

    def stored(self, codes: torch.Tensor) -> torch.Tensor:
        """As a kernel holds them."""
        return codes.view(torch.uint8) if isinstance(self.narrow, torch.dtype) else in_nibbles(codes)


E4M3 = Format("e4m3", torch.float32, torch.float8_e4m3fn, torch.float32)
E5M2 = Format("e5m2", torch.float32, torch.float8_e5m2, torch.float32)
HIFLOAT8 = Format("hifloat8", torch.float32, torch.float8_e4m3fn, torch.float32)
E2M1 = Format("e2m1", torch.bfloat16, ml_dtypes.float4_e2m1fn, torch.float8_e8m0fnu)
INT4 = Format("int4", torch.float16, ml_dtypes.int4, torch.float16)


def powers_of_two(*shape: int) -> torch.Tensor:
    return 2.0 ** torch.randint(-2, 1, shape)


def in_groups(x: torch.Tensor, scales: torch.Tensor) -> torch.Tensor:
    return (x.view(*scales.shape, GROUP) * scales.to(x.dtype)[..., None]).view(x.shape)


def time_conversions(kernels: ctypes.CDLL, form: Format, count: int, size: str) -> None:
    x = (torch.rand(count) * 12 - 6).to(form.wide)
    codes, scales = form.encode(x), powers_of_two(count // GROUP).to(form.wide)
    narrow, stored_scales = form.stored(codes), scales.to(form.scale)
    rows: dict[str, tuple[Callable[[], torch.Tensor], torch.Tensor, torch.Tensor]] = {
        "narrow": (lambda: form.encode(x), x, scales),
        "widen": (lambda: form.decode(codes), narrow, scales),
        "quantize": (lambda: form.encode(in_groups(x, scales)), x, scales),
        "restore": (lambda: in_groups(form.decode(codes), stored_scales), narrow, stored_scales),
    }
    for step, (theirs, source, factors) in rows.items():
        result = torch.empty_like(narrow if source is x else x)
        ours = partial(call, kernels[f"{step}_{form.name}"], result, source, factors, count)
        if compare(f"{step} {form.name}, {size}", theirs, ours) and form is not HIFLOAT8:
            torch.testing.assert_close(result, form.stored(theirs()) if source is x else theirs())


def time_product(kernels: ctypes.CDLL, form: Format, side: int, is_scaled: bool) -> None:
    codes, scales = form.encode(torch.randn(2, side, side).to(form.wide)), powers_of_two(side, side // GROUP)
    # Of all formats the baseline widens e4m3, which is the quickest.
    a, b = form.decode(codes).to(torch.float8_e4m3fn)

    def theirs() -> torch.Tensor:
        if is_scaled:
            return in_groups(a.float(), scales) @ in_groups(b.float(), scales).T
        return a.float() @ b.float()

    name = f"mx_{form.name}" if is_scaled else form.name
    operands = (torch.empty(side, side), *form.stored(codes), scales.to(torch.float8_e8m0fnu))
    ours = partial(call, kernels[f"multiply_{name}"], *operands, side)
    if compare(f"Matmul {name}, {side}x{side}x{side}", theirs, ours) and form is not HIFLOAT8:
        torch.testing.assert_close(ours(), theirs(), rtol=1e-4, atol=1e-3)


def main() -> None:
    torch.manual_seed(0)
    kernels = load_kernels(Path(__file__).with_name("kernels.asc"), 3510)
    for count, size, side in (1 << 13, "8K", 64), (1 << 20, "1M", 1024):
        for form in E4M3, E5M2, HIFLOAT8, E2M1, INT4:
            time_conversions(kernels, form, count, size)
        for form, is_scaled in (E4M3, False), (HIFLOAT8, False), (E4M3, True), (E2M1, True):
            time_product(kernels, form, side, is_scaled)


if __name__ == "__main__":
    main()
