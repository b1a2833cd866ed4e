import pytest
import torch
import torch_npu
from torch.testing import assert_close


def test_a_replay_computes_from_what_the_inputs_hold_then():
    def model(x, total):
        picked = x.index_select(0, torch.arange(2, device=x.device)).half().float()
        total += picked.sum()
        return torch.cat([picked @ x.T, x.max(dim=1)[0][None]]).relu() * 2

    x, total = torch.zeros(3, 4, device="npu"), torch.ones([], device="npu")
    graph = torch.npu.NPUGraph()
    with torch.npu.graph(graph):
        assert torch.npu.is_current_stream_capturing()
        result = model(x, total)
        ratio = torch_npu.ops.Xdivy(x, x)
    assert total.item() == 1

    torch.manual_seed(0)
    expected_total = torch.ones([])
    for values in torch.randn(2, 3, 4):
        x.copy_(values)
        graph.replay()
        assert_close(result.cpu(), model(values, expected_total))
        assert_close(total.cpu(), expected_total)
        assert ratio.eq(1).all()


@pytest.mark.parametrize("read", [torch.Tensor.item, torch.Tensor.cpu, torch.nonzero])
def test_reading_values_during_a_capture_is_refused(read):
    x = torch.ones(1, device="npu")
    with pytest.raises(RuntimeError, match="NPUGraph"), torch.npu.graph(torch.npu.NPUGraph()):
        read(x)
    assert x.item() == 1
