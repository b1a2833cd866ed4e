"""Building, installing and finding operator packages."""

import ctypes
import os
import shutil
import signal
import subprocess
import sys
from ctypes import c_double
from pathlib import Path

import aclnn
import numpy as np
import pytest
from aclnn import AclnnError, Tensor

HERE = Path(__file__).parent
# Scripts and generated code must carry it as text.
AWKWARD = "it's a $(folder) & more"


def run(*command: str | Path, **environment: str | Path) -> subprocess.CompletedProcess[str]:
    variables = os.environ | {name: str(value) for name, value in environment.items()}
    return subprocess.run(command, env=variables, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def succeed(*command: str | Path, **environment: str | Path) -> str:
    finished = run(*command, **environment)
    assert finished.returncode == 0, finished.stdout
    return finished.stdout


def python(code: str, **environment: str | Path) -> subprocess.CompletedProcess[str]:
    return run(sys.executable, "-c", f"import ctypes, numpy, aclnn\n{code}", PYTHONPATH=HERE, **environment)


def contents_of(folder: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def scaled_sum(
    library: ctypes.CDLL, terms: list[aclnn.Array], bias: float | None, scale: float
) -> list[float]:
    y = Tensor(np.full_like(terms[0], 99))
    xs = aclnn.tensor_list([Tensor(term) for term in terms])
    aclnn.call(
        library, "aclnnScaledSum", xs, None if bias is None else aclnn.scalar(bias), c_double(scale), y
    )
    return list(y.array)


@pytest.fixture(scope="module")
def sources(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("sources") / AWKWARD / "sample"
    shutil.copytree(HERE / "sample", folder)
    kernel = folder / "op_kernel/prefix.cpp"
    kernel.write_bytes(b"\xef\xbb\xbf" + kernel.read_bytes().replace(b"\n", b"\r\n") + b"// \xd6\xd0 in GBK")
    return folder


@pytest.fixture(scope="module")
def tree(sources: Path) -> Path:
    assert "Built ScaledSum for ascend910b" in succeed(
        "belay", "build", sources, "--install-path", sources.parent
    )
    return sources.parent / "vendors/sample"


@pytest.fixture(scope="module")
def library(tree: Path) -> ctypes.CDLL:
    return ctypes.CDLL(str(tree / "op_api/lib/libcust_opapi.so"))


@pytest.fixture(scope="module")
def cmake_build(tmp_path_factory: pytest.TempPathFactory) -> Path:
    build = tmp_path_factory.mktemp("cmake")
    succeed("cmake", "-S", HERE / "sample", "-B", build, "-DCMAKE_CXX_COMPILER=clang++")
    succeed("cmake", "--build", build, "--target", "binary", "package")
    return build


@pytest.fixture(scope="module")
def installer(cmake_build: Path) -> Path:
    return next((cmake_build / "installed").glob("custom_opp_*.run"))


def test_dynamic_optional_and_scalar_inputs(library: ctypes.CDLL) -> None:
    terms = [np.arange(6, dtype=np.float32)[::2], np.ones(3, np.float32)]
    assert scaled_sum(library, terms, None, 2) == [2, 6, 10]
    assert scaled_sum(library, [term.astype(np.int32) for term in terms], 5.0, 1) == [6, 8, 10]


def test_tiling_reads_values_and_the_kernel_gives_the_shape(library: ctypes.CDLL) -> None:
    x, y = Tensor(np.array([1, -2, 3, 4], np.float32)), Tensor(np.zeros(4, np.float32))
    aclnn.call(library, "aclnnPrefix", x, aclnn.int_array([3]), y)
    assert (y.shape(), list(y.array[:2])) == ([2], [1, 3])


@pytest.mark.parametrize(
    ("scale", "status", "words"),
    [
        (
            0,
            561002,
            r"ScaledSum: tiling failed for xs DT_FLOAT\[2\].*\n  scale has value 0; expected anything",
        ),
        (-1, 561003, r"ScaledSum has no kernel for .* tiling key 3: its TILING_KEY_IS lines name only 1, 2"),
    ],
)
def test_a_failing_tiling_function_is_quoted(
    library: ctypes.CDLL, scale: int, status: int, words: str
) -> None:
    with pytest.raises(AclnnError, match=words) as failure:
        scaled_sum(library, [np.ones(2, np.float32)], None, scale)
    assert failure.value.status == status


def test_a_small_workspace_is_refused(library: ctypes.CDLL) -> None:
    x = Tensor(np.ones(2, np.float32))
    size, executor = aclnn.prepare(library, "aclnnScaledSum", aclnn.tensor_list([x]), None, c_double(1), x)
    with pytest.raises(AclnnError, match=f"workspace has 64 bytes, and the first phase asked for {size}"):
        aclnn.run(library, "aclnnScaledSum", 64, executor)


def prefix_program(tree: Path, count: int) -> str:
    return (
        f"library = ctypes.CDLL({str(tree / 'op_api/lib/libcust_opapi.so')!r})\n"
        "x, y = (aclnn.Tensor(numpy.full(4, -1, numpy.float32)) for _ in range(2))\n"
        f"aclnn.call(library, 'aclnnPrefix', x, aclnn.int_array([{count}]), y)"
    )


def test_a_second_process_compiles_nothing(tree: Path, tmp_path: Path) -> None:
    cache = tmp_path / "cache"
    assert python(prefix_program(tree, 4), BELAY_CACHE=cache).returncode == 0
    made = {path: path.stat().st_ino for path in cache.rglob("*")}
    elsewhere = f"import os; os.chdir({str(tmp_path)!r})\n"
    assert python(elsewhere + prefix_program(tree, 4), BELAY_CACHE=cache).returncode == 0
    assert {path: path.stat().st_ino for path in cache.rglob("*")} == made


def test_a_finding_names_the_users_line(tree: Path, sources: Path) -> None:
    output = python(prefix_program(tree, 4000)).stdout
    lines = (HERE / "sample/op_kernel/prefix.cpp").read_text().splitlines()
    line = next(number for number, text in enumerate(lines, 1) if "GetValue" in text)
    assert f"prefix.cpp:{line}: error: [out-of-bounds]" in output


def test_a_failed_build_leaves_the_installed_package(tree: Path, sources: Path) -> None:
    before = contents_of(tree)
    finished = run("belay", "build", sources, "--install-path", sources.parent, "-DOFFSET=undeclared")
    assert finished.returncode == 1
    assert f"{sources}/op_kernel/scaled_sum.cpp:" in finished.stdout
    assert contents_of(tree) == before


@pytest.mark.parametrize("vendor", ["../escape", "a,b", "$(id)", " "])
def test_a_vendor_name_is_checked(sources: Path, vendor: str) -> None:
    assert "cannot be a vendor's name" in run("belay", "build", sources, "--vendor", vendor).stdout


def test_the_installer_puts_its_vendor_first(installer: Path, tmp_path: Path) -> None:
    vendors = tmp_path / AWKWARD / "vendors"
    vendors.mkdir(parents=True)
    (vendors / "config.ini").write_bytes(b"\xef\xbb\xbfload_priority=old, sample\r\n")
    for _ in range(2):
        assert succeed(installer, "--quiet", ASCEND_OPP_PATH=vendors.parent).endswith("SUCCESS\n")
    assert (vendors / "config.ini").read_text() == "load_priority=sample,old\n"
    assert sorted(path.name for path in vendors.iterdir()) == ["config.ini", "sample"]
    library = ctypes.CDLL(str(vendors / "sample/op_api/lib/libcust_opapi.so"))
    assert scaled_sum(library, [np.ones(1, np.float32)], None, 2) == [102]


def test_an_install_that_is_killed_leaves_the_old_package(tree: Path, tmp_path: Path) -> None:
    install = ("belay", "package", "install", tree, tmp_path)
    succeed(*install)
    before = contents_of(tmp_path / "vendors/sample")
    # The limit on file sizes kills it in the middle of copying.
    assert (
        run("sh", "-c", 'ulimit -c 0; ulimit -f 8; exec "$@"', "sh", *install).returncode == -signal.SIGXFSZ
    )
    assert contents_of(tmp_path / "vendors/sample") == before
    succeed(*install)
    assert sorted(path.name for path in (tmp_path / "vendors").iterdir()) == ["config.ini", "sample"]


def test_a_damaged_installer_changes_nothing(installer: Path, tmp_path: Path) -> None:
    succeed(installer, f"--install-path={tmp_path}")
    before = sorted(tmp_path.rglob("*"))
    whole = installer.read_bytes()
    damaged = installer.with_name("damaged")
    damaged.write_bytes(whole[: len(whole) // 2])
    finished = run("sh", damaged, f"--install-path={tmp_path}")
    assert finished.returncode == 1
    assert "is damaged" in finished.stdout
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("version", "words"),
    [
        ("custom_opp_compiler_version=8.0\n", "was not built by Belay"),
        ("belay_package_format=999\n", "has format 999"),
    ],
)
def test_a_foreign_package_is_refused_by_name(tmp_path: Path, version: str, words: str) -> None:
    foreign = tmp_path / "foreign"
    foreign.mkdir()
    (foreign / "version.info").write_text(version)
    finished = run("belay", "package", "install", foreign, tmp_path)
    assert finished.returncode == 1
    assert f"the package {foreign} {words}" in finished.stdout


def test_a_static_library_carries_its_kernels(tmp_path: Path) -> None:
    succeed("cmake", "-S", HERE / "sample", "-B", tmp_path, "-DCMAKE_CXX_COMPILER=clang++", "-DKIND=STATIC")
    succeed("cmake", "--build", tmp_path, "--target", "install")
    assert (tmp_path / "installed/lib/cmake/sample/sample-config.cmake").exists()
    linked = tmp_path / "linked.so"
    whole = ["-Wl,--whole-archive", tmp_path / "installed/lib/libsample.a", "-Wl,--no-whole-archive"]
    succeed("clang++", "-shared", *whole, f"-L{aclnn.TOOLKIT}/lib64", "-lnnopbase", "-o", linked)
    assert scaled_sum(ctypes.CDLL(str(linked)), [np.ones(1, np.float32)], None, 3) == [103]


def test_a_name_is_looked_up_in_the_custom_path_and_then_the_vendors(
    tree: Path, installer: Path, tmp_path: Path
) -> None:
    succeed(installer, ASCEND_OPP_PATH=tmp_path)
    program = "aclnn.acl().aclopExecuteV2(b'Missing', 0, None, None, 0, None, None, None, None)"
    output = python(program, ASCEND_OPP_PATH=tmp_path, ASCEND_CUSTOM_OPP_PATH=f":{tree}:/nowhere").stdout
    searched = [line.removeprefix("  searched ") for line in output.splitlines()[1:]]
    assert searched[:2] == [str(tree), str(tmp_path / "vendors/sample")]
    assert searched[2].endswith("libopapi.so")
