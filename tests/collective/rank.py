"""One rank of a test job, through the C API: `rank.py SCENARIO`, with RANK_TABLE_FILE and RANK_ID set."""

import ctypes as c
import os
import signal
import subprocess
import sys
from functools import reduce

import ml_dtypes
import numpy as np

lib = c.CDLL(os.path.join(os.environ["ASCEND_HOME_PATH"], "lib64/libhccl.so"))
lib.aclGetRecentErrMsg.restype = c.c_char_p
TYPES = ["i1", "i2", "i4", "f2", "f4", "i8", "u8", "u1", "u2", "u4", "f8", ml_dtypes.bfloat16]
INT32, FLOAT32 = 2, 4
REDUCTIONS = [np.add, np.multiply, np.maximum, np.minimum]


def call(name, *args):
    def argument(value):
        if isinstance(value, np.ndarray):
            return c.c_void_p(value.ctypes.data)
        return c.c_uint64(value) if isinstance(value, int | np.integer) else value

    if getattr(lib, name)(*map(argument, args)) != 0:
        raise RuntimeError(lib.aclGetRecentErrMsg().decode())


def on_device(array):
    pointer = c.c_void_p()
    call("aclrtMalloc", c.byref(pointer), max(array.nbytes, 1), 0)
    view = np.frombuffer((c.c_byte * array.nbytes).from_address(pointer.value), array.dtype)
    view[:] = array
    return view


def run(name, *args, group=None):
    call(name, *args, group or comm, None)
    call("aclrtSynchronizeStream", None)


def inputs(count, code=INT32):
    """Every rank's input: each rank can work out what all should get."""
    random = np.random.default_rng([count, code])
    return [random.uniform(0, 9, count).astype(TYPES[code]) for _ in range(size)]


def check(actual, expected):
    assert actual.tobytes() == expected.tobytes(), f"rank {rank}: {actual} is not {expected}"


def reductions():
    for count, codes in [(0, [4]), (7, range(len(TYPES))), (3000, [4]), (70_001, [3, 4])]:
        for code in codes:
            for op, function in enumerate(REDUCTIONS):
                with np.errstate(over="ignore"):
                    expected = reduce(function, inputs(count, code))
                own = on_device(inputs(count, code)[rank])
                out = np.zeros_like(own)
                run("HcclReduce", own, out, count, code, op, size - 1)
                check(out, expected if rank == size - 1 else np.zeros_like(own))
                run("HcclAllReduce", own, out, count, code, op)
                check(out, expected)
                # In place on one rank only, then on all.
                for result in (own if rank == 0 else np.zeros_like(own), own):
                    own[:] = inputs(count, code)[rank]
                    run("HcclAllReduce", own, result, count, code, op)
                    check(result, expected)
    if size == 2:
        past_the_cache = inputs((4 << 20) + 3)
        out = on_device(np.zeros_like(past_the_cache[0]))
        run("HcclAllReduce", on_device(past_the_cache[rank]), out, out.size, INT32, 0)
        check(out, sum(past_the_cache))


