"""The cube's tiled layouts. A tensor in one keeps its logical shape, and PyTorch sees its logical values."""

from collections.abc import Sequence
from enum import IntEnum

import torch


class Format(IntEnum):
    UNDEFINED = -1
    NCHW = 0
    NHWC = 1
    ND = 2
    NC1HWC0 = 3
    FRACTAL_Z = 4
    NDHWC = 27
    FRACTAL_NZ = 29
    NCDHW = 30
    NDC1HWC0 = 32
    FRACTAL_Z_3D = 33
    NCL = 47


def npu_format_cast(tensor: torch.Tensor, acl_format: int) -> torch.Tensor:
    return torch.ops.npu.npu_format_cast(tensor, acl_format)


def npu_format_cast_(tensor: torch.Tensor, acl_format: int) -> torch.Tensor:
    tensor.data = npu_format_cast(tensor.detach(), acl_format)
    return tensor


def get_npu_format(tensor: torch.Tensor) -> Format:
    return Format(torch.ops.npu.get_npu_format(tensor))


def get_npu_storage_sizes(tensor: torch.Tensor) -> list[int]:
    return torch.ops.npu.get_storage_sizes(tensor)


def empty_with_format(
    size: Sequence[int],
    *,
    dtype: torch.dtype | None = None,
    device: torch.device | str = "npu",
    acl_format: int = Format.ND,
) -> torch.Tensor:
    return torch.ops.npu.empty_with_format(
        size, dtype or torch.get_default_dtype(), torch.device(device), acl_format
    )
