"""Loads the C++ side of the device. `native` holds the operators that it offers to this package."""

from pathlib import Path

import torch

from .version import __version__

if torch.__version__ != __version__:
    raise ImportError(
        f"this torch_npu was built for PyTorch {__version__}, and {torch.__version__} is installed. "
        "Build it again for this Python: see docs/pytorch.md"
    )

torch.ops.load_library(str(Path(__file__).parent / "lib/libtorch_npu.so"))
native = torch.ops.belay
