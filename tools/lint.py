"""Formats and lints the given files, or every file in the repository."""

import argparse
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import api_table
import layers

ROOT = Path(__file__).resolve().parent.parent
CXX_SUFFIXES = {".h", ".hpp", ".cpp", ".cc", ".asc"}


def repository_files() -> list[Path]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(command, cwd=ROOT, text=True).split("\0")
    return [ROOT / name for name in names if (ROOT / name).is_file()]


def run(command: list[str], files: list[Path]) -> bool:
    if not files:
        return True
    result = subprocess.run([*command, *map(str, files)], cwd=ROOT, capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout + result.stderr, end="", flush=True)
    return result.returncode == 0


def clang_tidy(files: list[Path], builds: list[Path]) -> bool:
    """Lints the files that a build compiles; headers are seen through them."""
    build_of = {
        Path(entry["file"]): build
        for build in builds
        for entry in json.loads((build / "compile_commands.json").read_text())
    }
    unity_files = [unit for unit in build_of if unit.parent.name == "Unity"]
    files = files + [unit for unit in unity_files if any(str(file) in unit.read_text() for file in files)]

    def tidy(file: Path) -> bool:
        # One SIMD target shows all of a Highway file's code.
        options = ["--quiet", "--extra-arg=-DHWY_COMPILE_ONLY_STATIC", "-p", str(build_of[file])]
        return run(["clang-tidy", "--config-file=.clang-tidy", *options], [file])

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return all(list(pool.map(tidy, [file for file in files if file in build_of])))


def mypy(files: list[Path]) -> bool:
    """Checks source alone, a top-level folder at a time: each is a root for imports."""
    roots = {file.relative_to(ROOT).parts[0] for file in files} - {"tests"}
    passed = True
    for root in sorted(roots):
        os.environ["MYPYPATH"] = str(ROOT / root)
        passed &= run(["mypy"], [file for file in files if file.is_relative_to(ROOT / root)])
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, action="append", help="a folder with compile_commands.json")
    parser.add_argument("--format", action="store_true", help="rewrite files instead of checking them")
    parser.add_argument("files", type=Path, nargs="*")
    arguments = parser.parse_args()

    files = [file.resolve() for file in arguments.files] or repository_files()
    cxx = [file for file in files if file.suffix in CXX_SUFFIXES]
    python = [file for file in files if file.suffix == ".py"]
    whole_tree = not arguments.files
    if arguments.format:
        if whole_tree:
            api_table.write(ROOT)
        results = [
            run(["clang-format", "-i"], cxx),
            run(["ruff", "check", "--select=I", "--fix"], python),
            run(["ruff", "format"], python),
        ]
    else:
        results = [
            run(["clang-format", "--dry-run", "--Werror"], cxx),
            run(["ruff", "format", "--check"], python),
            run(["ruff", "check"], python),
            mypy(python),
            layers.check(ROOT, cxx),
            not whole_tree or api_table.check(ROOT),
            clang_tidy(cxx, arguments.build),
        ]
        print(f"lint: {len(cxx)} C++ and {len(python)} Python files, {results.count(False)} checks failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
