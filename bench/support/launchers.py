"""Compiles a benchmark's kernels as a user would, and calls their launchers on PyTorch's tensors."""

import ctypes
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import torch


def load_kernels(source: Path, arch: int) -> ctypes.CDLL:
    """Also gives PyTorch as many threads as the kernels have."""
    torch.set_num_threads(int(os.environ.get("BELAY_THREADS") or len(os.sched_getaffinity(0))))
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder) / "kernels.so"
        options = [f"--npu-arch=dav-{arch}", f"-I{Path(__file__).parent}", "-shared", "-fPIC"]
        subprocess.run(["bisheng", *options, str(source), "-o", str(library)], check=True)
        kernels = ctypes.CDLL(str(library))
    kernels.aclrtSetDevice(0)
    return kernels


def call(function: Callable[..., int], result: torch.Tensor, *arguments: torch.Tensor | int) -> torch.Tensor:
    status = function(
        *(ctypes.c_void_p(a.data_ptr()) if isinstance(a, torch.Tensor) else a for a in (result, *arguments))
    )
    if status != 0:
        raise RuntimeError(f"the launch failed with status {status}")
    return result


def in_nibbles(codes: torch.Tensor) -> torch.Tensor:
    """Packs codes of four bits, two to a byte."""
    codes = codes.view(torch.uint8) & 0xF
    return codes[..., ::2] | codes[..., 1::2] << 4
