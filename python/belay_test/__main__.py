"""The options and the exit status of `belay test`."""

import argparse
import os
import signal
import sys
import tempfile
from pathlib import Path

from belay_test.definition import UsageError
from belay_test.report import Result, show, show_progress, summary, write_junit
from belay_test.session import Session

FAILED = 1
COULD_NOT_RUN = 2


def parse_options() -> argparse.Namespace:
    description = "Builds a package and compares it, with checks on, with reference() in its reference.py."
    parser = argparse.ArgumentParser("belay test", description=description)
    add = parser.add_argument
    add("folder", type=Path, help="a folder with op_host/, op_kernel/ and reference.py")
    add(
        "--soc",
        default=os.environ.get("BELAY_SOC"),
        metavar="NAME",
        help="one chip, not all that the OpDef names",
    )
    add("--op", metavar="TYPE", help="one operator of the package")
    add("--dtype", metavar="NAMES", help="one choice of the inputs' dtypes: float16, or float32,int64")
    add("--seed", type=int, default=0, metavar="N", help="of the random shapes and values (default 0)")
    add("--case", metavar="TEXT", help="one case, such as 'x1=3x4 x2=4 alpha=0.5'")
    add("--junit", type=Path, metavar="FILE", help="write the results as JUnit XML")
    add(
        "--timeout",
        type=float,
        default=300,
        metavar="S",
        help="for a case, with its compilation (default 300)",
    )
    add("-D", dest="macros", action="append", default=[], metavar="NAME[=VALUE]", help="define a macro")
    add(
        "-I",
        dest="includes",
        action="append",
        default=[],
        metavar="FOLDER",
        help="search a folder for headers",
    )
    options = parser.parse_args()
    if options.seed < 0:
        parser.error("--seed cannot be negative")
    if not 0 < options.timeout < 1e9:
        parser.error("--timeout must be a positive number of seconds")
    if options.junit and (options.junit.is_dir() or not options.junit.parent.is_dir()):
        parser.error(f"--junit {options.junit} must name a file in a folder that exists")
    return options


def run(options: argparse.Namespace, results: list[Result]) -> None:
    with tempfile.TemporaryDirectory(prefix="belay-test") as scratch:
        session = Session(options, Path(scratch))
        for result in session.results():
            results.append(result)
            show(result)
    for note in session.notes:
        print(note)
    if not results:
        raise UsageError("nothing was tried")
    print(summary(results, options.seed))


def main() -> int:
    options = parse_options()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    results: list[Result] = []
    try:
        run(options, results)
        status = FAILED if any(result.failure for result in results) else 0
    except (UsageError, MemoryError, KeyboardInterrupt) as error:
        message = str(error) or "interrupted"
        show_progress("")
        print(f"belay: error: {message}", file=sys.stderr)
        results.append(Result("belay test", "run", failure_kind="could not run", failure=message))
        status = COULD_NOT_RUN
    if options.junit:
        write_junit(results, options.junit)
    return status


if __name__ == "__main__":
    sys.exit(main())
