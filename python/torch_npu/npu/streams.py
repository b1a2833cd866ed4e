from contextlib import AbstractContextManager, nullcontext
from typing import Any, Self

import torch

from .devices import Device, index_of


class Stream(torch.Stream):
    def __new__(cls, device: Device = None, priority: int = 0, **identity: int) -> Self:
        if identity:
            return super().__new__(cls, **identity)
        return super().__new__(cls, torch.device("npu", index_of(device)), priority=priority)

    @property
    def npu_stream(self) -> int:
        """The aclrtStream."""
        return self.native_handle


class Event(torch.Event):
    # PyTorch's methods take no subclass for an argument, so this makes a plain event.
    def __new__(cls, enable_timing: bool = False, blocking: bool = False) -> torch.Event:
        return torch.Event("npu", enable_timing=enable_timing, blocking=blocking)


def _with_id(stream: torch.Stream, stream_id: int) -> Stream:
    return Stream(stream_id=stream_id, device_index=stream.device_index, device_type=stream.device_type)


def current_stream(device: Device = None) -> Stream:
    current = torch.accelerator.current_stream(index_of(device))
    return _with_id(current, current.stream_id)


def default_stream(device: Device = None) -> Stream:
    return _with_id(current_stream(device), 0)


def set_stream(stream: torch.Stream) -> None:
    torch.accelerator.set_stream(stream)


def stream(stream: torch.Stream | None) -> AbstractContextManager[Any]:
    """Makes a stream current inside a `with` block."""
    return nullcontext() if stream is None else stream
