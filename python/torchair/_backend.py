"""Replaces each run of convertible FX nodes by a graph of the engine. The other nodes run eagerly."""

import itertools
import logging
import operator
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch._dynamo.backends.common import aot_autograd
from torch._functorch.aot_autograd import make_boxed_func
from torch._subclasses.fake_tensor import unset_fake_temporarily
from torch.fx import GraphModule, Node
from torch.utils._pytree import tree_leaves

from ._converters import converter_for
from ._segment import Segment
from .configs.compiler_config import CompilerConfig
from .core.utils import logger


def _is_convertible(node: Node) -> bool:
    if node.target is operator.getitem:
        return _is_convertible(node.all_input_nodes[0])
    # The engine's results are dense, and later views were traced for the strides that PyTorch expects.
    return converter_for(node) is not None and all(
        isinstance(result, torch.Tensor) and result.is_npu and result.is_contiguous()
        for result in tree_leaves(node.meta["val"])
    )


def _replace(module: GraphModule, nodes: list[Node], segment: Segment) -> None:
    graph = module.graph
    name = f"segment_{nodes[0].name}"
    module.add_module(name, segment)
    with graph.inserting_before(nodes[0]):
        call = graph.call_module(name, tuple(segment.inputs))
        for index, output in enumerate(segment.outputs):
            output.replace_all_uses_with(
                graph.call_function(operator.getitem, (call, index)), propagate_meta=True
            )
    for node in reversed(nodes):
        graph.erase_node(node)


def _lower(config: CompilerConfig, module: GraphModule, _example_inputs: list[Any]) -> Callable[..., Any]:
    for node in list(module.graph.nodes):
        # Keeps the picking of a node's results in its segment.
        if node.target is operator.getitem and _is_convertible(node):
            node.args[0].append(node)
    runs = [
        (converted, list(nodes))
        for converted, nodes in itertools.groupby(list(module.graph.nodes), _is_convertible)
    ]
    fallbacks: Counter[str] = Counter()
    for converted, nodes in runs:
        if converted:
            with unset_fake_temporarily():
                _replace(module, nodes, Segment(nodes, config.debug.graph_dump))
        else:
            fallbacks.update(
                str(node.target) for node in nodes if isinstance(node.target, torch._ops.OperatorBase)
            )
    level = logging.WARNING if config.debug.list_fallbacks else logging.DEBUG
    for target, count in sorted(fallbacks.items()):
        logger.log(level, "torchair: %s runs outside the graph (%d nodes)", target, count)
    module.recompile()
    return make_boxed_func(module.forward)


def get_npu_backend(
    *, compiler_config: CompilerConfig | None = None, custom_decompositions: dict[Any, Any] | None = None
) -> Callable[..., Any]:
    """The `backend` for torch.compile."""
    return aot_autograd(
        fw_compiler=partial(_lower, compiler_config or CompilerConfig()), decompositions=custom_decompositions
    )
