"""Built-in operators called from Python on "npu", against PyTorch on the CPU."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import geometric_mean

import torch
import torch_npu
from compare import compare

SIZES = {"1K": 1 << 10, "64K": 1 << 16, "1M": 1 << 20, "16M": 1 << 24}
FLOATS = (torch.float32, torch.float16, torch.bfloat16)
INTEGERS = (torch.int8, torch.uint8, torch.int32, torch.int64)

Operands = tuple[torch.Tensor, torch.Tensor]


def layouts(count: int, dtype: torch.dtype) -> Iterator[tuple[str, Operands]]:
    def make(*shape: int) -> torch.Tensor:
        return (torch.rand(shape) * 50 + 1).to(dtype)

    rows = count // 256
    yield "dense", (make(count), make(count))
    if dtype in FLOATS:
        yield "row", (make(rows, 256), make(256))
        yield "column", (make(rows, 256), make(rows, 1))
        yield "narrow", (make(count // 3, 3), make(3))
        yield "transposed", (make(rows, 256), make(256, rows).T)


def xdivy_on_cpu(x: torch.Tensor, y: torch.Tensor, out: torch.Tensor) -> None:
    torch.where(x == 0, x, torch.div(x, y, out=out), out=out)


def measure(
    name: str, dtypes: tuple[torch.dtype, ...], on_cpu: Callable[..., object], on_npu: Callable[..., object]
) -> None:
    ratios = []
    for size, count in SIZES.items():
        for dtype in dtypes:
            for layout, (x, y) in layouts(count, dtype):
                out = torch.empty_like(x)
                label = f"{name} {str(dtype).removeprefix('torch.')} {layout} {size}"
                ratio = compare(
                    label, partial(on_cpu, x, y, out=out), partial(on_npu, x.npu(), y.npu(), out=out.npu())
                )
                if ratio is not None and size != "1K":
                    ratios.append(ratio)
    if ratios:
        print(f"| {name}, geometric mean from 64K | | | {geometric_mean(ratios):.2f}x |")


measure("Add", FLOATS + INTEGERS, torch.add, torch.add)
measure("Xdivy", FLOATS, xdivy_on_cpu, torch_npu.ops.Xdivy.out)
