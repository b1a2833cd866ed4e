"""200 small AllReduces in a tf.function on two ranks: fused beside not."""

from collections.abc import Callable

import tensorflow as tf
from compare import compare
from hccl.manage.api import get_rank_id
from npu_bridge.hccl import hccl_ops

values = [tf.Variable(tf.ones(256)) for _ in range(200)]


def step(fusion: int) -> Callable[[], object]:
    return tf.function(
        lambda: tf.concat([hccl_ops.allreduce(value, "sum", fusion, 0) for value in values], 0)
    )


compare("200 AllReduces of 1 KiB, fused against not", step(0), step(2), runs=5, shown=get_rank_id() == 0)
