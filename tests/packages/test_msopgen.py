"""Projects from descriptions in JSON."""

import json
import subprocess
from pathlib import Path
from typing import Any

import pytest

PORT = {"name": "x", "param_type": "required", "format": ["ND", "ND"], "type": ["fp16", "float"]}
ATTRIBUTES = [
    {"name": "axes", "type": "list_int", "param_type": "optional", "default_value": "[1, 2]"},
    {"name": "mode", "type": "string", "param_type": "optional", "default_value": 'a "b" \\'},
]
OPERATOR = {"op": "scale_2d", "input_desc": [PORT], "output_desc": [PORT | {"name": "y"}], "attr": ATTRIBUTES}


def generate(folder: Path, operator: dict[str, Any], *options: str) -> subprocess.CompletedProcess[str]:
    (folder / "op.json").write_text(json.dumps([operator], indent=1), encoding="utf-8-sig", newline="\r\n")
    command = [
        "msopgen",
        "gen",
        "-i",
        "op.json",
        "-c",
        "ai_core-Ascend910B1",
        "-lan",
        "cpp",
        "-out",
        "project",
    ]
    return subprocess.run([*command, *options], cwd=folder, text=True, capture_output=True)


def test_a_new_project_builds_its_installer(tmp_path: Path) -> None:
    assert generate(tmp_path, OPERATOR, "-f", "tf").returncode == 0
    subprocess.run([tmp_path / "project/build.sh"], check=True)
    [installer] = (tmp_path / "project/build_out").glob("custom_opp_*.run")
    subprocess.run([installer, f"--install-path={tmp_path}"], check=True)
    prototype = (tmp_path / "vendors/customize/op_proto/inc/op_proto.h").read_text()
    assert "REG_OP(Scale2d)" in prototype
    assert ".ATTR(axes, ListInt, {1, 2})" in prototype
    assert (tmp_path / "vendors/customize/framework/tensorflow/libcust_tf_parsers.so").is_file()


def test_no_file_is_overwritten(tmp_path: Path) -> None:
    assert "is no project" in generate(tmp_path, OPERATOR, "-m", "1").stderr
    generate(tmp_path, OPERATOR)
    kernel = tmp_path / "project/op_kernel/scale2d.cpp"
    kernel.write_text("my work")
    assert "exists already" in generate(tmp_path, OPERATOR).stderr
    assert generate(tmp_path, OPERATOR | {"op": "Other"}, "-m", "1").returncode == 0
    assert kernel.read_text() == "my work"
    assert kernel.with_name("other.cpp").is_file()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"op": "../up"}, '"op" is "../up", and must be a C++ identifier'),
        ({"input_desc": [PORT | {"type": ["float", "real"]}]}, 'the type of x has "real"'),
        ({"input_desc": [PORT | {"type": ["float"]}]}, "x has 1 types and 2 formats"),
        ({"output_desc": "y"}, "output_desc must be a list of objects"),
        ({"attr": [{"name": "n", "type": "int", "default_value": "f()"}]}, "the default_value of n"),
    ],
)
def test_bad_descriptions_are_refused(tmp_path: Path, change: dict[str, Any], cause: str) -> None:
    assert cause in generate(tmp_path, OPERATOR | change).stderr
    assert not (tmp_path / "project").exists()
