"""The "hccl" back end of torch.distributed, over the HCCL C API.

Collectives are queued on the current stream, so their work is complete as far as that stream is concerned.
"""

import ctypes as c
import os
import socket
from collections.abc import Sequence
from datetime import timedelta
from itertools import accumulate
from pathlib import Path
from typing import Any

import torch
import torch.distributed as dist
from torch import Tensor
from torch._C._distributed_c10d import _create_work_from_future

from . import npu

Tensors = Sequence[Tensor]

_hccl = c.CDLL(str(Path(__file__).parent / "lib/libtorch_npu.so"))
_hccl.aclGetRecentErrMsg.restype = c.c_char_p

_ROOT_INFO_BYTES = 4108
_TYPE_NAMES = "int8 int16 int32 float16 float32 int64 uint64 uint8 uint16 uint32 float64 bfloat16"
_TYPES = {getattr(torch, name): code for code, name in enumerate(_TYPE_NAMES.split())}
_BYTES = _TYPES[torch.uint8]
_SUM, _PRODUCT, _MAX, _MIN = range(4)
_Op = dist.ReduceOp.RedOpType
_REDUCTIONS = {_Op.SUM: _SUM, _Op.AVG: _SUM, _Op.PRODUCT: _PRODUCT, _Op.MAX: _MAX, _Op.MIN: _MIN}


def _call(name: str, *arguments: Any) -> None:
    def argument(value: Any) -> Any:
        if isinstance(value, Tensor):
            if not value.is_contiguous():
                raise ValueError(f"{name} needs contiguous tensors")
            return c.c_void_p(value.data_ptr())
        if isinstance(value, list):
            return (c.c_uint64 * len(value))(*value)
        return c.c_uint64(value) if isinstance(value, int) else value

    if getattr(_hccl, name)(*map(argument, arguments)) != 0:
        raise dist.DistBackendError(_hccl.aclGetRecentErrMsg().decode())


def _elements(tensor: Tensor) -> tuple[int, int]:
    """Count and type. What HCCL has no type for moves as bytes."""
    return (tensor.numel(), _TYPES[tensor.dtype]) if tensor.dtype in _TYPES else (tensor.nbytes, _BYTES)


def _reduction(tensor: Tensor, options: Any) -> tuple[int, int, int]:
    """Count, type and operation."""
    op = options.reduceOp.op if options else _Op.SUM
    if op not in _REDUCTIONS or (tensor.dtype not in _TYPES and tensor.dtype != torch.bool):
        raise ValueError(f"hccl cannot reduce {tensor.dtype} with {op.name}")
    if tensor.dtype == torch.bool:
        return *_elements(tensor), _MAX if _REDUCTIONS[op] in (_SUM, _MAX) else _MIN
    return *_elements(tensor), _REDUCTIONS[op]


def _done(result: Any) -> dist.Work:
    future: torch.futures.Future[Any] = torch.futures.Future()
    future.set_result(result)
    return _create_work_from_future(future)


def _joined(tensors: Tensors) -> Tensor:
    return torch.cat([tensor.reshape(-1) for tensor in tensors])


def _spread(flat: Tensor, tensors: Tensors) -> None:
    for tensor, part in zip(tensors, flat.split([tensor.numel() for tensor in tensors]), strict=True):
        tensor.copy_(part.view(tensor.shape))


class _Transfer(dist.Work):
    """A send or receive, on a stream of its own: two ranks may each send first."""

    def __init__(self, stream: npu.Stream, tensor: Tensor) -> None:
        super().__init__()
        self.stream, self.tensor = stream, tensor

    def is_completed(self) -> bool:
        return self.stream.query()

    def wait(self, timeout: timedelta | None = None) -> bool:
        self.stream.synchronize()
        return True


