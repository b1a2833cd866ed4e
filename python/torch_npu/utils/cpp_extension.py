from pathlib import Path
from typing import Any

import setuptools
from torch.utils.cpp_extension import CppExtension

import torch_npu

PYTORCH_NPU_INSTALL_PATH = str(Path(torch_npu.__file__).parent)


def NpuExtension(name: str, sources: list[str], *arguments: Any, **options: Any) -> setuptools.Extension:
    """A CppExtension that can also use torch_npu and the toolkit."""
    package = Path(PYTORCH_NPU_INSTALL_PATH)
    toolkit = package.parent.parent
    extension = CppExtension(name, sources, *arguments, **options)
    extension.include_dirs += [str(package / "include"), str(toolkit / "include")]
    extension.library_dirs += [str(toolkit / "lib64")]
    extension.libraries += ["torch_npu", "ascendcl"]
    return extension
