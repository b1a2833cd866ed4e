"""A run of FX nodes as one graph of the engine."""

import itertools
from pathlib import Path
from typing import Any

import torch
from torch.fx import Node, map_arg
from torch.utils._pytree import tree_flatten, tree_leaves, tree_map, tree_unflatten

from . import ge
from ._converters import converter_for, wants_meta_outputs
from .configs.compiler_config import GraphDump

_numbers = itertools.count()


def _as_tensor(value: Any) -> torch.Tensor:
    return value if isinstance(value, torch.Tensor) else torch.tensor(value)


class Segment(torch.nn.Module):
    """Takes the values of `inputs` and returns those of `outputs`, which are nodes of the FX graph."""

    def __init__(self, nodes: list[Node], dump: GraphDump) -> None:
        super().__init__()
        inside = set(nodes)
        self.inputs = list(
            dict.fromkeys(source for node in nodes for source in node.all_input_nodes if source not in inside)
        )
        self.outputs = [node for node in nodes if not inside.issuperset(node.users)]
        self._graph = torch.classes.belay.Graph()
        name = f"graph_{next(_numbers)}"
        self._dump_to = Path(dump.path) / f"{name}.dot" if dump.type else None

        token = ge._graph.set(self._graph)
        try:
            values = {node: self._feed(node) for node in self.inputs}
            for node in nodes:
                values[node] = self._convert(node, values)
        finally:
            ge._graph.reset(token)
        results, self._structure = tree_flatten([values[node] for node in self.outputs])
        self._graph.compile(name, [result.value for result in results])

    def forward(self, *inputs: Any) -> list[Any]:
        results = self._graph.run([_as_tensor(value) for value in inputs])
        if self._dump_to:
            self._dump_to.parent.mkdir(parents=True, exist_ok=True)
            self._dump_to.write_text(self._graph.dot())
            self._dump_to = None
        return tree_unflatten(results, self._structure)

    def _feed(self, node: Node) -> ge.Tensor:
        data = ge.custom_op("Data", outputs=["y"], node_name=node.name)
        self._declare(data, node.meta["val"])
        return data

    def _convert(self, node: Node, values: dict[Node, Any]) -> Any:
        arguments, options = map_arg((node.args, node.kwargs), values.__getitem__)
        converter = converter_for(node)
        if converter is None:  # It picks one of several results.
            return node.target(*arguments)
        if wants_meta_outputs(converter):
            options = {**options, "meta_outputs": tree_map(ge.TensorSpec, node.meta["val"])}
        result = converter(*arguments, **options)
        tensors, metas = tree_leaves(result), tree_leaves(node.meta["val"])
        if len(tensors) != len(metas) or not all(isinstance(tensor, ge.Tensor) for tensor in tensors):
            raise TypeError(
                f"the converter of {node.target} must return {len(metas)} ge.Tensor, not {result}"
            )
        for tensor, meta in zip(tensors, metas, strict=True):
            self._declare(tensor, meta)
        return result

    def _declare(self, tensor: ge.Tensor, meta: Any) -> None:
        if tensor.spec is None and isinstance(meta, torch.Tensor):
            tensor.spec = ge.TensorSpec(meta)
            self._graph.declare(tensor.value, tensor.spec.dtype, tensor.spec.size)
