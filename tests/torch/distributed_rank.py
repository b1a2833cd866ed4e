"""One of two ranks of a torch.distributed job. Its argument is the file through which they meet."""

import copy
import os
import sys

import torch
import torch.distributed as dist

rank = int(os.environ["RANK"])
dist.init_process_group("hccl", init_method=f"file://{sys.argv[1]}", rank=rank, world_size=2)


def own():
    return (torch.arange(4.0) + 10 * rank).npu()


def check(tensors, expected):
    assert torch.cat(tensors).tolist() == expected, tensors


def collectives():
    x = own()
    dist.all_reduce(x, dist.ReduceOp.AVG)
    check([x], [5, 6, 7, 8])
    dist.broadcast(x := own(), 1)
    check([x], [10, 11, 12, 13])
    dist.reduce(x := own(), 0, dist.ReduceOp.MAX)
    check([x], [10, 11, 12, 13])
    dist.all_gather(parts := [torch.empty(1 + i, device="npu") for i in range(2)], own()[: 1 + rank])
    check(parts, [0, 10, 11])
    dist.all_gather_into_tensor(x, own()[:2])
    check([x], [0, 1, 10, 11])
    dist.reduce_scatter_tensor(x[:2], own())
    check([x[:2]], [[10, 12], [14, 16]][rank])
    dist.all_to_all_single(
        x := torch.empty([2, 6][rank], device="npu"), own(), [[1, 1], [3, 3]][rank], [1, 3]
    )
    check([x], [[0, 10], [1, 2, 3, 11, 12, 13]][rank])
    dist.scatter(x := own()[:2], list(own().split(2)) if rank else None, src=1)
    check([x], [[10, 11], [12, 13]][rank])
    dist.gather(own()[:1], (parts := list(own()[:2].split(1))) if rank else None, dst=1)
    if rank:
        check(parts, [0, 10])
    for work in [dist.isend(own(), 1 - rank), dist.irecv(x := own(), 1 - rank)]:
        work.wait()
    check([x], [[10, 11, 12, 13], [0, 1, 2, 3]][rank])
    dist.all_gather_object(names := [None, None], f"rank {rank}")
    assert names == ["rank 0", "rank 1"]


def data_parallel():
    torch.manual_seed(0)
    whole = torch.nn.Sequential(torch.nn.Linear(5, 8), torch.nn.Tanh(), torch.nn.Linear(8, 1))
    shared = torch.nn.parallel.DistributedDataParallel(copy.deepcopy(whole).npu())
    batch = torch.randn(16, 5)
    for model, data in [(whole, batch), (shared, batch.chunk(2)[rank].npu())]:
        optimiser = torch.optim.SGD(model.parameters(), 0.1)
        for _ in range(4):
            optimiser.zero_grad()
            model(data).square().mean().backward()
            optimiser.step()
    for expected, actual in zip(whole.parameters(), shared.parameters(), strict=True):
        torch.testing.assert_close(actual.cpu(), expected)


collectives()
data_parallel()
dist.barrier()
dist.destroy_process_group()
