from dataclasses import dataclass

import torch
from torch.types import Device

from .._library import native


def index_of(device: Device) -> int:
    if isinstance(device, str):
        device = torch.device(device)
    if isinstance(device, torch.device):
        if device.type != "npu":
            raise ValueError(f"expected an npu device, and got {device}")
        device = device.index
    return current_device() if device is None else device


def is_available() -> bool:
    return True


def init() -> None:
    set_device(current_device())


def is_initialized() -> bool:
    return native.is_in_use() and not _is_in_bad_fork()


def _is_in_bad_fork() -> bool:
    return native.is_forked_child()


def device_count() -> int:
    return native.device_count()


def current_device() -> int:
    return torch.accelerator.current_device_index()


def set_device(device: Device) -> None:
    native.set_device(index_of(device))


class device(torch.accelerator.device_index):
    """Makes a device current inside a `with` block."""

    def __init__(self, device: Device) -> None:
        super().__init__(index_of(device))


def synchronize(device: Device = None) -> None:
    """Waits for all of the device's streams. Raises RuntimeError with the report if a kernel had an error."""
    torch.accelerator.synchronize(index_of(device))


@dataclass(frozen=True)
class DeviceProperties:
    name: str
    total_memory: int
    L2_cache_size: int
    cube_core_num: int
    vector_core_num: int


def get_device_name(device: Device = None) -> str:
    return native.chip_name()


def get_device_properties(device: Device = None) -> DeviceProperties:
    return DeviceProperties(get_device_name(device), **native.chip_properties())


def set_compile_mode(jit_compile: bool = False) -> None:
    """Has no effect: Belay always compiles a package's kernels on first use."""
