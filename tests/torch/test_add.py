"""The built-in Add gives the bits that PyTorch gives on the CPU."""

import random

import pytest
import torch
from torch import Tensor

DTYPES = [
    torch.float32, torch.float16, torch.bfloat16, torch.float64, torch.int8, torch.uint8, torch.int16,
    torch.int32, torch.int64, torch.bool, torch.complex64, torch.complex128,
]  # fmt: skip
SPECIAL = torch.tensor([0.0, -0.0, torch.inf, -torch.inf, torch.nan, 1e-40, 6e-8, 65504.0])


def values(count: int, dtype: torch.dtype) -> Tensor:
    if dtype.is_complex:
        return torch.view_as_complex(values(2 * count, dtype.to_real()).view(count, 2))
    if not dtype.is_floating_point:
        return torch.randint(-(2**62), 2**62, [count]).mul(torch.rand(count) < 0.7).to(dtype)
    special = SPECIAL[torch.randint(len(SPECIAL), [count])]
    return torch.where(torch.rand(count) < 0.2, special, torch.randn(count) * 100).to(dtype)


def views(rng: random.Random, shape: list[int], dtype: torch.dtype) -> tuple[Tensor, Tensor]:
    """The same view on the CPU and on the device, with its axes in any order and gaps along some."""
    strides, count = [0] * len(shape), 1
    for axis in sorted(range(len(shape)), key=lambda axis: rng.random() * 1.5 - axis):
        strides[axis] = count = count * rng.choice([1, 1, 1, 2, 3])
        count *= shape[axis]
    memory = values(count, dtype)
    return memory.as_strided(shape, strides), memory.npu().as_strided(shape, strides)


def bits(tensor: Tensor) -> Tensor:
    if tensor.is_complex():
        return bits(torch.view_as_real(tensor))
    return (
        torch.where(tensor != tensor, torch.tensor(torch.nan).to(tensor.dtype), tensor)
        .flatten()
        .contiguous()
        .view(torch.uint8)
    )


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_random_shapes_strides_and_dtypes(dtype: torch.dtype) -> None:
    rng = random.Random(1)
    torch.manual_seed(1)
    for _ in range(50):
        shape = [rng.randint(1, 3) for _ in range(rng.randint(0, 4))]
        shape.insert(rng.randint(0, len(shape)), rng.randint(1, 300))
        first, second = ([1 if rng.random() < 0.25 else length for length in shape] for _ in range(2))
        a, a_on_npu = views(rng, first, dtype)
        b, b_on_npu = views(rng, second, rng.choice([dtype, rng.choice(DTYPES)]))
        note = f"{a.shape} {a.stride()}, {b.dtype} {b.shape} {b.stride()}"
        assert torch.equal(bits((a_on_npu + b_on_npu).cpu()), bits(a + b)), note
