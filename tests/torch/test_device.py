import copy
import io
import subprocess
import sys

import pytest
import torch
import torch_npu
from torch.testing import assert_close
from torch_npu import Format


def run_python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=600)


FALLBACKS = {
    "matmul": lambda x: x @ x.T,
    "two results": lambda x: x.sort(dim=1)[1] * x.max(dim=0)[0],
    "data-dependent shape": lambda x: x[x > 0],
    "host indices": lambda x: x[torch.tensor([2, 0])],
    "list": lambda x: torch.cat([x, x[1:]]),
    "views": lambda x: x.T[1:].unfold(1, 2, 1).reshape(-1),
    "in place through a view": lambda x: x.clone().T[::2].exp_(),
    "index_put": lambda x: x.index_put((torch.tensor([0]),), torch.tensor(1.0)),
    "conjugate": lambda x: (torch.complex(x, x).conj() @ torch.complex(x, -x).T).abs(),
    "layer_norm": lambda x: torch.nn.functional.layer_norm(x, [6]),
    "attention": lambda x: torch.nn.functional.scaled_dot_product_attention(*[x[None, None]] * 3),
    "conv2d": lambda x: torch.nn.functional.conv2d(x[None, None], x[None, None, :2, :2], padding=1),
    "transposed conv": lambda x: torch.nn.functional.conv_transpose1d(x[None], x[:, None, :2], stride=2),
    "linalg": lambda x: torch.linalg.solve(x[:, :4], x[:, 4]),
    "factories": lambda x: x * torch.arange(6, device=x.device) + torch.eye(4, 6, device=x.device),
}


@pytest.mark.parametrize("name", FALLBACKS)
def test_operators_and_their_gradients_match_the_cpu(name):
    torch.manual_seed(0)
    host = torch.randn(4, 6, requires_grad=True)
    device = host.detach().npu().requires_grad_()
    expected, actual = FALLBACKS[name](host), FALLBACKS[name](device)
    assert actual.is_npu
    assert_close(actual.cpu(), expected)
    expected.square().sum().backward()
    actual.square().sum().backward()
    assert_close(device.grad.cpu(), host.grad, rtol=1e-4, atol=1e-4)


def test_the_fallback_works_in_place_and_resizes_outputs():
    x = torch.ones(5, device="npu")
    address = x.data_ptr()
    assert x.neg_() is x and x.data_ptr() == address
    out = torch.empty(0, device="npu")
    torch.cumsum(x, 0, out=out)
    assert out.tolist() == [-1, -2, -3, -4, -5]
    assert out.resize_(100)[:5].tolist() == [-1, -2, -3, -4, -5]


def test_empty_like_is_row_major_unless_asked_to_keep_strides():
    transposed = torch.ones(2, 3).T.npu()
    assert transposed.stride() == (1, 3) and torch.empty_like(transposed).is_contiguous()
    assert torch.empty_like(transposed, memory_format=torch.preserve_format).stride() == (1, 3)


def test_mixing_devices_names_the_argument():
    with pytest.raises(RuntimeError, match="same device.*'mat2' on cpu"):
        torch.ones(2, 2, device="npu") @ torch.ones(2, 2)
    with pytest.raises(RuntimeError, match="same device"):
        torch.ones(2, device="npu:0") + torch.ones(2, device="npu:1")


def test_devices_streams_and_events():
    with torch.npu.device(1):
        x = torch.zeros(3, device="npu")
    assert x.device.index == 1 and torch.npu.current_device() == 0
    assert x.to("npu:2").cos().device.index == 2
    with pytest.raises(RuntimeError, match="no device 50"):
        torch.npu.set_device(50)

    side, start, end = torch.npu.Stream(), torch.npu.Event(True), torch.npu.Event(True)
    start.record()
    side.wait_stream(torch.npu.current_stream())
    with torch.npu.stream(side):
        assert torch.npu.current_stream().npu_stream == side.npu_stream
        end.record()
    assert torch.npu.current_stream() == torch.npu.default_stream() != side
    torch.npu.synchronize()
    assert side.query() and start.elapsed_time(end) is not None


def test_generators_are_seeded_and_separate_from_the_cpus():
    torch.manual_seed(3)
    state = torch.npu.get_rng_state()
    drawn = torch.rand(9, device="npu")
    assert torch.equal(drawn.cpu(), torch.rand(9))
    torch.npu.set_rng_state(state)
    assert torch.equal(torch.rand(9, device="npu"), drawn)
    own = torch.Generator("npu").manual_seed(3)
    assert torch.equal(torch.rand(9, device="npu", generator=own), drawn)


