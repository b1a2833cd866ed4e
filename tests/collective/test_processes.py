"""The C API between processes: on one host, and between hosts that are network namespaces."""

import json
import os
import shutil
import subprocess
import sys
import time
import uuid
from pathlib import Path

import pytest

RANK = [sys.executable, str(Path(__file__).with_name("rank.py"))]
# Two ranks that find their job in the environment. Each prints its place.
MEMBER = Path(os.environ["ASCEND_HOME_PATH"]).parent / "tests/collective/collective_member_tests"


def run_together(commands, **variables):
    # The port is below those that the system hands out by itself.
    environment = {**os.environ, "HCCL_EXEC_TIMEOUT": "120", "HCCL_IF_BASE_PORT": "20000", **variables}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    processes = [subprocess.Popen(command, env=environment, text=True, **pipes) for command in commands]
    try:
        return [(process.communicate(timeout=200)[0], process.returncode) for process in processes]
    finally:
        for process in processes:
            process.kill()


def run_job(folder, scenario, hosts, ranks_per_host, absent=(), **variables):
    """`hosts` maps each address to the command that enters its host."""
    servers = [
        {
            "server_id": address,
            "device": [{"rank_id": str(host * ranks_per_host + i)} for i in range(ranks_per_host)],
        }
        for host, address in enumerate(hosts)
    ]
    table = folder / "ranks.json"
    table.write_text(json.dumps({"server_list": servers}))
    commands = {
        rank: [*list(hosts.values())[rank // ranks_per_host], "env", f"RANK_ID={rank}", *RANK, scenario]
        for rank in range(len(hosts) * ranks_per_host)
    }
    present = [command for rank, command in commands.items() if rank not in absent]
    return run_together(present, RANK_TABLE_FILE=str(table), JOB_ID=str(folder), **variables)


ONE_HOST = {"here": []}


@pytest.fixture
def unplugged_hosts():
    """Two namespaces that can reach nothing but each other, and that only once the second's net0 is up."""
    names = [f"belay{uuid.uuid4().hex[:8]}" for _ in range(2)]
    if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", names[0]]).returncode != 0:
        pytest.skip("making network namespaces needs root and iproute2")
    hosts = {f"198.51.100.{i + 1}": ["ip", "netns", "exec", name] for i, name in enumerate(names)}
    commands = [
        f"netns add {names[1]}",
        f"link add net0 netns {names[0]} type veth peer name net0 netns {names[1]}",
    ]
    for name, address in zip(names, hosts, strict=True):
        commands += [f"-n {name} addr add {address}/24 dev net0", f"-n {name} link set lo up"]
    commands.append(f"-n {names[0]} link set net0 up")
    try:
        for command in commands:
            subprocess.run(["ip", *command.split()], check=True)
        yield hosts
    finally:
        for name in names:
            subprocess.run(["ip", "netns", "delete", name])


@pytest.fixture
def two_hosts(unplugged_hosts):
    for enter in unplugged_hosts.values():
        subprocess.run([*enter, "ip", "link", "set", "net0", "up"], check=True)
    for enter in unplugged_hosts.values():
        while "state UP" not in subprocess.check_output([*enter, "ip", "link", "show", "net0"], text=True):
            time.sleep(0.05)
    return unplugged_hosts


@pytest.fixture(params=["one host", "two hosts"])
def pair(request, tmp_path):
    hosts = ONE_HOST if request.param == "one host" else request.getfixturevalue("two_hosts")
    return lambda scenario, **variables: run_job(tmp_path, scenario, hosts, 2 // len(hosts), **variables)


def assert_succeeded(results):
    assert [status for _, status in results] == [0] * len(results), "\n".join(text for text, _ in results)


@pytest.mark.parametrize("size", [1, 2, 3, 8])
def test_every_operation_matches_numpy(tmp_path, size):
    assert_succeeded(run_job(tmp_path, "everything", ONE_HOST, size))


def test_every_operation_matches_numpy_between_hosts(tmp_path, two_hosts):
    assert_succeeded(run_job(tmp_path, "everything", two_hosts, 2))


@pytest.mark.parametrize("size", [2, 3])
def test_results_that_outgrow_the_cache(tmp_path, size):
    assert_succeeded(run_job(tmp_path, "large", ONE_HOST, size))


def assert_places(results, *places):
    assert_succeeded(results)
    for (text, _), (rank, server) in zip(results, places, strict=True):
        assert f"rank {rank} on server {server}" in text


@pytest.mark.parametrize(
    ("rank", "size", "name"),
    [
        ("RANK", "WORLD_SIZE", "MASTER_PORT"),
        ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "PMIX_NAMESPACE"),
    ],
)
def test_the_variables_of_torchrun_and_mpirun_start_a_job(rank, size, name):
    commands = [["env", f"{rank}={each}", MEMBER] for each in range(2)]
    assert_places(run_together(commands, **{size: "2", name: str(os.getpid())}), (0, 0), (1, 0))


def test_the_cm_variables_start_a_job(two_hosts):
    chief, other = two_hosts

    def run(*workers):
        commands = [
            [*two_hosts[host], "env", f"CM_WORKER_IP={host}", f"ASCEND_DEVICE_ID={device}", MEMBER]
            for host, device in workers
        ]
        size = str(len(workers))
        return run_together(
            commands, CM_CHIEF_IP=chief, CM_CHIEF_PORT="20000", CM_CHIEF_DEVICE="3", CM_WORKER_SIZE=size
        )

    assert_places(run((other, 0), (chief, 3)), (1, 1), (0, 0))
    assert_places(run((chief, 3), (chief, 2)), (1, 0), (0, 0))
    assert (
        f"two workers at {other} have the ASCEND_DEVICE_ID 1" in run((chief, 3), (other, 1), (other, 1))[0][0]
    )


def test_a_link_that_comes_up_late_is_waited_for(tmp_path, unplugged_hosts):
    unplugged_hosts["198.51.100.2"] += ["sh", "-c", '(sleep 1; ip link set net0 up) & exec "$@"', "sh"]
    assert_succeeded(run_job(tmp_path, "transfers", unplugged_hosts, 1))


def test_a_link_that_stays_down_is_named(tmp_path, unplugged_hosts):
    [(first, _), (second, _)] = run_job(tmp_path, "transfers", unplugged_hosts, 1, HCCL_CONNECT_TIMEOUT="0.1")
    assert "the interface net0 is not running" in first
    assert "no route to 198.51.100.1 came up within 0.1 s" in second


def test_belay_run_starts_ranks():
    assert_succeeded(run_together([["belay", "run", "-n", "2", "--", MEMBER]]))


def test_a_disagreement_names_both_sides_and_the_job_goes_on(pair):
    results = pair("disagreements")
    assert_succeeded(results)
    for expected in [
        "rank 0 is in AllReduce (sum) of 1000 float, but rank 1 is in AllReduce (sum) of 1001 float",
        "of 8 float, but rank 1 is in AllReduce (sum) of 8 int32_t",
        "with root 0, but rank 1 is in Broadcast of 8 float with root 1",
        "rank 0 is in AllGather of 8 float, but rank 1 is in Barrier",
    ]:
        assert expected in results[0][0]


def test_a_killed_rank_fails_the_other(pair):
    assert "rank 1 has ended or failed" in pair("killed")[0][0]


def test_a_timeout_says_who_was_missing(pair):
    assert "waited 0.2 s in Barrier for rank 1" in pair("late", HCCL_EXEC_TIMEOUT="0.2")[0][0]


def test_a_rank_that_never_starts_is_named(tmp_path):
    [(text, _)] = run_job(tmp_path, "everything", ONE_HOST, 3, absent=[1, 2], HCCL_CONNECT_TIMEOUT="0.2")
    assert "rank 1, 2 did not join" in text


def test_a_job_on_one_host_keeps_no_socket_and_no_named_file(tmp_path):
    results = run_job(tmp_path, "traces", ONE_HOST, 2)
    assert_succeeded(results)
    for text, _ in results:
        assert "/memfd:" in text
        assert "socket:" not in text and "/dev/shm" not in text


@pytest.mark.skipif(os.getuid() != 0, reason="changing user needs root")
def test_another_user_cannot_open_the_shared_memory(tmp_path):
    for text, _ in run_job(tmp_path, "read_as_another_user", ONE_HOST, 2):
        assert text.count("Permission denied") == len(text.splitlines()) >= 2
