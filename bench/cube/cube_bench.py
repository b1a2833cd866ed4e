"""Matmul and Conv3d on the cube, against PyTorch computing in fp32 between two casts.

Checks are off unless BELAY_CHECK=1 is set.
"""

import ctypes
import os
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from compare import compare, time_turn

NAMES = {torch.float16: "fp16", torch.bfloat16: "bf16"}


def load_kernels() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder) / "kernels.so"
        source = Path(__file__).with_name("kernels.asc")
        subprocess.run(
            ["bisheng", "--npu-arch=dav-2201", "-shared", "-fPIC", source, "-o", library], check=True
        )
        kernels = ctypes.CDLL(str(library))
    kernels.peak.restype = ctypes.c_double
    return kernels


def call(function: Callable[..., int], *arguments: torch.Tensor | int) -> None:
    status = function(
        *(ctypes.c_void_p(a.data_ptr()) if isinstance(a, torch.Tensor) else a for a in arguments)
    )
    if status != 0:
        raise RuntimeError(f"the launch failed with status {status}")


class Bench:
    def __init__(self) -> None:
        self.kernels = load_kernels()
        call(self.kernels.start)
        rounds = 1_000_000
        seconds = min(time_turn(partial(self.kernels.peak, rounds), 1) for _ in range(5))
        self.peak = self.kernels.peak(rounds) / seconds * torch.get_num_threads()

    def row(
        self,
        label: str,
        operations: int,
        theirs: Callable[[], torch.Tensor],
        ours: Callable[[], None],
        result: torch.Tensor,
    ) -> None:
        ours()
        torch.testing.assert_close(result.flatten(), self.as_stored(theirs()).flatten(), rtol=0.02, atol=0.1)
        if compare(label, theirs, ours):
            rate = operations / min(time_turn(ours, None) for _ in range(5))
            figures = f"{self.peak / 1e9:.0f} | {rate / 1e9:.0f} | {rate / self.peak:.0%}"
            print(f"| {label}: GFLOPS of the FMA peak | {figures} |")

    @staticmethod
    def as_stored(tensor: torch.Tensor) -> torch.Tensor:
        """NDC1HWC0 for an image, and a matrix as it is."""
        return (
            tensor.unflatten(1, (-1, 16)).permute(0, 3, 1, 4, 5, 2).contiguous()
            if tensor.dim() == 5
            else tensor
        )

    def product(
        self, name: str, function: Callable[..., int], dtype: torch.dtype, m: int, n: int, k: int
    ) -> None:
        a, b, c = torch.randn(m, k).to(dtype), torch.randn(k, n).to(dtype), torch.empty(m, n, dtype=dtype)
        ours = partial(call, function, dtype == torch.float16, a, b, c, m, n, k)
        self.row(
            f"{name} {NAMES[dtype]} {m}x{n}x{k}",
            2 * m * n * k,
            lambda: (a.float() @ b.float()).to(dtype),
            ours,
            c,
        )

    def convolution(self, dtype: torch.dtype, channels: int, *size: int) -> None:
        x = torch.randn(1, channels, *size).to(dtype, memory_format=torch.channels_last_3d)
        weight = (torch.randn(channels, channels, 3, 3, 3) / 8).to(
            dtype, memory_format=torch.channels_last_3d
        )
        bias = torch.randn(channels).to(dtype if dtype == torch.float16 else torch.float32)
        stored = self.as_stored(x)
        fractals = (
            weight.reshape(channels // 16, 16, channels // 16, 16, 3, 3, 3)
            .permute(4, 2, 5, 6, 0, 1, 3)
            .contiguous()
        )
        y = torch.empty_like(stored)
        self.row(
            f"Conv3d {NAMES[dtype]} {list(x.shape)}",
            2 * y.numel() * channels * 27,
            lambda: torch.conv3d(x.float(), weight.float(), bias.float(), padding=1).to(dtype),
            partial(
                call,
                self.kernels.convolve,
                dtype == torch.float16,
                stored,
                fractals,
                bias,
                y,
                channels,
                *size,
            ),
            y,
        )


def main() -> None:
    os.environ.setdefault("BELAY_CHECK", "0")
    os.environ.setdefault("BELAY_THREADS", str(torch.get_num_threads()))
    torch.manual_seed(0)
    bench = Bench()
    for dtype in NAMES:
        bench.product("Matmul", bench.kernels.with_matmul, dtype, 1024, 1024, 1024)
        bench.product("Mmad kernel", bench.kernels.with_mmad, dtype, 1024, 1024, 1024)
        bench.convolution(dtype, 64, 16, 56, 56)
    for shape in (64, 64, 64), (256, 256, 256), (1000, 777, 333), (1, 4096, 1024):
        bench.product("Matmul", bench.kernels.with_matmul, torch.float16, *shape)
    bench.convolution(torch.float16, 32, 4, 13, 17)


if __name__ == "__main__":
    main()
