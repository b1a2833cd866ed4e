import itertools
import json
import subprocess
from collections import defaultdict
from pathlib import Path

ADD = Path(__file__).parents[2] / "examples/add.asc"


def trace_of(folder, threads):
    file = folder / "trace.json"
    command = ["belay", "run", "--threads", str(threads), "--trace", file, ADD]
    summary = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return json.loads(file.read_text()), summary


def test_trace_has_a_track_for_each_core_and_pipe_with_source_lines(tmp_path):
    trace, summary = trace_of(tmp_path, threads=2)
    assert "global memory: 2097152 bytes read, 1048576 written" in summary
    assert "peak use: UB 98304 bytes" in summary
    assert trace["otherData"]["kernels"]["add"]["busiest_pipe"] == "MTE2"

    events = trace["traceEvents"]
    pipes = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
    work = ["kernel (estimated times)", "MTE2 (copy in)", "V (vector)", "MTE3 (copy out)"]
    assert [pipes[track] for track in sorted(pipes)] == [*work, "V (waits)", "MTE3 (waits)"] * 8
    tracks = defaultdict(list)
    for event in events:
        if event["ph"] == "X" and event["tid"] in pipes:
            tracks[event["tid"]].append(event)
    for spans in tracks.values():
        assert all(round(a["ts"] + a["dur"], 3) <= b["ts"] for a, b in itertools.pairwise(spans))

    line = next(n for n, text in enumerate(ADD.read_text().splitlines(), 1) if "Add(z_tile" in text)
    assert [e["args"]["source"] for e in events if e["name"] == "Add"] == [f"add.asc:{line}"] * 64
    assert any(e["name"] == "wait: DeQue" and pipes[e["tid"]] == "V (waits)" for e in events)
    assert trace_of(tmp_path, threads=1)[0] == trace


def test_simt_accesses_show_with_checks_on_or_off(tmp_path):
    for checks in ([], ["--no-check"]):
        options = [*checks, "--soc", "ascend950", "-X--enable-simt", "--trace", tmp_path / "trace.json"]
        command = ["belay", "run", *options, ADD.with_name("reverse.asc")]
        summary = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        assert "global memory: 65536 bytes read, 65536 written" in summary


def test_each_rank_writes_a_trace_of_its_own(tmp_path):
    subprocess.run(["belay", "run", "-n", "2", "--trace", tmp_path / "job.json", ADD], check=True)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["job.rank0.json", "job.rank1.json"]
