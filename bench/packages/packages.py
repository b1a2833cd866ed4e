"""The time to build a package should not depend on how many variants its kernel has."""

import itertools
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from compare import compare

XDIVY = Path(__file__).parents[2] / "ops/xdivy"
PLAIN_SOURCES = ["op_host/xdivy_def.cpp", "op_host/xdivy_tiling.cpp", "op_kernel"]
DTYPES = 3


def builder(folder: Path, ranks: int) -> Callable[[], object]:
    """Xdivy with more values of its template parameter. Every build follows an edit of the kernel."""
    (folder / "op_host").mkdir(parents=True)
    for name in PLAIN_SOURCES:
        (shutil.copytree if (XDIVY / name).is_dir() else shutil.copy)(XDIVY / name, folder / name)
    header, kernel = folder / "op_kernel/xdivy_tiling.h", folder / "op_kernel/xdivy.cpp"
    values = ", ".join(str(4 + step) for step in range(ranks))
    text = header.read_text().replace("(RANK, 1,", "(RANK, 8,").replace("UI_LIST, 4, 8", f"UI_LIST, {values}")
    header.write_text(text)
    source, edits = kernel.read_text(), itertools.count()

    def build() -> None:
        kernel.write_text(f"{source}// Edit {next(edits)}\n")
        subprocess.run(["belay", "build", folder, "--install-path", folder], check=True, capture_output=True)

    return build


with tempfile.TemporaryDirectory() as scratch:
    few, many = builder(Path(scratch, "few"), 1), builder(Path(scratch, "many"), 201 // DTYPES)
    compare("Build a package of 201 kernel variants, against one of 3", few, many, runs=1)