def even_parts():
    for count, place in [(0, np.copy), (5, on_device), (9000, np.copy), (9000, on_device)]:
        everyone = inputs(count * size)
        own, mine = place(everyone[rank]), slice(rank * count, (rank + 1) * count)
        one, many = place(np.zeros(count, "i4")), place(np.zeros(count * size, "i4"))
        run("HcclScatter", own, one, count, INT32, 0)
        check(one, everyone[0][mine])
        run("HcclAllGather", own, many, count, INT32)
        check(many, np.concatenate([each[:count] for each in everyone]))
        run("HcclAlltoAll", own, count, INT32, many, count, INT32)
        check(many, np.concatenate([each[mine] for each in everyone]))
        run("HcclReduceScatter", own, own, count, INT32, 0)
        check(own[:count], sum(everyone)[mine])
        own = place(everyone[rank])
        run("HcclBroadcast", own, own.size, INT32, size // 2)
        check(own, everyone[size // 2])


def uneven_parts():
    matrix = np.random.default_rng(0).choice([0, 1, 3, 500], (size, size)).astype("u8")
    starts = np.cumsum(matrix, axis=1) - matrix
    everyone = inputs(500 * size)
    own = on_device(everyone[rank])
    column = matrix[:, rank].copy()
    expected = np.concatenate([everyone[i][starts[i, rank] :][: column[i]] for i in range(size)])
    out = np.zeros_like(expected)
    run("HcclAlltoAllVC", own, matrix, INT32, out, INT32)
    check(out, expected)
    out = np.zeros_like(expected)
    run(
        "HcclAlltoAllV",
        own,
        matrix[rank],
        starts[rank],
        INT32,
        out,
        column,
        np.cumsum(column) - column,
        INT32,
    )
    check(out, expected)
    counts, places = matrix[0], starts[0]
    out = np.zeros(counts.sum(), "i4")
    run("HcclAllGatherV", own, counts[rank], out, counts, places, INT32)
    check(out, np.concatenate([everyone[i][: counts[i]] for i in range(size)]))
    out = np.zeros(counts[rank], "i4")
    run("HcclReduceScatterV", own, counts, places, out, counts[rank], INT32, 0)
    check(out, sum(everyone)[places[rank] :][: counts[rank]])


class Item(c.Structure):
    _fields_ = [
        ("kind", c.c_int),
        ("buf", c.c_void_p),
        ("count", c.c_uint64),
        ("type", c.c_int),
        ("peer", c.c_uint32),
    ]


def transfers():
    everyone = inputs(20_000)
    own, out = on_device(everyone[rank]), np.zeros(20_000, "i4")
    # More at once than a ring holds.
    items = [
        Item(kind, buffer[start:].ctypes.data, 200, INT32, (rank + step) % size)
        for kind, buffer, step in [(0, own, 1), (1, out, -1)]
        for start in range(0, 20_000, 200)
    ]
    run("HcclBatchSendRecv", (Item * len(items))(*items), len(items))
    check(out, everyone[rank - 1])
    if rank < 2:
        run("HcclRecv" if rank else "HcclSend", own, own.size, INT32, 1 - rank)
        check(own, everyone[0])


def subgroups():
    members = np.arange(rank % 2, size, 2, dtype="u4")[::-1].copy()
    group = c.c_void_p()
    call(
        "HcclCreateSubCommConfig",
        c.byref(comm),
        len(members),
        members,
        1,
        list(members).index(rank),
        None,
        c.byref(group),
    )
    out = np.zeros(len(members), "i4")
    run("HcclAllGather", np.array([rank], "i4"), out, 1, INT32, group=group)
    check(out, members.astype("i4"))


def everything():
    reductions()
    even_parts()
    uneven_parts()
    subgroups()
    if size > 1:
        transfers()
    run("HcclBarrier")


def large():
    """Results that outgrow the cache take other paths, which depend on whose memory peers can map."""
    count = (32 << 20) // 4 // size**2 + 3
    part = np.arange(count, dtype="i4")
    expected = np.concatenate([part + each for each in range(size)])
    for place in [on_device, np.copy if rank else on_device]:
        out = place(np.zeros_like(expected))
        run("HcclAllGather", part + rank, out, count, INT32)
        check(out, expected)
        run("HcclAlltoAll", place(expected), count, INT32, out, count, INT32)
        check(out, np.tile(part + rank, size))
        run("HcclAllGather", out[rank * count :], out, count, INT32)
        check(out, expected)


def disagreements():
    data = on_device(np.zeros(4000, "f4"))
    for name, *args in [
        ("HcclAllReduce", data, data, 1000 + rank, FLOAT32, 0),
        ("HcclAllReduce", data, data, 8, INT32 if rank else FLOAT32, 0),
        ("HcclBroadcast", data, 8, FLOAT32, rank),
        ("HcclBarrier",) if rank else ("HcclAllGather", data, data, 8, FLOAT32),
    ]:
        try:
            run(name, *args)
        except RuntimeError as error:
            print(error)
    run("HcclBarrier")


def killed():
    if rank == 1:
        os.kill(os.getpid(), signal.SIGKILL)
    run("HcclBarrier")


def late():
    if rank == 1:
        sys.stdin.read()  # Closed once rank 0 has ended.
    run("HcclBarrier")


def read_as_another_user():
    """Prints what the user nobody is told on opening each of this rank's shared files."""
    with os.scandir(f"/proc/{os.getpid()}/fd") as entries:
        files = [entry.path for entry in entries if "/memfd:" in os.readlink(entry.path)]
    subprocess.run(["head", "-c1", *files], user=65534, env={"LC_ALL": "C"})


def traces():
    """Prints the files and sockets that the job has open."""
    data = np.zeros(100_000, "f4")
    run("HcclAllReduce", data, data, data.size, FLOAT32, 0)
    with os.scandir("/proc/self/fd") as entries:
        print(*(os.readlink(entry.path) for entry in entries if int(entry.name) > 2))


rank, comm, count = int(os.environ["RANK_ID"]), c.c_void_p(), c.c_uint32()
call("aclrtSetDevice", 0)
call("HcclCommInitClusterInfo", os.environb[b"RANK_TABLE_FILE"], rank, c.byref(comm))
call("HcclGetRankSize", comm, c.byref(count))
size = count.value
globals()[sys.argv[1]]()
call("HcclCommDestroy", comm)
