"""Creates groups, and tells a rank where it is."""

from collections.abc import Sequence
from ctypes import byref, c_int
from typing import NamedTuple

from npu_bridge._library import call

WORLD = "hccl_world_group"
MAX_RANKS = 256


class _Group(NamedTuple):
    rank: int
    members: list[int]
    neighbours: list[int]  # The ranks on this rank's server.


def _describe(group: str) -> _Group:
    size, rank, members, servers = c_int(), c_int(), (c_int * MAX_RANKS)(), (c_int * MAX_RANKS)()
    call("belay_describe_group", group.encode(), byref(size), byref(rank), members, servers)
    neighbours = [each for each in range(size.value) if servers[each] == servers[rank.value]]
    return _Group(rank.value, members[: size.value], neighbours)


def create_group(group: str, rank_num: int, rank_ids: Sequence[int]) -> None:
    if rank_num != len(rank_ids):
        raise ValueError(f"rank_num is {rank_num}, but rank_ids has {len(rank_ids)} ranks")
    call("belay_create_group", group.encode(), rank_num, (c_int * rank_num)(*rank_ids))


def destroy_group(group: str) -> None:
    call("belay_destroy_group", group.encode())


def get_rank_size(group: str = WORLD) -> int:
    return len(_describe(group).members)


def get_rank_id(group: str = WORLD) -> int:
    return _describe(group).rank


def get_local_rank_size(group: str = WORLD) -> int:
    return len(_describe(group).neighbours)


def get_local_rank_id(group: str = WORLD) -> int:
    described = _describe(group)
    return described.neighbours.index(described.rank)


def get_world_rank_from_group_rank(group: str, group_rank_id: int) -> int:
    members = _describe(group).members
    if not 0 <= group_rank_id < len(members):
        raise ValueError(f"the group '{group}' has no rank {group_rank_id}")
    return members[group_rank_id]


def get_group_rank_from_world_rank(world_rank_id: int, group: str) -> int:
    members = _describe(group).members
    if world_rank_id not in members:
        raise ValueError(f"world rank {world_rank_id} is not in the group '{group}'")
    return members.index(world_rank_id)
