"""Custom operators for TensorFlow 2."""

from npu_bridge import _library

from . import compat


class NpuDeviceHandle:
    def as_default(self) -> "NpuDeviceHandle":
        """From now on, the nodes that a plugin maps run on the device."""
        _library.call("belay_make_device_default")
        return self


def open() -> NpuDeviceHandle:
    return NpuDeviceHandle()
