"""Every installed operator, by its type: `torch_npu.ops.Xdivy(x1, x2)`.

Inputs are positional, attributes are keywords, and an operator with one output also takes `out=`.
"""

from threading import Lock

import torch

from ._library import native

_defining = Lock()


def __getattr__(operator_type: str) -> torch._ops.OpOverloadPacket:
    if operator_type.startswith("_"):
        raise AttributeError(operator_type)
    with _defining:
        if operator_type not in globals():
            try:
                native.define_operator(operator_type)
            except RuntimeError as error:
                raise AttributeError(str(error)) from None
            globals()[operator_type] = getattr(torch.ops.ascend, operator_type)
    return globals()[operator_type]
