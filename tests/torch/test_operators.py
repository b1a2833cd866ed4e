import itertools

import pytest
import torch
import torch_npu
import torchair
from torch.testing import assert_close


def operands(dtype):
    torch.manual_seed(0)
    x, y = ((torch.randn(5, 67) * 20).to(dtype) for _ in range(2))
    return {
        "dense": (x, y),
        "broadcast": (x[:, :1], y[0]),
        "strided": (x[:, ::2], y[:, 33:]),
        "empty": (x[:0], y[0]),
    }


@pytest.mark.parametrize("operation", [torch.add, torch.sub, torch.mul, torch.div])
@pytest.mark.parametrize(
    "dtype", [torch.float32, torch.float16, torch.bfloat16, torch.int32, torch.int8, torch.float64]
)
def test_arithmetic_equals_the_cpus(operation, dtype):
    for x, y in operands(dtype).values():
        on_device = [
            torch.empty_strided(t.shape, t.stride(), dtype=dtype, device="npu").copy_(t) for t in (x, y)
        ]
        assert_close(operation(*on_device).cpu(), operation(x, y), rtol=0, atol=0, equal_nan=True)
        assert_close(operation(on_device[0], 3.3).cpu(), operation(x, 3.3))
        assert torch.equal(on_device[0].half().cpu(), x.half())


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_products_in_16_bits_are_summed_in_order(dtype):
    torch.manual_seed(0)
    for batch, m, n, k in [(1, 1, 1, 1), (3, 1, 40, 16), (2, 33, 1, 7), (2, 270, 200, 170), (2, 16, 32, 16)]:
        a, b = torch.randn(batch, m, k).to(dtype), torch.randn(batch, k, n).to(dtype)
        expected = sum(a[..., i, None].float() * b[:, None, i].float() for i in range(k)).to(dtype)
        for x, y, out in itertools.product(
            (a.npu(), a.mT.contiguous().npu().mT),
            (b.npu(), b.mT.contiguous().npu().mT),
            (
                torch.empty(m, batch, n, dtype=dtype, device="npu").transpose(0, 1),
                expected.mT.contiguous().npu().mT,
            ),
        ):
            assert torch.equal(torch.bmm(x, y, out=out.zero_()).cpu(), expected)
            assert torch.equal((x[-1] @ y[-1]).cpu(), expected[-1])


def test_products_that_do_not_suit_the_cube_go_to_the_cpu():
    a = torch.ones(4, 6, dtype=torch.float16, device="npu")
    assert (a[:, ::2] @ a[:3]).unique().tolist() == [3]
    assert (a[:, :0] @ a[:0]).unique().tolist() == [0]
    with pytest.raises(RuntimeError, match="cannot be multiplied"):
        a @ a


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_conv3d_in_16_bits_matches_the_cpu(dtype):
    torch.manual_seed(0)
    tensors = [torch.randn(shape).to(dtype) for shape in ([2, 19, 4, 7, 9], [21, 19, 2, 3, 3], [21])]
    geometry = {"stride": (1, 2, 1), "padding": (1, 1, 0), "dilation": (1, 1, 2)}
    expected = torch.conv3d(*(tensor.float() for tensor in tensors), **geometry)
    actual = torch.conv3d(*(tensor.npu() for tensor in tensors), **geometry)
    assert_close(actual.cpu().float(), expected, rtol=2e-2, atol=0.1)


def test_alpha_scales_the_second_operand():
    x, y = operands(torch.float32)["broadcast"]
    assert_close(torch.sub(x.npu(), y.npu(), alpha=0.3).cpu(), torch.sub(x, y, alpha=0.3))


def test_overlapping_operands_are_refused_as_on_the_cpu():
    x = torch.ones(9, device="npu")
    with pytest.raises(RuntimeError, match="single memory location"):
        torch.add(x[:-1], x[:-1], out=x[1:])


def test_an_installed_operator_is_called_by_name():
    x, y = torch.tensor([[0.0], [3.0]]).npu(), torch.tensor([0.0, 2.0]).npu()
    expected = [[0, 0], [float("inf"), 1.5]]
    assert torch_npu.ops.Xdivy(x, y).tolist() == expected
    assert torch_npu.ops.Xdivy(x, y, out=torch.empty(2, 2).npu()).tolist() == expected
    with pytest.raises(RuntimeError, match="'x2' is on cpu"):
        torch_npu.ops.Xdivy(x, y.cpu())
    with pytest.raises(RuntimeError, match="Xdivy"):
        torch_npu.ops.Xdivy(x.long(), y.long())
    with pytest.raises(AttributeError, match="Nonesuch"):
        torch_npu.ops.Nonesuch(x)


def test_a_compiled_model_mixes_graphs_and_eager_nodes(tmp_path):
    xdivy = torch_npu.ops.Xdivy

    def model(x, y):
        ratio = xdivy(x.relu(), y)
        return xdivy(xdivy(ratio, y).tanh(), y), ratio

    config = torchair.CompilerConfig()
    config.debug.graph_dump.type, config.debug.graph_dump.path = "dot", str(tmp_path)
    config.experimental_config.frozen_parameter = True
    compiled = torch.compile(model, backend=torchair.get_npu_backend(compiler_config=config), fullgraph=True)
    torch.manual_seed(0)
    x, y = torch.randn(4, 9).npu(), torch.randn(9).npu()
    assert_close(compiled(x, y), model(x, y), rtol=0, atol=0)
    assert sorted(path.read_text().count('Xdivy"') for path in tmp_path.iterdir()) == [1, 2]
