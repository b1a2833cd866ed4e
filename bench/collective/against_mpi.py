"""The HCCL C API beside Open MPI, out of place, on two ranks of one host. Run by mpirun.

The collectives that only move data are also timed beside each rank's copying as many bytes by itself.
"""

import ctypes as c
from functools import partial

import numpy as np
from compare import compare
from mpi4py import MPI

FLOAT32, SUM = 4, 0
world = MPI.COMM_WORLD
lib = c.CDLL("libhccl.so")


def call(name: str, *args: object) -> None:
    if getattr(lib, name)(*args) != 0:
        raise RuntimeError(name)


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
            ours = partial(hccl, f"Hccl{name}", *arguments)
            show = partial(compare, belay=ours, runs=128 // mebibytes, shown=world.rank == 0)
            show(f"{name}, {mebibytes} MiB", baseline)
            if name in ("AllGather", "AlltoAll"):
                show(
                    f"{name}, {mebibytes} MiB, beside a bare copy",
                    partial(c.memmove, y.ctypes.data, x.ctypes.data, y.nbytes),
                )
    call("HcclCommDestroy", comm)


if __name__ == "__main__":
    main()