def test_memory_is_counted_and_running_out_is_an_exception():
    before = torch.npu.memory_allocated()
    x = torch.empty(1000, device="npu")
    assert torch.npu.memory_allocated() == before + 4000
    del x
    assert torch.npu.memory_allocated() == before
    with pytest.raises(torch.OutOfMemoryError, match="64 GiB"):
        torch.empty(1 << 40, device="npu")
    assert torch.ones(2).pin_memory().is_pinned()


def test_autocast_lowers_products():
    x = torch.ones(2, 2, device="npu")
    with torch.npu.amp.autocast():
        assert (x @ x).dtype == torch.float16
        assert (x @ x).softmax(0).dtype == torch.float32


@pytest.mark.parametrize(
    "acl_format", [Format.NCDHW, Format.NDC1HWC0, Format.FRACTAL_Z_3D, Format.FRACTAL_NZ]
)
def test_every_format_shows_logical_values(acl_format):
    torch.manual_seed(0)
    host = torch.randn(2, 17, 3, 4, 5).half()
    x = torch_npu.npu_format_cast(host.npu(), acl_format)
    assert torch_npu.get_npu_format(x) == acl_format
    saved = io.BytesIO()
    torch.save(x, saved)
    saved.seek(0)
    for same in (x, torch.load(saved), copy.deepcopy(x), x + 0, torch_npu.npu_format_cast(x, Format.ND)):
        assert same.is_npu and torch.equal(same.cpu(), host)
    x[1, 16].zero_()
    host[1, 16].zero_()
    assert torch.equal(x.cpu(), host)
    assert str(x[0, 0, 0, 0].tolist()) == str(host[0, 0, 0, 0].tolist()) and "npu:0" in repr(x)


def test_storage_sizes_and_bad_formats():
    x = torch_npu.empty_with_format([2, 17, 3, 4, 5], dtype=torch.half, acl_format=Format.NDC1HWC0)
    assert torch_npu.get_npu_storage_sizes(x) == [2, 3, 2, 4, 5, 16]
    with pytest.raises(RuntimeError, match="needs 5 dimensions"):
        torch_npu.npu_format_cast(torch.ones(2, 2).npu(), Format.NDC1HWC0)
    with pytest.raises(RuntimeError, match="format 77"):
        torch_npu.npu_format_cast(x, 77)


def test_a_small_conv3d_network_trains_as_on_the_cpu():
    torch.manual_seed(0)
    nn = torch.nn
    model = nn.Sequential(
        nn.Conv3d(3, 8, 3, padding=1),
        nn.BatchNorm3d(8),
        nn.ReLU(),
        nn.Conv3d(8, 4, 3, stride=2),
        nn.AdaptiveAvgPool3d(1),
        nn.Flatten(),
    )
    data, labels = torch.randn(6, 3, 6, 8, 8), torch.randint(4, [6])

    def train(device):
        net = copy.deepcopy(model).to(device)
        optimizer = torch.optim.SGD(net.parameters(), lr=0.1, momentum=0.9)
        losses = []
        for _ in range(8):
            optimizer.zero_grad()
            loss = nn.functional.cross_entropy(net(data.to(device)), labels.to(device))
            loss.backward()
            optimizer.step()
            losses.append(loss.item())
        return losses, net[1].running_var.cpu()

    expected, actual = train("cpu"), train("npu")
    assert actual[0][-1] < actual[0][0]
    assert_close(actual, expected, rtol=1e-3, atol=1e-4)


def test_fork_works_before_the_first_use_and_is_refused_after():
    result = run_python("""
import os, torch
def in_child():
    if os.fork() == 0:
        try:
            print(torch.ones(2, device="npu").sum().item(), flush=True)
        except RuntimeError as error:
            print(error, flush=True)
        os._exit(0)
    os.wait()
in_child()
kept = torch.ones(2, device="npu", requires_grad=True)
kept.sum().backward()
in_child()
""")
    first, second = result.stdout.splitlines()
    assert first == "2.0" and "after fork" in second and result.returncode == 0


def test_another_pytorch_is_refused_by_name():
    result = run_python("""
import os
os.environ["TORCH_DEVICE_BACKEND_AUTOLOAD"] = "0"
import torch
torch.__version__ = "1.2.3"
import torch_npu
""")
    assert "ImportError" in result.stderr and "1.2.3 is installed" in result.stderr
