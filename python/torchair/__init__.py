"""A backend for torch.compile that runs models on Belay's graph engine."""

import torch_npu

from . import ge
from ._backend import get_npu_backend
from ._converters import register_fx_node_ge_converter
from .configs.compiler_config import CompilerConfig
from .core.utils import logger
