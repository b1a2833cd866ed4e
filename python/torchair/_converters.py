"""Finds the function that turns an FX node into graph nodes."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch._ops import OpOverload, OpOverloadPacket
from torch.fx import Node
from torch_npu import ops
from torch_npu._library import native

from . import ge

Converter = Callable[..., Any]

aten = torch.ops.aten
_registered: dict[OpOverload, Converter] = {}
_ARITHMETIC = {aten.add.Tensor: "Add", aten.sub.Tensor: "Sub", aten.mul.Tensor: "Mul", aten.div.Tensor: "Div"}
_FLOATS = (torch.float16, torch.bfloat16, torch.float32)


def register_fx_node_ge_converter(
    operator: OpOverload | OpOverloadPacket,
) -> Callable[[Converter], Converter]:
    """The converter gets the operator's arguments, tensors as ge.Tensors, and `meta_outputs` if it asks."""

    def register(converter: Converter) -> Converter:
        _registered[operator.default if isinstance(operator, OpOverloadPacket) else operator] = converter
        return converter

    return register


def _is_plain_arithmetic(node: Node) -> bool:
    if node.target not in _ARITHMETIC or node.kwargs or not hasattr(ops, _ARITHMETIC[node.target]):
        return False
    values = [operand.meta["val"] if isinstance(operand, Node) else operand for operand in node.args]
    result = node.meta["val"]
    return result.dtype in _FLOATS and all(
        isinstance(value, torch.Tensor) and value.dtype == result.dtype for value in values
    )


def _only_reads_its_inputs(operator: OpOverload) -> bool:
    # In a graph, an output with an input's name overwrites that input.
    inputs, outputs = native.port_names(operator._opname)
    return not operator._schema.is_mutable and set(inputs).isdisjoint(outputs)


def _convert_installed(operator: OpOverload, *inputs: Any, **attributes: Any) -> Any:
    rest = operator._schema.arguments[len(inputs) :]
    return ge.custom_op(operator._opname, *inputs, *(attributes.get(parameter.name) for parameter in rest))


def converter_for(node: Node) -> Converter | None:
    if not isinstance(node.target, OpOverload):
        return None
    if node.target in _registered:
        return _registered[node.target]
    if node.target.namespace == "ascend":
        return partial(_convert_installed, node.target) if _only_reads_its_inputs(node.target) else None
    return partial(ge.custom_op, _ARITHMETIC[node.target]) if _is_plain_arithmetic(node) else None


def wants_meta_outputs(converter: Converter) -> bool:
    return "meta_outputs" in inspect.signature(converter).parameters
