"""The HCCL C API beside Open MPI, out of place, on two ranks of one host. Run by mpirun."""

import ctypes as c
import sys
import time
from collections.abc import Callable
from functools import partial
from statistics import median

import numpy as np
from mpi4py import MPI

FLOAT32, SUM, TURNS = 4, 0, 9
world = MPI.COMM_WORLD
lib = c.CDLL(sys.argv[1])


def call(name: str, *args: object) -> None:
    if getattr(lib, name)(*args) != 0:
        raise RuntimeError(name)


def time_turn(work: Callable[[], object], runs: int) -> float:
    """Ranks must make the same number of calls, so a turn is counted and not timed out."""
    work()
    world.Barrier()
    start = time.perf_counter()
    for _ in range(runs):
        work()
    return (time.perf_counter() - start) / runs


def on_device(count: int) -> c.c_void_p:
    pointer, size = c.c_void_p(), c.c_size_t(4 * count)
    call("aclrtMalloc", c.byref(pointer), size, 0)
    call("aclrtMemset", pointer, size, 1, size)
    return pointer


def main() -> None:
    info, comm = c.create_string_buffer(4108), c.c_void_p()
    call("aclrtSetDevice", 0)
    call("HcclGetRootInfo", info)
    call("HcclCommInitRootInfo", world.size, world.bcast(info.raw), world.rank, c.byref(comm))

    def hccl(name: str, *args: object) -> None:
        call(name, *args, comm, None)
        call("aclrtSynchronizeStream", None)

    for mebibytes in [1, 4, 16, 64]:
        count = mebibytes << 18
        whole, part = c.c_uint64(count), c.c_uint64(count // world.size)
        x, y = np.ones(count, "f4"), np.ones(count, "f4")
        a, b = on_device(count), on_device(count)
        cases = {
            "AllReduce": (partial(world.Allreduce, x, y), (a, b, whole, FLOAT32, SUM)),
            "AllGather": (partial(world.Allgather, x[: part.value], y), (a, b, part, FLOAT32)),
            "ReduceScatter": (
                partial(world.Reduce_scatter_block, x, y[: part.value]),
                (a, b, part, FLOAT32, SUM),
            ),
            "AlltoAll": (partial(world.Alltoall, x, y), (a, part, FLOAT32, b, part, FLOAT32)),
        }
        for name, (baseline, arguments) in cases.items():
            sides = [baseline, partial(hccl, f"Hccl{name}", *arguments)]
            turns = [[time_turn(side, 128 // mebibytes) for side in sides] for _ in range(TURNS)]
            theirs, ours = (median(side) for side in zip(*turns, strict=True))
            if world.rank == 0:
                print(
                    f"| {name}, {mebibytes} MiB | {theirs * 1e6:.1f} µs | {ours * 1e6:.1f} µs | {theirs / ours:.2f}x |"
                )
    call("HcclCommDestroy", comm)


if __name__ == "__main__":
    main()
