"""Mixed precision: convolutions and matrix products run in the lower precision, and a few sums in float32."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch.utils._pytree import tree_map_only

autocast = partial(torch.amp.autocast, "npu")
GradScaler = partial(torch.amp.GradScaler, "npu")

_LOWERED = """addbmm addmm addmv baddbmm bmm conv1d conv2d conv3d convolution einsum linear matmul mm mv
    scaled_dot_product_attention"""
_WIDENED = (
    "cross_entropy_loss exp group_norm l1_loss layer_norm log log_softmax.int mse_loss nll_loss softmax.int"
)
_KEY = torch._C.DispatchKeySet(torch._C.DispatchKey.AutocastPrivateUse1)


def get_amp_supported_dtype() -> list[torch.dtype]:
    return [torch.float16, torch.bfloat16]


def is_bf16_supported() -> bool:
    return True


def _casting(name: str, dtype: Callable[[], torch.dtype]) -> Callable[..., Any]:
    def cast(tensor: torch.Tensor) -> torch.Tensor:
        eligible = (
            tensor.device.type == "npu" and tensor.is_floating_point() and tensor.dtype != torch.float64
        )
        return tensor.to(dtype()) if eligible else tensor

    def kernel(*arguments: Any, **options: Any) -> Any:
        packet, _, overload = name.partition(".")
        operator = getattr(getattr(torch.ops.aten, packet), overload or "default")
        with torch._C._ExcludeDispatchKeyGuard(_KEY):
            return operator(*tree_map_only(torch.Tensor, cast, arguments), **options)

    return kernel


_others = torch.library.Library("_", "IMPL")
_others.fallback(torch.library.fallthrough_kernel, "AutocastPrivateUse1")
_aten = torch.library.Library("aten", "IMPL", "AutocastPrivateUse1")
for _name in _LOWERED.split():
    _aten.impl(_name, _casting(_name, partial(torch.get_autocast_dtype, "npu")))
for _name in _WIDENED.split():
    _aten.impl(_name, _casting(_name, lambda: torch.float32))
