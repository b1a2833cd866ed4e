"""One rank of a job that tries every operation against NumPy."""

import time
from functools import reduce

import numpy as np
import pytest
import tensorflow as tf
from hccl.manage import api
from npu_bridge.estimator.npu_plugin import get_var_addr_and_size
from npu_bridge.hccl import hccl_ops as ops
from numpy.testing import assert_array_equal as check
from tensorflow.python.eager import context

rank, size = api.get_rank_id(), api.get_rank_size()
after, before = (rank + 1) % size, (rank - 1) % size


def inputs(*shape, dtype=np.float32):
    return np.random.default_rng(shape).integers(1, 4, (size, *shape)).astype(dtype)


def barrier():
    ops.allreduce(0, "sum")


def even_parts(run):
    for everyone in [inputs(2 * size, 3), inputs(0, 3, dtype=np.int32), inputs(size, 9000, dtype=np.float16)]:
        own, total = tf.constant(everyone[rank]), everyone.sum(0)
        for name, function in {
            "sum": np.add,
            "prod": np.multiply,
            "max": np.maximum,
            "min": np.minimum,
        }.items():
            check(
                run(ops.allreduce)(own, name),
                reduce(function, everyone),
            )
        check(run(ops.allgather)(own, size), np.concatenate(everyone))
        check(run(ops.reduce_scatter)(own, "sum", size), np.split(total, size)[rank])
        check(run(ops.reduce)(own, "sum", 0), total if rank == 0 else own)
        values, number = run(ops.broadcast)([own, tf.constant(rank, tf.int64)], size - 1)
        check(values, everyone[-1])
        check(number, size - 1)


def uneven_parts(run):
    matrix = np.random.default_rng(1).choice([0, 1, 200], (size, size))
    starts, everyone = np.cumsum(matrix, 1) - matrix, inputs(200 * size)
    counts = matrix[:, rank]
    places = np.cumsum(counts) - counts
    expected = np.concatenate([everyone[i, starts[i, rank] :][: counts[i]] for i in range(size)])
    check(run(ops.all_to_all_v)(everyone[rank], matrix[rank], starts[rank], counts, places), expected)
    check(run(ops.all_to_all_v_c)(everyone[rank], matrix, rank), expected)
    rows = np.array([everyone[rank].ctypes.data + 4 * starts[rank], 4 * matrix[rank]], np.uint64).T
    received, gathered = run(ops.gather_all_to_all_v)(
        rows, np.ones(size, int), counts, places, tf.float32, -1
    )
    check(received, expected)
    check(gathered, everyone[rank, : matrix[rank].sum()])


def transfers(run):
    everyone = inputs(700, dtype=np.uint8)
    for sends in [rank == 0, rank != 0]:
        if sends:
            run(ops.send)(everyone[rank], 7, after)
        else:
            check(run(ops.receive)([700], tf.uint8, 7, before), everyone[before])


def one_sided(run):
    everyone = inputs(4, 300)
    variable, cache = tf.Variable(everyone[rank]), tf.Variable(tf.zeros(600))
    address = int(ops.allgather([np.int64(get_var_addr_and_size(variable)[0])], size)[after])
    table, offsets = (
        np.array([[after, address + 1200 * row, 1200] for row in [2, 0]], np.uint64),
        np.array([300, 0], np.uint64),
    )
    check(run(ops.remote_read)(table, tf.float32), everyone[after, [2, 0]])
    check(run(ops.remote_ref_read)(table, cache, offsets), everyone[after, [0, 2]].ravel())
    snapshot = variable.read_value()
    barrier()
    run(ops.remote_write)(table[:1], tf.fill([300], 8.0), tf.float32)
    run(ops.remote_scatter_write)(table[1:], tf.range(600.0), offsets[:1])
    with pytest.raises(tf.errors.InvalidArgumentError, match="has not registered"):
        ops.remote_read(np.array([[after, address + 4, 4800]], np.uint64), tf.float32)
    barrier()
    check(variable, [np.arange(300, 600), everyone[rank, 1], np.full(300, 8), everyone[rank, 3]])
    check(snapshot, everyone[rank])


def gradients():
    x = tf.ones([size])
    for operation, expected in [
        (lambda: ops.allreduce(x, "sum"), [size * (size + 1) / 2] * size),
        (lambda: ops.allgather(x, size), [size * (size + 1) / 2] * size),
        (lambda: ops.reduce_scatter(x, "sum", size), np.arange(size) + 1),
        (lambda: ops.all_to_all_v_c(x, np.ones((size, size), int), rank), np.arange(size) + 1),
    ]:
        with tf.GradientTape() as tape:
            tape.watch(x)
            loss = operation() * (rank + 1)
        check(tape.gradient(loss, x), expected)


def fusion():
    @tf.function
    def step(x):
        first = [ops.allreduce(x[:count], "sum", 2, 5) for count in range(4)]
        return first, ops.allreduce(first[3], "sum", 2, 5)

    context.enable_graph_collection()
    first, second = step(tf.ones(3))
    graphs = context.export_run_metadata().function_graphs
    context.disable_graph_collection()
    kinds = [node.op for graph in graphs for node in graph.post_optimization_graph.node]
    assert (kinds.count("BelayFusedAllReduce"), kinds.count("HcomAllReduce")) == (1, 1)
    for count, result in enumerate(first):
        check(result, [size] * count)
    check(second, [size * size] * 3)


def any_order():
    """A session runs whichever operation is ready first, and here that differs from rank to rank."""
    with tf.Graph().as_default():
        gates = [
            tf.compat.v1.py_func(lambda slow=rank % 2 == i: time.sleep(0.2 * slow) or 1, [], tf.int64)
            for i in range(2)
        ]
        results = [ops.allreduce(gate * (i + 1), "sum") for i, gate in enumerate(gates)]
        config = tf.compat.v1.ConfigProto(inter_op_parallelism_threads=2, use_per_session_threads=True)
        check(tf.compat.v1.Session(config=config).run(results), [size, 2 * size])


def groups():
    members = list(range(rank % 2, size, 2))
    api.create_group("half", len(members), members)
    assert api.get_world_rank_from_group_rank("half", api.get_rank_id("half")) == rank
    assert (api.get_local_rank_id(), api.get_local_rank_size("half")) == (rank, len(members))
    check(ops.allreduce(rank, "sum", group="half"), sum(members))
    api.destroy_group("half")
    with pytest.raises(tf.errors.InvalidArgumentError, match="no group named 'half'"):
        ops.allreduce(rank, "sum", group="half")


def errors():
    with pytest.raises(tf.errors.InvalidArgumentError, match="cannot share evenly"):
        ops.reduce_scatter(tf.ones(size + 1), "sum", size)
    with pytest.raises(tf.errors.InvalidArgumentError, match="is in AllGather"):
        ops.allgather([1], size) if rank == 0 else ops.allreduce([1], "sum")


def traced(operation):
    def body(*arguments):
        result = operation(*arguments)
        return None if isinstance(result, tf.Operation) else result

    return tf.function(body, autograph=False)


for mode in [lambda operation: operation, traced]:
    for scenario in [even_parts, uneven_parts, one_sided, *[transfers] * (size > 1)]:
        scenario(mode)
for scenario in [gradients, fusion, any_order, groups, *[errors] * (size > 1), barrier]:
    scenario()
