"""The collective operations and their gradients. Ranks are numbered within the group."""

from collections.abc import Sequence

import tensorflow as tf
from tensorflow import Tensor

from .._library import ops

WORLD = "hccl_world_group"


def allreduce(
    tensor: Tensor, reduction: str, fusion: int = 1, fusion_id: int = -1, group: str = WORLD
) -> Tensor:
    return ops.hcom_all_reduce(tensor, group=group, reduction=reduction, fusion=fusion, fusion_id=fusion_id)


def allgather(
    tensor: Tensor, rank_size: int, group: str = WORLD, fusion: int = 0, fusion_id: int = -1
) -> Tensor:
    return ops.hcom_all_gather(tensor, group=group, rank_size=rank_size, fusion=fusion, fusion_id=fusion_id)


def broadcast(
    tensor: Sequence[Tensor], root_rank: int, fusion: int = 2, fusion_id: int = 0, group: str = WORLD
) -> list[Tensor]:
    return ops.hcom_broadcast(tensor, group=group, root_rank=root_rank, fusion=fusion, fusion_id=fusion_id)


def reduce(
    tensor: Tensor, reduction: str, root_rank: int, fusion: int = 0, fusion_id: int = -1, group: str = WORLD
) -> Tensor:
    return ops.hcom_reduce(
        tensor, group=group, reduction=reduction, root_rank=root_rank, fusion=fusion, fusion_id=fusion_id
    )


def reduce_scatter(
    tensor: Tensor, reduction: str, rank_size: int, group: str = WORLD, fusion: int = 0, fusion_id: int = -1
) -> Tensor:
    return ops.hcom_reduce_scatter(
        tensor, group=group, reduction=reduction, rank_size=rank_size, fusion=fusion, fusion_id=fusion_id
    )


def send(tensor: Tensor, sr_tag: int, dest_rank: int, group: str = WORLD) -> tf.Operation:
    return ops.hcom_send(tensor, group=group, sr_tag=sr_tag, dest_rank=dest_rank)


def receive(
    shape: Sequence[int], data_type: tf.DType, sr_tag: int, src_rank: int, group: str = WORLD
) -> Tensor:
    return ops.hcom_receive(shape=shape, T=data_type, group=group, sr_tag=sr_tag, src_rank=src_rank)


def all_to_all_v(
    send_data: Tensor,
    send_counts: Tensor,
    send_displacements: Tensor,
    recv_counts: Tensor,
    recv_displacements: Tensor,
    group: str = WORLD,
) -> Tensor:
    return ops.hcom_all_to_all_v(
        send_data, send_counts, send_displacements, recv_counts, recv_displacements, group=group
    )


def all_to_all_v_c(
    send_data: Tensor,
    send_count_matrix: Tensor,
    rank: int,
    fusion: int = 0,
    fusion_id: int = -1,
    group: str = WORLD,
) -> Tensor:
    return ops.hcom_all_to_all_vc(
        send_data, send_count_matrix, group=group, rank=rank, fusion=fusion, fusion_id=fusion_id
    )


def gather_all_to_all_v(
    addrinfo: Tensor,
    addrinfo_count_per_rank: Tensor,
    recv_counts: Tensor,
    recv_displacements: Tensor,
    dtype: tf.DType,
    addr_length: int,
    group: str = WORLD,
) -> tuple[Tensor, Tensor]:
    return ops.hcom_gather_all_to_all_v(
        addrinfo,
        addrinfo_count_per_rank,
        recv_counts,
        recv_displacements,
        group=group,
        dtype=dtype,
        addr_length=addr_length,
    )


def remote_read(tensorRemote: Tensor, data_type: tf.DType) -> Tensor:
    return ops.hcom_remote_read(tensorRemote, dtype=data_type)


def remote_ref_read(tensorRemote: Tensor, cache: tf.Variable, offset: Tensor) -> tf.Variable:
    ops.hcom_remote_ref_read(tensorRemote, cache.handle, offset, dtype=cache.dtype)
    return cache


def remote_write(tensorRemote: Tensor, tensorLocal: Tensor, data_type: tf.DType) -> tf.Operation:
    return ops.hcom_remote_write(tensorRemote, tf.convert_to_tensor(tensorLocal, data_type))


def remote_scatter_write(tensorRemote: Tensor, tensorLocal: Tensor, offset: Tensor) -> tf.Operation:
    return ops.hcom_remote_scatter_write(tensorRemote, tensorLocal, offset)


def _summed_group(op: tf.Operation) -> str:
    if op.get_attr("reduction") != b"sum":
        raise LookupError(f"{op.type} has a gradient only for the sum")
    return op.get_attr("group")


@tf.RegisterGradient("HcomAllReduce")
def _allreduce_gradient(op: tf.Operation, gradient: Tensor) -> Tensor:
    return allreduce(gradient, "sum", op.get_attr("fusion"), op.get_attr("fusion_id"), _summed_group(op))


@tf.RegisterGradient("HcomAllGather")
def _allgather_gradient(op: tf.Operation, gradient: Tensor) -> Tensor:
    return reduce_scatter(gradient, "sum", op.get_attr("rank_size"), op.get_attr("group"))


@tf.RegisterGradient("HcomReduceScatter")
def _reduce_scatter_gradient(op: tf.Operation, gradient: Tensor) -> Tensor:
    return allgather(gradient, op.get_attr("rank_size"), _summed_group(op))


@tf.RegisterGradient("HcomAllToAllVC")
def _all_to_all_v_c_gradient(op: tf.Operation, gradient: Tensor) -> tuple[Tensor, None]:
    data, matrix = op.inputs
    ranks = tf.cast(tf.sqrt(tf.cast(tf.size(matrix), tf.float64)), tf.int32)
    back = all_to_all_v_c(
        gradient,
        tf.transpose(tf.reshape(matrix, [ranks, ranks])),
        op.get_attr("rank"),
        group=op.get_attr("group"),
    )
    return tf.reshape(tf.pad(back, [[0, tf.size(data) - tf.size(back)]]), tf.shape(data)), None
