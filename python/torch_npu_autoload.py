"""What `import torch` calls to find the device."""

import importlib
import warnings


def load() -> None:
    # PyTorch itself must still import when the device cannot.
    try:
        importlib.import_module("torch_npu")
    except (ImportError, OSError) as error:
        warnings.warn(f"device 'npu' is unavailable: {error}", stacklevel=2)
