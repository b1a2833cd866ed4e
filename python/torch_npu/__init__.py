"""Belay as PyTorch's device "npu"."""

import torch

from . import distributed, npu, ops
from .formats import (
    Format,
    empty_with_format,
    get_npu_format,
    get_npu_storage_sizes,
    npu_format_cast,
    npu_format_cast_,
)
from .version import __version__

torch.utils.rename_privateuse1_backend("npu")
torch._register_device_module("npu", npu)
torch.utils.generate_methods_for_privateuse1_backend(for_storage=True)
distributed.register()
