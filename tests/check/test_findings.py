"""Runs faulty kernels and their corrected twins as a user would."""

import json
import os
import re
import shlex
import subprocess
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

KERNELS = Path(__file__).parent / "kernels"
ROOT = Path(__file__).parents[2]


class Bug(NamedTuple):
    file: Path
    kernel: str
    severity: str
    rule: str
    line: int


def marked_bugs():
    for file in sorted(KERNELS.glob("*.asc")):
        kernel = None
        for number, text in enumerate(file.read_text().splitlines(), 1):
            if name := re.search(r"^__global__ .*void (\w+)\(", text):
                kernel = name[1]
            elif mark := re.search(r"// (error|warning): ([a-z-]+)$", text):
                yield Bug(file, kernel, mark[1], mark[2], number + 1)


BUGS = {bug.kernel: bug for bug in marked_bugs()}
RACE = BUGS["compute_before_the_copy_lands"]


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    @cache
    def build(file):
        output = tmp_path_factory.mktemp("build") / file.stem
        options = re.findall(r"^// options: (\S+)", file.read_text(), re.MULTILINE)
        subprocess.run(["bisheng", "--npu-arch=dav-2201", *options, file, "-o", output], check=True)
        return str(output)

    return build


@pytest.fixture
def run(tmp_path):
    def start(*command, **variables):
        environment = os.environ | {f"BELAY_{name.upper()}": str(value) for name, value in variables.items()}
        return subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)

    return start


def report_in(folder):
    return json.loads((folder / "report.json").read_text())


@pytest.mark.parametrize("bug", BUGS.values(), ids=BUGS)
def test_faulty_kernel_is_reported_and_its_twin_is_not(bug, program, run, tmp_path):
    faulty = run(program(bug.file), bug.kernel, "faulty", report="report.json")
    found = [(f["severity"], f["rule"], Path(f["file"]), f["line"]) for f in report_in(tmp_path)["findings"]]
    assert found == [(bug.severity, bug.rule, bug.file, bug.line)], faulty.stderr
    assert f"{bug.file.name}:{bug.line}: {bug.severity}: [{bug.rule}]" in faulty.stderr
    expected = (66, "synchronise failed\n") if bug.severity == "error" else (0, "synchronise succeeded\n")
    assert (faulty.returncode, faulty.stdout) == expected

    twin = run(program(bug.file), bug.kernel, "correct")
    assert (twin.returncode, twin.stdout, twin.stderr) == (0, "synchronise succeeded\n", "")


def test_a_race_names_both_lines_and_the_fix(program, run):
    assert run(program(RACE.file), RACE.kernel, "faulty").stderr.splitlines()[:3] == [
        f"{RACE.file}:{RACE.line}: error: [pipe-race] Muls (V) reads UB[0, 1024) "
        "while DataCopy (MTE2) may still be writing it",
        f"{RACE.file}:{RACE.line - 3}: note: the write",
        f"  kernel {RACE.kernel}, core 0 (and 7 more). "
        "Order them with EnQue/DeQue, or SetFlag/WaitFlag<HardEvent::MTE2_V>.",
    ]


def test_a_pointer_that_counts_back_is_held_to_the_tensor_that_it_ends(program, run):
    bug = BUGS["counting_back_goes_too_far"]
    text = run(program(bug.file), bug.kernel, "faulty").stderr
    assert "a raw pointer writes UB[1020, 1024), outside the buffer at UB[1024, 2048)" in text


def test_undefined_bytes_are_traced_to_their_origin(program, run):
    bug = BUGS["ring_slot_never_zeroed"]
    text = run(program(bug.file), bug.kernel, "faulty").stderr
    assert "writes undefined bytes to GM[2048, 3072): UB[2048, 3072) was never written" in text
    assert "note: Add reads UB[2048, 3072)" in text


@pytest.mark.parametrize(
    "bug", [bug for bug in BUGS.values() if bug.rule == "core-race"], ids=lambda b: b.kernel
)
def test_findings_do_not_depend_on_threads(bug, program, run):
    texts = {run(program(bug.file), bug.kernel, "faulty", threads=count).stderr for count in (1, 2, 5)}
    assert len(texts) == 1


def test_repeats_fold_and_fail_every_synchronisation(program, run, tmp_path):
    launches = [RACE.kernel, "faulty", RACE.kernel, "correct", RACE.kernel, "faulty"]
    result = run(program(RACE.file), *launches, report="report.json")
    assert result.stdout.split()[1::2] == ["failed", "succeeded", "failed"]
    assert result.stderr.count("note: the write") == 1
    report = report_in(tmp_path)
    assert (report["version"], report["kernels_checked"], report["errors"]) == (1, 3, 1)
    assert (report["findings"][0]["cores"], report["findings"][0]["count"]) == (8, 16)


def test_a_program_that_fails_keeps_its_status(program, run):
    assert run(program(RACE.file), RACE.kernel, "faulty", "3").returncode == 3
    assert run("belay", "run", "--", program(RACE.file), RACE.kernel, "faulty", "3").returncode == 3


def test_checks_switch_off_without_a_rebuild_but_deadlocks_still_end(program, run):
    result = run("belay", "run", "--no-check", "--", program(RACE.file), RACE.kernel, "faulty")
    assert result.returncode == 0
    assert "0 kernels checked, 1 run without checks" in result.stderr
    assert run(program(RACE.file), "wait_that_no_set_matches", "faulty", check=0).returncode == 66


def test_summary_covers_children_whose_status_is_lost(program, run, tmp_path):
    child = f"{shlex.quote(program(RACE.file))} {RACE.kernel}"
    script = f"cd /; {child} faulty & {child} correct & belay run -- {child} faulty; wait; true"
    result = run("belay", "run", "--report", "report.json", "--", "bash", "-c", script)
    assert result.returncode == 66
    assert result.stderr.splitlines()[-1] == "belay: 3 kernels checked: 1 error, 0 warnings"
    assert report_in(tmp_path)["findings"][0]["count"] == 16


def test_summary_says_when_no_kernel_ran(run):
    result = run("belay", "run", "--", "true")
    assert (result.returncode, result.stderr) == (0, "belay: no kernel ran\n")


@pytest.mark.parametrize(
    ("place", "status"), [(f"races.asc:{RACE.line}", 0), ("kernels/*", 0), ("races.asc:1", 66)]
)
def test_suppression(place, status, program, run, tmp_path):
    entries = [{"rule": "pipe-race", "place": place, "reason": "a test"}]
    text = json.dumps({"version": 1, "suppressions": entries}, indent=1)
    (tmp_path / "known.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    result = run(
        "belay", "run", "--suppressions", "known.json", "--", program(RACE.file), RACE.kernel, "faulty"
    )
    assert result.returncode == status
    assert ("1 suppressed" in result.stderr) == (status == 0)


@pytest.mark.parametrize(
    ("option", "path"), [("--report", "missing/r.json"), ("--report", "."), ("--suppressions", "none")]
)
def test_unusable_file_is_refused_before_the_program_runs(option, path, run):
    result = run("belay", "run", option, path, "--", "echo", "ran")
    assert (result.returncode, result.stdout) == (1, "")
    assert "cannot" in result.stderr


def test_demo(run):
    result = run(ROOT / "examples/demo.sh")
    assert result.returncode == 0, result.stdout
    assert "error: [pipe-race] Muls" in result.stdout
    assert result.stdout.endswith("belay: 1 kernel checked: 0 errors, 0 warnings\n")
