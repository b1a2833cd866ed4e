"""torch.distributed on two ranks of one host: hccl on npu tensors beside gloo on CPU tensors."""

import os
from collections.abc import Callable
from pathlib import Path

import torch
import torch.distributed as dist
from compare import compare

os.environ["GLOO_SOCKET_IFNAME"] = "lo"
store = Path(os.environ["RANK_TABLE_FILE"]).with_name("store")
dist.init_process_group("gloo", init_method=f"file://{store}", rank=int(os.environ["RANK"]), world_size=2)
groups = {"cpu": dist.group.WORLD, "npu": dist.new_group(backend="hccl")}


def operation(name: str, device: str, count: int) -> Callable[[], object]:
    x, y, half = (torch.zeros(size, device=device) for size in [count, count, count // 2])
    function, *tensors = {
        "AllReduce": (dist.all_reduce, x),
        "AllGather": (dist.all_gather_into_tensor, y, half),
        "ReduceScatter": (dist.reduce_scatter_tensor, half, x),
        "AllToAll": (dist.all_to_all_single, y, x),
    }[name]
    finish = getattr(torch, device).synchronize
    return lambda: (function(*tensors, group=groups[device]), finish())


for size, text, runs in [
    (8, "8 B", 50),
    (64 << 10, "64 KiB", 50),
    (4 << 20, "4 MiB", 10),
    (64 << 20, "64 MiB", 2),
]:
    for name in ["AllReduce", "AllGather", "ReduceScatter", "AllToAll"]:
        baseline, ours = (operation(name, device, size // 4) for device in groups)
        compare(f"{name}, {text}", baseline, ours, runs, shown=dist.get_rank() == 0)
dist.destroy_process_group()
