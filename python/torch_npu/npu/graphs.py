"""Capturing a stream's work, to replay it on the same memory."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from .._library import native
from .devices import synchronize
from .streams import Stream


class NPUGraph:
    """Keeps what was allocated during its capture for as long as it lives, so a `pool` has no effect."""

    def __init__(self) -> None:
        self.reset()

    def capture_begin(self, pool: object = None, capture_error_mode: str = "global") -> None:
        self._capture.begin()

    def capture_end(self) -> None:
        self._capture.end()

    def replay(self) -> None:
        self._capture.replay()

    def reset(self) -> None:
        self._capture = torch.classes.belay.Capture()

    def pool(self) -> tuple[int, int]:
        return graph_pool_handle()


def graph_pool_handle() -> tuple[int, int]:
    return (0, 0)


def is_current_stream_capturing() -> bool:
    return native.is_capturing()


@contextmanager
def graph(
    npu_graph: NPUGraph,
    pool: object = None,
    stream: torch.Stream | None = None,
    auto_dispatch_capture: bool = False,
    capture_error_mode: str = "global",
) -> Iterator[None]:
    """Captures the work of a `with` block."""
    synchronize()
    with stream or Stream():
        npu_graph.capture_begin(pool, capture_error_mode)
        try:
            yield
        finally:
            npu_graph.capture_end()
