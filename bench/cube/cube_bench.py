"""Matmul and Conv3d on the cube, against PyTorch computing in fp32 between two casts, or in int8."""

import ctypes
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
import torch_npu
from compare import compare, time_turn
from launchers import call, in_nibbles, load_kernels

NAMES = {torch.float16: "fp16", torch.bfloat16: "bf16"}
# The input's shape, the number of filters, their side and the stride.
OTHER_LAYERS = [
    ((1, 32, 4, 13, 17), 32, 3, 1),
    ((1, 3, 16, 112, 112), 64, 3, 1),
    ((1, 3, 16, 112, 112), 64, 7, 2),
    ((2, 64, 8, 56, 56), 128, 3, 2),
    ((1, 256, 4, 14, 14), 256, 3, 1),
    ((1, 512, 2, 7, 7), 512, 3, 1),
    ((2, 256, 8, 28, 28), 64, 1, 1),
]


def on_device(*tensors: torch.Tensor) -> list[torch.Tensor]:
    copies = [tensor.contiguous().to("npu") for tensor in tensors]
    torch_npu.npu.synchronize()
    return copies


def as_planes(image: torch.Tensor) -> torch.Tensor:
    """NDC1HWC0."""
    return image.unflatten(1, (-1, 16)).permute(0, 3, 1, 4, 5, 2)


class Bench:
    def __init__(self) -> None:
        self.kernels = load_kernels(Path(__file__).with_name("kernels.asc"), 2201)
        self.kernels.peak.restype = ctypes.c_double
        rounds = 1_000_000
        seconds = min(time_turn(partial(self.kernels.peak, rounds), 1) for _ in range(5))
        self.peak = self.kernels.peak(rounds) / seconds * torch.get_num_threads()

    def row(
        self,
        label: str,
        operations: int,
        theirs: Callable[[], torch.Tensor],
        ours: Callable[[], torch.Tensor],
        arrange: Callable[[torch.Tensor], torch.Tensor] = lambda same: same,
    ) -> None:
        if not compare(label, theirs, ours):
            return
        torch.testing.assert_close(ours().cpu(), arrange(theirs()), rtol=0.02, atol=0.1)
        rates = (operations / min(time_turn(side) for _ in range(5)) for side in (theirs, ours))
        shares = " | ".join(f"{rate / 1e9:.0f} GFLOPS, {rate / self.peak:.0%}" for rate in rates)
        print(f"| The same, at best, of an FMA peak of {self.peak / 1e9:.0f} | {shares} | |")

    def product(
        self, name: str, function: Callable[..., int], dtype: torch.dtype, m: int, n: int, k: int
    ) -> None:
        a, b = torch.randn(m, k).to(dtype), torch.randn(k, n).to(dtype)
        self.row(
            f"{name} {NAMES[dtype]} {m}x{n}x{k}",
            2 * m * n * k,
            lambda: (a.float() @ b.float()).to(dtype),
            partial(call, function, *on_device(a.new_empty(m, n), a, b), dtype == torch.float16, m, n, k),
        )

    def integer_product(self, bits: int, side: int) -> None:
        a, b = torch.randint(-8, 8, (2, side, side), dtype=torch.int8)
        factors = (a, b) if bits == 8 else (in_nibbles(a), in_nibbles(b))
        stored = on_device(torch.empty(side, side, dtype=torch.int32), *factors)
        self.row(
            f"Matmul int{bits} {side}x{side}x{side}",
            2 * side**3,
            partial(torch._int_mm, a, b),
            partial(call, self.kernels.with_integers, *stored, bits, side),
        )

    def convolution(self, dtype: torch.dtype, channels: int, *size: int) -> None:
        x = torch.randn(1, channels, *size).to(dtype)
        weight = (torch.randn(channels, channels, 3, 3, 3) / 8).to(dtype)
        bias = torch.randn(channels).to(dtype)

        def on_cpu(x: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
            return torch.conv3d(x.float(), weight.float(), bias.float(), padding=1).to(dtype)

        # Each side has its operands in the layout that suits it best.
        fractals = weight.view(channels // 16, 16, channels // 16, 16, 3, 3, 3).permute(4, 2, 5, 6, 0, 1, 3)
        stored = on_device(
            as_planes(x), as_planes(x), fractals, bias if dtype == torch.float16 else bias.float()
        )
        self.row(
            f"Conv3d kernel {NAMES[dtype]} {list(x.shape)}",
            2 * x.numel() * channels * 27,
            partial(on_cpu, *(t.to(memory_format=torch.channels_last_3d) for t in (x, weight))),
            partial(call, self.kernels.convolve, *stored, dtype == torch.float16, channels, *size),
            as_planes,
        )

    def layer(
        self, dtype: torch.dtype, shape: tuple[int, ...], filters: int, window: int, stride: int = 1
    ) -> None:
        """Both sides start from NCDHW and end in it."""
        x, bias = torch.randn(shape).to(dtype), torch.randn(filters).to(dtype)
        weight = (torch.randn(filters, shape[1], window, window, window) / 8).to(dtype)
        convolve = partial(torch.conv3d, stride=stride, padding=window // 2)
        operands = on_device(x, weight, bias)

        def on_cpu() -> torch.Tensor:
            return convolve(x.float(), weight.float(), bias.float()).to(dtype)

        def on_npu() -> torch.Tensor:
            result = convolve(*operands)
            torch_npu.npu.synchronize()
            return result

        label = (
            f"Conv3d from Python {NAMES[dtype]} {list(shape)}, {filters} filters of {window}, stride {stride}"
        )
        self.row(label, 2 * on_cpu().numel() * weight[0].numel(), on_cpu, on_npu)


def main() -> None:
    torch.manual_seed(0)
    bench = Bench()
    for dtype in NAMES:
        bench.product("Matmul", bench.kernels.with_matmul, dtype, 1024, 1024, 1024)
        bench.product("Mmad kernel", bench.kernels.with_mmad, dtype, 1024, 1024, 1024)
        bench.convolution(dtype, 64, 16, 56, 56)
        bench.layer(dtype, (1, 64, 16, 56, 56), 64, 3)
    for shape in (64, 64, 64), (256, 256, 256), (1000, 777, 333), (1, 4096, 1024):
        bench.product("Matmul", bench.kernels.with_matmul, torch.float16, *shape)
    for bits, side in (8, 64), (8, 1024), (4, 64), (4, 1024):
        bench.integer_product(bits, side)
    bench.convolution(torch.float16, 32, 4, 13, 17)
    for layer in OTHER_LAYERS:
        bench.layer(torch.float16, *layer)


if __name__ == "__main__":
    main()
