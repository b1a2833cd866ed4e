"""Results, for the terminal and as JUnit XML."""

import re
import sys
import textwrap
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

MOST_REASONS = 3


@dataclass
class Result:
    """Of one operator with one choice of chip, dtypes and attributes."""

    suite: str
    name: str
    passed: int = 0
    launched: int = 0  # Cases with empty outputs pass without a kernel.
    skipped: Counter[str] = field(default_factory=Counter)  # By the first reason that had those words.
    failure_kind: str = ""
    failure: str = ""
    seconds: float = 0

    def skip(self, reason: str, count: int = 1) -> None:
        def gist(text: str) -> str:
            return re.sub(r"\[[^]]*\]|\([^)]*\)|\d+", "", text)

        self.skipped[next((known for known in self.skipped if gist(known) == gist(reason)), reason)] += count

    def reasons(self) -> str:
        return "\n".join(
            f"skipped {count} like: {why}" for why, count in self.skipped.most_common(MOST_REASONS)
        )


def show_progress(text: str) -> None:
    if sys.stdout.isatty():
        print(f"\r\033[K{text}", end="", flush=True)


def show(result: Result) -> None:
    show_progress("")
    verdict = "FAILED" if result.failure else "ok" if result.launched else "untried"
    counts = f"{result.passed} passed, {result.skipped.total()} skipped, {result.seconds:.1f} s"
    print(f"{verdict:7} {result.suite} {result.name}: {counts}", flush=True)
    if details := result.failure or ("" if result.launched else result.reasons()):
        print(textwrap.indent(details, "    "), flush=True)


def summary(results: list[Result], seed: int) -> str:
    """Says why cases were skipped, since a tiling or a reference may refuse more than its author meant."""
    tried = Result("", "")
    for result in results:
        for reason, count in result.skipped.items() if result.launched else ():
            tried.skip(reason, count)
    passed = sum(result.passed for result in results)
    skipped = sum(result.skipped.total() for result in results)
    failed = sum(bool(result.failure) for result in results)
    return (
        f"{tried.reasons()}\n{passed} cases passed, {skipped} skipped, {failed} failed (seed {seed})".lstrip()
    )


def write_junit(results: list[Result], file: Path) -> None:
    root = ElementTree.Element("testsuites", name="belay test")
    for name in dict.fromkeys(result.suite for result in results):
        members = [result for result in results if result.suite == name]
        suite = ElementTree.SubElement(root, "testsuite", name=name, tests=str(len(members)))
        for result in members:
            test = ElementTree.SubElement(
                suite, "testcase", classname=name, name=_printable(result.name), time=f"{result.seconds:.3f}"
            )
            if result.failure:
                ElementTree.SubElement(test, "failure", message=result.failure_kind).text = _printable(
                    result.failure
                )
            elif not result.launched:
                ElementTree.SubElement(test, "skipped", message="no case reached the kernel")
            counts = f"{result.passed} passed, {result.skipped.total()} skipped\n"
            ElementTree.SubElement(test, "system-out").text = _printable(counts + result.reasons())
        suite.set("failures", str(len(suite.findall("*/failure"))))
        suite.set("skipped", str(len(suite.findall("*/skipped"))))
    ElementTree.indent(root)
    ElementTree.ElementTree(root).write(file, encoding="utf-8", xml_declaration=True)


def _printable(text: str) -> str:
    """XML cannot hold control characters, even escaped."""
    return re.sub(r"[\x00-\x08\x0b-\x1f]", "?", text)
