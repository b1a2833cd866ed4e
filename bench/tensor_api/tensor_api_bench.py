"""A product and copies that are written with the 950's tensor API, beside PyTorch."""

import ctypes
from functools import partial
from pathlib import Path

import torch
from compare import compare
from launchers import call, load_kernels


def time_squares(kernels: ctypes.CDLL, side: int) -> None:
    a, b, theirs, ours = torch.randn(4, side, side).half()

    def product() -> torch.Tensor:
        return theirs.copy_(a.float() @ b.float())

    if compare(f"Product, {side}x{side}x{side}", product, partial(call, kernels.multiply, ours, a, b, side)):
        torch.testing.assert_close(ours, theirs, rtol=0.02, atol=0.1)

    for name, width in ("whole rows", side), ("pieces of rows", min(side // 2, 128)):
        tiles = a.view(-1, min(side, 16384 // width), side // width, width).transpose(1, 2)
        copy = partial(theirs.view(tiles.shape).copy_, tiles)
        kernel = partial(call, kernels.copy_tiles, ours, a, side, width)
        if compare(f"Copy of {name}, {side}x{side}", copy, kernel):
            torch.testing.assert_close(ours, theirs)


def main() -> None:
    torch.manual_seed(0)
    kernels = load_kernels(Path(__file__).with_name("kernels.asc"), 3510)
    for side in 64, 1024:
        time_squares(kernels, side)


if __name__ == "__main__":
    main()
