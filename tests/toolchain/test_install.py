"""`cmake --install` gives a toolkit that needs neither the sources nor the build folder."""

import os
import re
from pathlib import Path

BUILD = Path(os.environ["ASCEND_HOME_PATH"]).parent
ROOT = Path(__file__).parents[2]


def test_an_installed_toolkit_stands_alone_and_can_be_moved(project, tmp_path):
    project.run("cmake", "--install", BUILD, "--prefix", tmp_path / "first")
    toolkit = (tmp_path / "first").rename(tmp_path / "moved here")
    links = [path for path in toolkit.rglob("*") if path.is_symlink() and path.name != "llvm"]
    assert links
    assert [link for link in links if not link.resolve().is_relative_to(toolkit)] == []

    project.write(
        {
            "main.asc": """
        #include "harness.h"
        __global__ void store(int* out) { *out = 5; }
        int main() { int* out = start(); store<<<1>>>(out); show(out); }
    """
        }
    )
    script = (
        'source "$0/set_env.sh" && belay run main.asc && ldd "$0"/bin/{belay,bisheng} "$0/lib64/libbelay.so"'
    )
    words = project.run(
        "bash", "-c", script, toolkit, LD_LIBRARY_PATH="", BELAY_CACHE=str(tmp_path / "cache")
    )
    assert words[0] == "5"
    assert not any(str(BUILD) in word for word in words)


def test_installing_leaves_other_folders_alone(project):
    assert "holds other files" in project.fail("cmake", "--install", BUILD, "--prefix", project.folder)
    assert [file.name for file in project.folder.iterdir()] == ["harness.h"]


def test_the_conda_recipe_lists_all_that_the_build_needs():
    def packages(file):
        return set(
            re.findall(r"^ +- ([a-z][\w-]*?)(?:_linux-64|_\$|[ =]|$)", (ROOT / file).read_text(), re.M)
        )

    only_for_development = {
        "ccache",
        "clang-tools",
        "compiler-rt",
        "gtest",
        "hypothesis",
        "mypy",
        "pytest",
        "ruff",
    }
    assert packages("environments/core.yml") - packages("packaging/conda/recipe.yaml") <= only_for_development
