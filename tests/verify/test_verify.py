"""`belay new` and `belay test`."""

import random
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from xml.etree import ElementTree

import pytest
from belay_test.case import Case, parse_case
from belay_test.definition import UsageError

HERE = Path(__file__).parent
ADD = "def reference(x1, x2, bug):\n    return x1 + x2\n"

# In the order of planted_tiling.h: how each bug shows, and the smallest shapes that show it.
PLANTED = [
    ("wrong shape", "x1=2 x2=scalar"),
    ("wrong values", "x1=3001 x2=3001"),
    ("wrong values", "x1=65536 x2=65536"),
    ("crash", "x1=scalar x2=scalar"),
    ("capacity", "x1=24577 x2=24577"),
    ("wrong values", "x1=2 x2=scalar"),
    ("out-of-bounds", "x1=48001 x2=48001"),
    ("wrong values", "x1=9 x2=9"),
    ("out-of-bounds", "x1=3001 x2=3001"),
    ("core-race", "x1=3001 x2=3001"),
    ("pipe-race", "x1=1 x2=1"),
    ("pipe-race", "x1=12001 x2=12001"),
    ("deadlock", "x1=6001 x2=6001"),
    ("wrong values", "x1=1 x2=1"),
    ("error", "x1=1 x2=1"),
]


def belay(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["belay", *arguments], text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


@pytest.fixture(scope="module")
def planted(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return Path(shutil.copytree(HERE / "planted", tmp_path_factory.mktemp("verify") / "it's $(planted)"))


@pytest.fixture(scope="module")
def outcomes(planted: Path) -> list[ElementTree.Element]:
    shutil.copy(HERE / "planted/reference.py", planted)
    finished = belay("test", planted, "--junit", planted / "results.xml")
    assert finished.returncode == 1, finished.stdout
    return ElementTree.parse(planted / "results.xml").findall("testsuite/testcase")


def run_with(planted: Path, reference: str, *options: str) -> subprocess.CompletedProcess[str]:
    (planted / "reference.py").write_bytes(b"\xef\xbb\xbf" + reference.replace("\n", "\r\n").encode())
    return belay("test", planted, *options)


@pytest.mark.parametrize(("kind", "options"), [("elementwise", []), ("broadcast", ["--dtype=bfloat16"])])
def test_a_new_package_passes(tmp_path: Path, kind: str, options: list[str]) -> None:
    assert belay("new", tmp_path / "scaled_add", "--kind", kind).returncode == 0
    finished = belay("test", tmp_path / "scaled_add", *options)
    assert finished.returncode == 0, finished.stdout
    assert "warning" not in finished.stdout
    assert ("tiling failed" in finished.stdout) == (kind == "elementwise")
    for chip in "ascend910b", "ascend910_93", "ascend950":
        skipped = "0" if kind == "broadcast" else r"[1-9]\d"
        assert re.search(
            rf"ok +ScaledAdd {chip} bfloat16 .*: \d\d+ passed, {skipped} skipped", finished.stdout
        )


def test_new_refuses_bad_names_and_keeps_files(tmp_path: Path) -> None:
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken/reference.py").write_text("mine")
    for name, words in ("taken", "exists already"), ("2d", "start with a letter"), ("a;b", "letters, digits"):
        finished = belay("new", tmp_path / name)
        assert finished.returncode == 1 and words in finished.stdout
    assert [file.read_text() for file in tmp_path.rglob("*.*")] == ["mine"]


def test_the_built_in_xdivy_passes() -> None:
    finished = belay("test", HERE / "../../ops/xdivy", "--dtype=bfloat16")
    assert finished.returncode == 0, finished.stdout


def test_every_kind_of_port() -> None:
    finished = belay("test", HERE / "../packages/sample")
    assert finished.returncode == 0, finished.stdout
    assert re.search(r"ok +ScaledSum ascend910b int32 scale=2.0: \d\d+ passed", finished.stdout)
    assert "Prefix ascend910b float32,int64: 2 passed" in finished.stdout
    assert "Prefix gets no generated cases, because its tiling reads the values of count" in finished.stdout


def test_without_a_bug_nothing_fails(outcomes: list[ElementTree.Element]) -> None:
    assert [child.tag for child in outcomes[0]] == ["system-out"]
    assert "tiling failed" in outcomes[0].findtext("system-out", "")


@pytest.mark.parametrize("bug", range(1, len(PLANTED) + 1))
def test_planted_bugs_are_found_and_shrunk(outcomes: list[ElementTree.Element], bug: int) -> None:
    kind, shapes = PLANTED[bug - 1]
    assert re.match(f"{kind} with {shapes} bug={bug}", outcomes[bug].findtext("failure", ""))


def test_the_printed_command_repeats_a_failure(outcomes: list[ElementTree.Element]) -> None:
    *_, element, command = outcomes[14].findtext("failure", "").splitlines()
    assert re.search(r"y\[0\] is 3e\+38, expected \S+ for x1 = ", element)
    finished = belay(*shlex.split(command.removeprefix("Repeat it: belay ")))
    assert finished.returncode == 1 and element in finished.stdout


def test_own_cases_and_tolerances(planted: Path) -> None:
    reference = (
        "GENERATE = False\nCASES = [{'x1': (4, 5), 'x2': (4, 5)}, {'x1': [1, 2], 'x2': 5, 'bug': 0}]\n"
        "TOLERANCES = {'float32': (0, 0.02)}\n"
        "def reference(x1, x2, bug):\n    return x1 + x2 + (0.01 if x1.ndim == 2 else 0.03)\n"
    )
    printed = run_with(planted, reference).stdout
    assert "1 cases passed, 0 skipped, 1 failed" in printed and "y[1] is 7.0, expected 7.03" in printed


def test_a_run_that_tries_nothing_fails(planted: Path) -> None:
    finished = run_with(
        planted, "def reference(x1, x2, bug):\n    assert x1.size == 0, 'no'\n    return x1\n"
    )
    assert finished.returncode == 1
    assert (
        "AssertionError: no (line 2)" in finished.stdout and "No case reached the kernel" in finished.stdout
    )


@pytest.mark.parametrize(
    ("reference", "words"),
    [
        ("def reference(:\n", "SyntaxError"),
        (ADD + "ATTRIBUTES = {'bgu': [1]}\n", "'bgu', which is not one of: bug"),
    ],
)
def test_a_bad_reference_is_named(planted: Path, reference: str, words: str) -> None:
    finished = run_with(planted, reference)
    assert finished.returncode == 2 and words in finished.stdout and "Traceback" not in finished.stdout


def test_the_text_of_a_case_reads_back_or_is_refused() -> None:
    ports = [SimpleNamespace(name=name) for name in ("xs", "bias", "mask")]
    operator: Any = SimpleNamespace(name="Op", inputs=ports, attributes=["mode", "axes"])
    case = Case((((3, 0), (2,)), ((),), ()), {"mode": 'it\'s "a" b', "axes": [1, -2]}, True, 7, 1)
    text = case.text(operator)
    assert parse_case(text, operator) == case

    rng = random.Random(1)
    refused = 0
    for _ in range(2000):
        try:
            parse_case(
                "".join(c if rng.random() < 0.95 else rng.choice("x=,'\"\\ @-²[") for c in text), operator
            )
        except UsageError:
            refused += 1
    assert 0 < refused < 2000