class ProcessGroupHCCL(dist.ProcessGroup):
    def __init__(self, store: dist.Store, rank: int, size: int, timeout: timedelta | None = None) -> None:
        super().__init__(rank, size)
        self._comm = c.c_void_p()
        self._streams: dict[tuple[str, int], npu.Stream] = {}
        host = Path("/proc/sys/kernel/random/boot_id").read_text() + os.readlink("/proc/self/ns/net")
        store.set(f"hccl host {rank}", host)
        if rank == 0:
            if any(store.get(f"hccl host {peer}") != host.encode() for peer in range(size)):
                os.environ.setdefault("HCCL_IF_IP", os.environ.get("MASTER_ADDR", socket.gethostname()))
            info = c.create_string_buffer(_ROOT_INFO_BYTES)
            _call("HcclGetRootInfo", info)
            store.set("hccl root", info.raw)
        _call("HcclCommInitRootInfo", size, store.get("hccl root"), rank, c.byref(self._comm))

    def getBackendName(self) -> str:
        return "hccl"

    def shutdown(self) -> None:
        if self._comm:
            npu.synchronize()
            _call("HcclCommDestroy", self._comm)
            self._comm = c.c_void_p()

    def _run(self, name: str, *arguments: Any) -> None:
        stream = npu.current_stream()
        _call(name, *arguments, self._comm, stream.npu_stream)
        # The object collectives pass CPU tensors, which no stream orders.
        if any(isinstance(each, Tensor) and each.is_cpu for each in arguments):
            stream.synchronize()

    def _averaged(self, tensors: Tensors, options: Any) -> dist.Work:
        if options and options.reduceOp.op == _Op.AVG:
            for tensor in tensors:
                tensor.div_(self.size())
        return _done(list(tensors))

    def barrier(self, opts: Any = None) -> dist.Work:
        self._run("HcclBarrier")
        npu.synchronize()
        return _done([])

    def allreduce(self, tensors: Tensors, opts: Any = None) -> dist.Work:
        for tensor in tensors:
            self._run("HcclAllReduce", tensor, tensor, *_reduction(tensor, opts))
        return self._averaged(tensors, opts)

    allreduce_coalesced = allreduce

    def reduce(self, tensors: Tensors, opts: Any) -> dist.Work:
        self._run("HcclReduce", tensors[0], tensors[0], *_reduction(tensors[0], opts), opts.rootRank)
        return self._averaged(tensors, opts if opts.rootRank == self.rank() else None)

    def broadcast(self, tensors: Tensors, opts: Any) -> dist.Work:
        self._run("HcclBroadcast", tensors[0], *_elements(tensors[0]), opts.rootRank)
        return _done(list(tensors))

    def _check_whole(self, whole: Tensor, part: Tensor) -> None:
        if whole.dtype != part.dtype or whole.numel() != part.numel() * self.size():
            raise ValueError(
                f"{whole.numel()} {whole.dtype} are not {self.size()} parts of {part.numel()} {part.dtype}"
            )

    def all_gather_single(self, output: Tensor, input: Tensor, opts: Any = None) -> dist.Work:
        self._check_whole(output, input)
        self._run("HcclAllGather", input, output, *_elements(input))
        return _done([output])

    def reduce_scatter_single(self, output: Tensor, input: Tensor, opts: Any = None) -> dist.Work:
        self._check_whole(input, output)
        self._run("HcclReduceScatter", input, output, *_reduction(output, opts))
        return self._averaged([output], opts)

    _allgather_base = all_gather_single
    _reduce_scatter_base = reduce_scatter_single

    def reduce_scatter(self, outputs: Tensors, inputs: Sequence[Tensors], opts: Any = None) -> dist.Work:
        return self.reduce_scatter_single(outputs[0], _joined(inputs[0]), opts)

    def _trade(
        self,
        output: Tensor,
        received: list[int],
        input: Tensor,
        sent: list[int],
        starts: list[int] | None = None,
    ) -> None:
        """Sizes and starts are in bytes. By default the parts follow each other."""
        starts = starts or [0, *accumulate(sent)]
        self._run(
            "HcclAlltoAllV", input, sent, starts, _BYTES, output, received, [0, *accumulate(received)], _BYTES
        )

    def _trade_into(
        self,
        outputs: Tensors,
        received: list[int],
        input: Tensor,
        sent: list[int],
        starts: list[int] | None = None,
    ) -> dist.Work:
        flat = input.new_empty(sum(tensor.numel() for tensor in outputs))
        self._trade(flat, received, input, sent, starts)
        _spread(flat, outputs)
        return _done(list(outputs))

    def _only(self, rank: int, size: int) -> list[int]:
        return [size if peer == rank else 0 for peer in range(self.size())]

    def allgather(self, outputs: Sequence[Tensors], inputs: Tensors, opts: Any = None) -> dist.Work:
        sizes = [tensor.nbytes for tensor in outputs[0]]
        return self._trade_into(
            outputs[0], sizes, inputs[0].contiguous(), [inputs[0].nbytes] * self.size(), [0] * self.size()
        )

    def gather(self, outputs: Sequence[Tensors], inputs: Tensors, opts: Any) -> dist.Work:
        parts = outputs[0] if opts.rootRank == self.rank() else []
        sizes = [tensor.nbytes for tensor in parts] or [0] * self.size()
        return self._trade_into(
            parts, sizes, inputs[0].contiguous(), self._only(opts.rootRank, inputs[0].nbytes)
        )

    def scatter(self, outputs: Tensors, inputs: Sequence[Tensors], opts: Any) -> dist.Work:
        parts = inputs[0] if opts.rootRank == self.rank() else [outputs[0].new_empty(0)] * self.size()
        return self._trade_into(
            outputs,
            self._only(opts.rootRank, outputs[0].nbytes),
            _joined(parts),
            [tensor.nbytes for tensor in parts],
        )

    def alltoall(self, outputs: Tensors, inputs: Tensors, opts: Any = None) -> dist.Work:
        return self._trade_into(
            outputs,
            [tensor.nbytes for tensor in outputs],
            _joined(inputs),
            [tensor.nbytes for tensor in inputs],
        )

    def all_to_all_single(
        self, output: Tensor, input: Tensor, output_rows: list[int], input_rows: list[int], opts: Any = None
    ) -> dist.Work:
        def sizes(tensor: Tensor, rows: list[int]) -> list[int]:
            rows = rows or [len(tensor) // self.size()] * self.size()
            if sum(rows) != len(tensor) or len(rows) != self.size():
                raise ValueError(f"{len(tensor)} rows do not split into {rows} for {self.size()} ranks")
            return [count * tensor.nbytes // max(len(tensor), 1) for count in rows]

        self._trade(output, sizes(output, output_rows), input, sizes(input, input_rows))
        return _done([output])

    alltoall_base = all_to_all_single

    def _transfer(self, name: str, tensor: Tensor, peer: int) -> dist.Work:
        if (name, peer) not in self._streams:
            self._streams[name, peer] = npu.Stream()
        stream = self._streams[name, peer]
        stream.wait_stream(npu.current_stream())
        _call(name, tensor, *_elements(tensor), peer, self._comm, stream.npu_stream)
        return _Transfer(stream, tensor)

    def send(self, tensors: Tensors, peer: int, tag: int = 0) -> dist.Work:
        return self._transfer("HcclSend", tensors[0], peer)

    def recv(self, tensors: Tensors, peer: int, tag: int = 0) -> dist.Work:
        return self._transfer("HcclRecv", tensors[0], peer)


def register() -> None:
    dist.Backend.register_backend("hccl", ProcessGroupHCCL, devices=["npu"])
