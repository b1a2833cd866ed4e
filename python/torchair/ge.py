"""What converters build graph nodes with."""

import itertools
from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from types import SimpleNamespace
from typing import Any

import torch
from torch_npu import ops
from torch_npu._library import native

# The graph that is being built.
_graph: ContextVar[Any] = ContextVar("graph")

_DATA_TYPES = {
    torch.float32: ("DT_FLOAT", 0),
    torch.float16: ("DT_FLOAT16", 1),
    torch.int8: ("DT_INT8", 2),
    torch.int32: ("DT_INT32", 3),
    torch.uint8: ("DT_UINT8", 4),
    torch.int16: ("DT_INT16", 6),
    torch.int64: ("DT_INT64", 9),
    torch.float64: ("DT_DOUBLE", 11),
    torch.bool: ("DT_BOOL", 12),
    torch.complex64: ("DT_COMPLEX64", 16),
    torch.bfloat16: ("DT_BF16", 27),
}
DataType = IntEnum("DataType", list(_DATA_TYPES.values()))  # type: ignore[misc]


def _data_type(dtype: torch.dtype) -> DataType:
    return DataType(_DATA_TYPES[dtype][1])


@dataclass(frozen=True)
class TensorSpec:
    """What PyTorch says of a node's result."""

    meta: torch.Tensor

    @property
    def dtype(self) -> DataType:
        return _data_type(self.meta.dtype)

    @property
    def rank(self) -> int:
        return self.meta.dim()

    @property
    def size(self) -> list[int]:
        return [size if isinstance(size, int) else -1 for size in self.meta.shape]


@dataclass
class Tensor:
    """One output of a graph node. Its dtype and rank are known if it stands for a tensor of the model."""

    value: tuple[int, int]
    spec: TensorSpec | None = None

    @property
    def dtype(self) -> DataType | None:
        return self.spec.dtype if self.spec else None

    @property
    def rank(self) -> int | None:
        return self.spec.rank if self.spec else None


@dataclass(frozen=True)
class _Attribute:
    kind: str
    value: Any


_KINDS = {
    "Bool": "bool",
    "Int": "int",
    "DataType": "int",
    "Float": "float",
    "Str": "str",
    "ListBool": "bools",
    "ListInt": "ints",
    "ListDataType": "ints",
    "ListFloat": "floats",
    "ListListInt": "int_lists",
}
attr = SimpleNamespace(**{name: partial(_Attribute, kind) for name, kind in _KINDS.items()})

Input = Tensor | Sequence[Tensor] | None


def custom_op(
    op_type: str,
    *arguments: Any,
    inputs: Mapping[str, Input] | None = None,
    outputs: Sequence[str | tuple[str, int]] | None = None,
    attrs: Mapping[str, _Attribute] | None = None,
    node_name: str | None = None,
) -> Any:
    """Adds a node, and returns its outputs: one Tensor, or a tuple in which a dynamic port is a list.

    Name the ports in `inputs` and `outputs`, or give an installed operator's inputs and attributes in order.
    """
    if outputs is None:
        inputs, outputs, attrs = _by_definition(op_type, arguments)
    graph = _graph.get()
    ports = [(port, None) if isinstance(port, str) else port for port in outputs]
    node = graph.add_node(
        op_type,
        node_name or op_type,
        [port for port, count in ports for _ in range(1 if count is None else count)],
    )
    for port, given in (inputs or {}).items():
        for source in [] if given is None else given if isinstance(given, Sequence) else [given]:
            if not isinstance(source, Tensor):
                raise TypeError(f"{op_type}: input '{port}' must be a ge.Tensor, not {type(source).__name__}")
            graph.connect(node, port, source.value)
    for name, attribute in (attrs or {}).items():
        if not isinstance(attribute, _Attribute):
            raise TypeError(f"{op_type}: attribute '{name}' must be made by ge.attr, as in ge.attr.Int(1)")
        getattr(graph, f"set_{attribute.kind}")(node, name, attribute.value)

    tensors = (Tensor((node, index)) for index in itertools.count())
    results = tuple(
        next(tensors) if count is None else list(itertools.islice(tensors, count)) for _, count in ports
    )
    return results[0] if len(results) == 1 else results


def _by_definition(
    op_type: str, arguments: Sequence[Any]
) -> tuple[dict[str, Input], list[str], dict[str, _Attribute]]:
    kinds = {
        "List[bool]": "bools",
        "List[int]": "ints",
        "List[float]": "floats",
        "List[List[int]]": "int_lists",
    }
    input_ports, output_ports = native.port_names(op_type)
    attributes = {}
    parameters = getattr(ops, op_type).default._schema.arguments
    for parameter, value in list(zip(parameters, arguments, strict=False))[len(input_ports) :]:
        if value is not None:
            kind = str(
                parameter.type.getElementType() if parameter.type.kind() == "OptionalType" else parameter.type
            )
            attributes[parameter.name] = _Attribute(kinds.get(kind, kind), value)
    return dict(zip(input_ports, arguments, strict=False)), output_ports, attributes


def Const(value: Any, dtype: DataType | None = None, node_name: str | None = None) -> Tensor:
    torch_dtype = next((key for key in _DATA_TYPES if _data_type(key) == dtype), None)
    tensor = custom_op("Const", outputs=["y"], node_name=node_name)
    _graph.get().set_constant(tensor.value, torch.as_tensor(value, dtype=torch_dtype))
    return tensor


def Cast(x: Tensor, *, dst_type: DataType, node_name: str | None = None) -> Tensor:
    return custom_op(
        "Cast", inputs={"x": x}, outputs=["y"], attrs={"dst_type": attr.Int(dst_type)}, node_name=node_name
    )
