"""Times each kernel of kernels.cpp beside PyTorch, both on one thread, with checks off."""

import ctypes
import os
from collections.abc import Callable
from functools import partial

import torch
from compare import compare
from torch.nn import functional

ROWS, COLUMNS = 32, 256
TILE = ROWS * COLUMNS


def baselines(x: torch.Tensor) -> dict[str, Callable[[], object]]:
    """The same work on x[tiles, ROWS, COLUMNS]. Large results go to memory that is already mapped."""
    y = torch.zeros_like(x)
    tiles = len(x)
    flat, flat_y = x.view(tiles, TILE), y.view(tiles, TILE)
    reverse = torch.arange(TILE - 1, -1, -1).expand(tiles, TILE)
    half = flat[:, : TILE // 2]
    keep = x > 0
    gamma = x[0, 0]
    halves = y.half()
    transposed = y.view(tiles, COLUMNS, ROWS)
    return {
        "DataCopy": lambda: y.copy_(x),
        "DataCopyPad": lambda: (y[..., :250].copy_(x[..., :250]), y[..., 250:].zero_()),
        "atomic add": lambda: y.add_(x),
        "NdDma broadcast": lambda: y.copy_(x[..., :1]),
        "NdDma transpose": lambda: transposed.copy_(x.mT),
        "BlockReduceSum": lambda: x.view(-1, 8).sum(1),
        "WholeReduceSum": lambda: x.view(-1, 64).sum(1),
        "WholeReduceMax": lambda: x.view(-1, 64).max(1),
        "ReduceSum": lambda: flat.sum(1),
        "ReduceMax": lambda: flat.max(1),
        "Brcb": lambda: y.view(tiles, -1, 8).copy_(flat[:, : TILE // 8, None]),
        "Gather": lambda: torch.gather(flat, 1, reverse, out=flat_y),
        "Scatter": lambda: flat_y.scatter_(1, reverse, flat),
        "GatherMask": lambda: flat_y[:, : TILE // 2].copy_(flat[:, ::2]),
        "Interleave": lambda: y.view(tiles, -1, 2).copy_(x.view(tiles, 2, -1).mT),
        "TransDataTo5HD": lambda: y.view(tiles, -1, 16).copy_(x.view(tiles, 16, -1).mT),
        "Sort32": lambda: half.view(tiles, -1, 32).sort(descending=True, stable=True),
        "Sort32 and MrgSort": lambda: half.view(tiles, -1, 128).sort(descending=True, stable=True),
        "Sort": lambda: flat.sort(stable=True),
        "TopK": lambda: x.topk(8),
        "Broadcast": lambda: y.copy_(flat[:, :ROWS, None]),
        "Arange": lambda: torch.arange(y.numel(), out=y.view(-1)),
        "PhiloxRandom": y.uniform_,
        "ReduceSum AR": lambda: x.sum(2),
        "ReduceSum RA": lambda: x.sum(1),
        "CumSum": lambda: torch.cumsum(x, 2, out=y),
        "SoftMax": lambda: torch.softmax(x, 2, out=y),
        "LayerNorm": lambda: functional.layer_norm(x, [COLUMNS], gamma, gamma),
        "SoftmaxFlashV2": lambda: torch.sub(x, x.amax(2, keepdim=True), out=y).exp_().sum(2),
        "SoftmaxGrad": lambda: torch.ops.aten._softmax_backward_data.out(x, x, 2, x.dtype, grad_input=y),
        "RmsNorm": lambda: functional.rms_norm(x, [COLUMNS], gamma),
        "GroupNorm": lambda: functional.group_norm(x, 4, gamma[:ROWS], gamma[:ROWS]),
        "BatchNorm": lambda: functional.batch_norm(x.view(-1, COLUMNS), None, None, gamma, gamma, True),
        "AscendDequant": lambda: torch.mul(x.view(torch.int32), gamma, out=y),
        "AscendAntiQuant": lambda: halves.copy_(keep.view(torch.int8)).add_(1).mul_(2),
        "AscendQuant": lambda: torch.mul(x, 20, out=y).add_(1).round_().clamp_(-128, 127).to(torch.int8),
        "DropOut": lambda: torch.mul(x, keep, out=y).mul_(2),
        "Transpose": lambda: transposed.copy_(x.mT),
        "Select": lambda: torch.where(keep, gamma[0], x, out=y),
        "Pad": lambda: (y[..., 2:252].copy_(x[..., :250]), y[..., :2].zero_(), y[..., 252:].zero_()),
        "UnPad": lambda: y.view(-1)[: tiles * ROWS * 250].view(tiles, ROWS, 250).copy_(x[..., :250]),
    }


def main() -> None:
    torch.set_num_threads(1)
    run = ctypes.CDLL(os.environ["KERNELS"]).run_family
    run.argtypes = [ctypes.c_char_p, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_uint32, ctypes.c_bool]
    for size, tiles in [("8K", 1), ("1M", 128)]:
        x = torch.randn(tiles, ROWS, COLUMNS)
        result = torch.zeros_like(x)
        for name, baseline in baselines(x).items():
            kernel = partial(run, name.encode(), result.data_ptr(), x.data_ptr(), tiles, False)
            compare(f"{name}, {size} floats", baseline, kernel)


if __name__ == "__main__":
    main()
