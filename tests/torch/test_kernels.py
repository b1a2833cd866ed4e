import ctypes
import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch

HERE = Path(__file__).parent
EXAMPLE = HERE.parent.parent / "examples/pytorch"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    if "KERNEL_LIBRARY" in os.environ:
        return os.environ["KERNEL_LIBRARY"]
    path = tmp_path_factory.mktemp("kernels") / "libkernels.so"
    subprocess.run(
        ["bisheng", "--npu-arch=dav-2201", "-shared", HERE / "kernels.asc", "-o", path], check=True
    )
    return str(path)


@pytest.fixture
def copy(library):
    launch = ctypes.CDLL(library).launch_copy
    launch.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_uint32, ctypes.c_void_p]

    def run(source, destination, count=None):
        launch(
            source.data_ptr(),
            destination.data_ptr(),
            count or source.numel(),
            torch.npu.current_stream().npu_stream,
        )
        return destination

    return run


def test_kernels_and_fallbacks_keep_the_streams_order(copy):
    x = torch.zeros(300, device="npu")
    for _ in range(50):
        x = copy(copy(x, torch.empty_like(x)), torch.empty_like(x)).add_(1)
    assert x.tolist() == [50] * 300


def test_a_tensor_outlives_its_name_while_another_stream_uses_it(copy):
    side = torch.npu.Stream()
    results = torch.empty(20, 300, device="npu")
    for row in range(20):
        source = torch.full([300], float(row), device="npu")
        with torch.npu.stream(side):
            copy(source, results[row])
    torch.npu.current_stream().wait_stream(side)
    assert results[:, -1].tolist() == list(range(20))


def test_a_graph_replays_kernels_in_order_and_keeps_their_memory(copy):
    x, result = torch.zeros(2, 300, device="npu")
    graph = torch.npu.NPUGraph()
    with torch.npu.graph(graph):
        copy(copy(x, torch.empty_like(x)).neg(), result)
    assert not result.any()
    for value in (3, 4):
        x.fill_(value)
        graph.replay()
        assert result.tolist() == [-value] * 300


def test_a_kernel_reads_a_pinned_tensor(copy):
    source = torch.arange(8.0).pin_memory()
    assert copy(source, torch.empty(8, device="npu")).tolist() == source.tolist()


# A kernel's error marks the whole process as failed, so these tests get one of their own.
@pytest.mark.skipif("KERNEL_LIBRARY" not in os.environ, reason="runs in a process of its own")
class TestFaults:
    def test_an_overrun_is_an_exception_with_the_report(self, copy):
        result = copy(torch.ones(4000, device="npu"), torch.empty(1000, device="npu"))
        with pytest.raises(RuntimeError, match=r"(?s)kernels.asc:11.*out-of-bounds.*copy_floats"):
            result.cpu()

    def test_a_cpu_tensor_is_named_as_host_memory(self, copy):
        copy(torch.ones(8), torch.empty(8, device="npu"))
        with pytest.raises(RuntimeError, match=r"(?s)kernels.asc:11.*CPU tensor"):
            torch.npu.synchronize()

    def test_the_next_test_still_works(self, copy):
        assert copy(torch.ones(8, device="npu"), torch.empty(8, device="npu")).sum() == 8

    def test_work_may_still_be_queued_at_exit(self, copy):
        TestFaults.kept = copy(torch.ones(1 << 16, device="npu"), torch.empty(1 << 16, device="npu"))
        assert TestFaults.kept.is_npu


def test_faults_become_exceptions(library):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", f"{__file__}::TestFaults"]
    result = subprocess.run(
        command, env=os.environ | {"KERNEL_LIBRARY": library}, capture_output=True, text=True
    )
    assert "4 passed" in result.stdout, result.stdout
    assert result.returncode == 66


def test_the_example_runs_eagerly_and_compiled(tmp_path):
    subprocess.run(["cmake", "-S", EXAMPLE, "-B", tmp_path, "-G", "Ninja"], check=True)
    subprocess.run(["cmake", "--build", tmp_path], check=True)
    result = subprocess.run(
        [sys.executable, EXAMPLE / "run.py", tmp_path / "libcust_opapi.so"], capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("match the CPU") == 4
    assert "aten.relu.default runs outside" in result.stderr and "scaled_add" not in result.stderr
