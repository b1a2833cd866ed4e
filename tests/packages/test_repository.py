"""One operator out of a repository of them, whose CMake Belay does not read."""

import ctypes
import shutil
import subprocess
from pathlib import Path

import aclnn
import numpy as np
import pytest
from aclnn import AclnnError, Tensor

FORMAT_NHWC = 1

pytestmark = pytest.mark.skipif(shutil.which("g++") is None, reason="one of the sources needs g++")


@pytest.fixture(scope="module")
def built(tmp_path_factory: pytest.TempPathFactory) -> tuple[ctypes.CDLL, str]:
    """The package's library, and the build's warnings. Its sources are gone by the time it is called."""
    folder = tmp_path_factory.mktemp("repository")
    sources = shutil.copytree(Path(__file__).parent / "repository", folder / "sources")
    options = ["--install-path", folder, "--kernel-option=-DOPTION=1000"]
    finished = subprocess.run(
        ["belay", "build", sources / "group/shift", *options], text=True, capture_output=True
    )
    assert finished.returncode == 0, finished.stderr
    assert f"of its own:\n  {sources}/group/helper\n" in finished.stdout
    shutil.rmtree(sources)
    return ctypes.CDLL(str(folder / "vendors/shift/op_api/lib/libcust_opapi.so")), finished.stderr


def shift(library: ctypes.CDLL, layout: int) -> float:
    x, y = (Tensor(np.full((1, 1, 1, 1), 0.5, np.float32), layout=layout) for _ in range(2))
    aclnn.call(library, "aclnnShift", x, y)
    return float(y.array.item())


def test_shared_headers_and_sources_are_found(built: tuple[ctypes.CDLL, str]) -> None:
    assert shift(built[0], FORMAT_NHWC) == 1111.5


def test_a_source_that_is_left_out_is_named(built: tuple[ctypes.CDLL, str]) -> None:
    [warning, cause] = built[1].splitlines()
    assert warning.endswith("op_graph/shift_task.cpp, which does not compile:")
    assert "'internal/to_the_vendor.h' file not found" in cause


def test_the_system_log_is_quoted(built: tuple[ctypes.CDLL, str]) -> None:
    with pytest.raises(AclnnError, match=r"\]\n  x is not in NHWC\n  debugging is 0$"):
        shift(built[0], aclnn.FORMAT_ND)


def shift_twice(library: ctypes.CDLL, x: aclnn.Array, y: aclnn.Array) -> aclnn.Array:
    out = Tensor(y, layout=FORMAT_NHWC)
    aclnn.call(library, "aclnnShiftTwice", Tensor(x, layout=FORMAT_NHWC), out)
    return out.array


def test_a_hand_written_function_is_built_with_what_it_calls(built: tuple[ctypes.CDLL, str]) -> None:
    x = np.full((1, 1, 1, 1), 5, np.int8)
    assert shift_twice(built[0], x, np.zeros(x.shape, np.float64)).item() == 2227
    assert (Path(built[0]._name).parent.parent / "include/aclnnop/aclnn_shift_twice.h").is_file()


def test_a_hand_written_functions_errors_are_kept(built: tuple[ctypes.CDLL, str]) -> None:
    with pytest.raises(
        AclnnError, match=r"TwiceGetWorkspaceSize: .*\n  x has the shape \[2\], and must have \[3\]"
    ):
        shift_twice(built[0], np.zeros(2, np.int8), np.zeros(3, np.int8))


def test_a_step_for_the_ai_cpu_is_never_passed_over(
    built: tuple[ctypes.CDLL, str], capfd: pytest.CaptureFixture[str]
) -> None:
    with pytest.raises(AclnnError, match="left out a step"):
        shift_twice(built[0], np.zeros(2, np.int8), np.zeros(2, np.int8))
    assert "Shift runs on the AI CPU" in capfd.readouterr().err


def test_a_folder_may_have_no_kernel(tmp_path: Path) -> None:
    helper = Path(__file__).parent / "repository/group/helper"
    subprocess.run(["belay", "build", helper, "--install-path", tmp_path], check=True)
    assert b"AsFloats" in (tmp_path / "vendors/helper/op_api/lib/libcust_opapi.so").read_bytes()
