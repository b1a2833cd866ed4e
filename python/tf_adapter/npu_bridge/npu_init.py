"""What programs for TensorFlow 1 import with a star."""

import tensorflow as tf
from tensorflow.core.protobuf.rewriter_config_pb2 import RewriterConfig

from .estimator import npu_ops
from .hccl import hccl_ops

__all__ = ["RewriterConfig", "hccl_ops", "npu_config_proto", "npu_ops"]


def npu_config_proto(config_proto: tf.compat.v1.ConfigProto | None = None) -> tf.compat.v1.ConfigProto:
    """The configuration of a session that uses the device."""
    config = config_proto or tf.compat.v1.ConfigProto()
    optimizers = config.graph_options.rewrite_options.custom_optimizers
    if all(optimizer.name != "NpuOptimizer" for optimizer in optimizers):
        optimizers.add().name = "NpuOptimizer"
    return config
