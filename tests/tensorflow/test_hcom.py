import os
import subprocess
import sys
from pathlib import Path

import pytest
import tensorflow as tf
from npu_bridge.hccl import hccl_ops as ops


@pytest.mark.parametrize("size", [1, 2, 3, 8])
def test_every_operation_matches_numpy(size):
    command = [
        "belay",
        "run",
        "-n",
        str(size),
        "--",
        sys.executable,
        Path(__file__).with_name("hcom_rank.py"),
    ]
    subprocess.run(
        command,
        check=True,
        timeout=900,
        env={**os.environ, "HCCL_EXEC_TIMEOUT": "300", "HCCL_CONNECT_TIMEOUT": "300"},
    )


def inferred(operation, shape):
    return (
        tf.function(operation, autograph=False).get_concrete_function(tf.TensorSpec(shape)).outputs[0].shape
    )


@pytest.mark.parametrize(
    ("shape", "gathered", "scattered"),
    [
        ([8, 3], [32, 3], [2, 3]),
        ([None, 3], [None, 3], [None, 3]),
        ([4, None], [16, None], [1, None]),
        (None, None, None),
    ],
)
def test_shapes_are_inferred_as_far_as_they_are_known(shape, gathered, scattered):
    assert inferred(lambda x: ops.allgather(x, 4), shape) == tf.TensorShape(gathered)
    assert inferred(lambda x: ops.reduce_scatter(x, "sum", 4), shape) == tf.TensorShape(scattered)
    assert inferred(lambda x: ops.allreduce(x, "sum"), shape) == tf.TensorShape(shape)
    assert inferred(lambda x: ops.broadcast([x], 0), shape) == tf.TensorShape(shape)
    assert inferred(lambda x: ops.all_to_all_v_c(x, [[1]], 0), shape) == [None]


@pytest.mark.parametrize(
    ("shape", "ranks", "message"), [([5], 4, "evenly divisible"), ([], 4, "rank 1"), ([4], 0, "rank_size")]
)
def test_impossible_shapes_are_refused(shape, ranks, message):
    with pytest.raises(ValueError, match=message):
        inferred(lambda x: ops.reduce_scatter(x, "sum", ranks), shape)
