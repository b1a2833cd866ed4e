"""Calls the operator eagerly and from a compiled model. The argument is the library that CMake built."""

import sys

import torch
import torchair
from torchair import ge

torch.ops.load_library(sys.argv[1])


@torchair.register_fx_node_ge_converter(torch.ops.example.scaled_add.default)
def convert(x: ge.Tensor, y: ge.Tensor, alpha: float) -> ge.Tensor:
    return ge.custom_op(
        "ScaledAdd", inputs={"x": x, "y": y}, outputs=["z"], attrs={"alpha": ge.attr.Float(alpha)}
    )


def model(x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    return torch.ops.example.scaled_add(x.relu(), y, 0.5)


config = torchair.CompilerConfig()
config.debug.list_fallbacks = True
compiled = torch.compile(model, backend=torchair.get_npu_backend(compiler_config=config), dynamic=True)

for shape in [(8, 2048), (3, 7), (513, 1001), (0, 5)]:
    x, y = torch.randn(shape), torch.randn(shape[::-1]).T
    for run in (model, compiled):
        torch.testing.assert_close(run(x.npu(), y.npu()).cpu(), x.relu() + 0.5 * y)
    print(f"{shape}: eager and compiled match the CPU")
