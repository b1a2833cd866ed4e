"""Builds a package, and takes each of its operators through every chip, dtype and choice of attributes."""

import shlex
import subprocess
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from belay_test.case import Case, parse_case
from belay_test.definition import Operator, UsageError
from belay_test.device import BELAY, Device, Failure, Refused
from belay_test.generate import generated_cases, own_cases, why_none_are_generated
from belay_test.reference import Reference, check_names, load_module
from belay_test.report import Result, show_progress
from belay_test.shrink import shrink
from belay_test.variant import Variant, dtypes_label

BROADCAST_HINT = (
    "If the operator does not broadcast, refuse such shapes in tiling, or set BROADCASTS = False."
)


class Session:
    def __init__(self, options: Namespace, scratch: Path) -> None:
        self._options = options
        self._scratch = scratch
        self._module = load_module(options.folder.absolute() / "reference.py")
        self._build_options = [f"-D{one}" for one in options.macros] + [
            f"-I{one}" for one in options.includes
        ]
        self.notes: dict[str, None] = {}  # Each once, in order.

    def results(self) -> Iterator[Result]:
        soc = self._options.soc
        tree = self._build(soc)
        with closing(Device(tree, soc, self._options.timeout)) as device:
            operators = self._chosen(device.operators)
        for chip in [soc] if soc else dict.fromkeys(chip for one in operators for chip in one.chips):
            # Sources that differ by architecture are built for one chip at a time.
            is_built = soc or all(chip in one.built_for for one in operators if chip in one.chips)
            with closing(
                Device(tree if is_built else self._build(chip), chip, self._options.timeout)
            ) as device:
                for operator in device.operators:
                    if any(one.name == operator.name and (soc or chip in one.chips) for one in operators):
                        yield from self._test_operator(device, operator, chip)
                self.notes |= dict.fromkeys(device.warnings)

    def _build(self, chip: str | None) -> Path:
        print(f"Building {self._options.folder}" + (f" for {chip}" if chip else ""), flush=True)
        root = self._scratch / str(len(list(self._scratch.iterdir())))
        command = [
            BELAY,
            "build",
            self._options.folder.absolute(),
            "--vendor=tested",
            f"--install-path={root}",
        ]
        command += self._build_options + [f"--soc={chip}"] * bool(chip)
        built = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if built.returncode != 0:
            cause = built.stderr.rstrip().removeprefix("belay: error: ")
            raise UsageError(f"the package does not build:\n{cause}")
        return root / "vendors/tested"

    def _chosen(self, operators: list[Operator]) -> list[Operator]:
        names = [operator.name for operator in operators]
        if self._options.op:
            check_names("--op", [self._options.op], names)
            return [operators[names.index(self._options.op)]]
        if len(operators) == 1:
            return operators
        chosen = [operator for operator in operators if hasattr(self._module, operator.name)]
        if not chosen:
            raise UsageError(f"reference.py needs a class for each operator to test: {', '.join(names)}")
        for name in names:
            if not hasattr(self._module, name):
                self.notes[f"{name} was not tested: reference.py has no class of that name"] = None
        return chosen

    def _test_operator(self, device: Device, operator: Operator, chip: str) -> Iterator[Result]:
        reference = Reference(self._module, operator)
        for dtype in sorted(operator.foreign_dtypes):
            self.notes[f"{operator.name} was not tested with {dtype}, which NumPy cannot hold"] = None
        choices = [{}] if self._options.case is not None else reference.attribute_choices()
        suite = f"{operator.name} {chip}"
        is_tried, has_dtype = False, False
        for dtypes in operator.signatures:
            if self._options.dtype not in (None, dtypes_label(dtypes)):
                continue
            has_dtype = True
            variant = Variant(device, operator, reference, dtypes, self._options.seed)
            for choice in choices:
                attributes = {name: operator.attributes[name].convert(one) for name, one in choice.items()}
                words = [dtypes_label(dtypes), *(f"{name}={one}" for name, one in attributes.items())]
                result = Result(suite, " ".join(words))
                self._test_variant(variant, attributes, chip, result)
                is_tried |= bool(result.launched or result.failure)
                yield result
        if self._options.dtype and not has_dtype:
            known = " ".join(map(dtypes_label, operator.signatures))
            self.notes[f"{suite} does not take --dtype {self._options.dtype}. It takes: {known}"] = None
        elif not is_tried:
            why = "No case reached the kernel. Give reference.py CASES that the operator takes."
            yield Result(suite, "any case", failure_kind="nothing tried", failure=why)

    def _cases(self, variant: Variant, attributes: dict[str, Any]) -> list[Case]:
        if self._options.case is not None:
            return [parse_case(self._options.case, variant.operator)]
        cases = list(own_cases(variant, attributes))
        if not variant.reference.generate:
            return cases
        if why := why_none_are_generated(variant, attributes):
            self.notes[f"{variant.operator.name} gets no generated cases, because {why}"] = None
            return cases
        return cases + generated_cases(variant, attributes)

    def _test_variant(self, variant: Variant, attributes: dict[str, Any], chip: str, result: Result) -> None:
        """Stops at the first failure: the rest would mostly repeat it."""
        start = time.monotonic()
        cases = self._cases(variant, attributes)
        for number, case in enumerate(cases, 1):
            show_progress(f"{result.suite} {result.name}: case {number} of {len(cases)}")
            try:
                result.launched += variant.check(case)
                result.passed += 1
            except Refused as refusal:
                result.skip(str(refusal))
            except Failure as failure:
                result.failure_kind = failure.kind
                show_progress(f"{result.suite} {result.name}: shrinking a failure")
                result.failure = self._explain(variant, chip, case, failure)
                break
        result.seconds = time.monotonic() - start

    def _explain(self, variant: Variant, chip: str, found: Case, failure: Failure) -> str:
        options, operator, case = self._options, variant.operator, found
        # Without generated cases, a smaller shape may be one that the operator never promised to take.
        if options.case is None and variant.reference.generate:
            case, failure = shrink(found, failure, variant.check)
        text = case.text(operator)
        lines = [
            f"{failure.kind} with {text}"
            + (f" (shrunk from {found.text(operator)})" if case != found else "")
        ]
        lines.append(str(failure))
        if len({shape for port in case.shapes for shape in port}) > 1 and variant.reference.broadcasts:
            lines.append(BROADCAST_HINT)
        command = ["belay", "test", str(options.folder), *self._build_options, "--op", operator.name]
        command += ["--soc", chip, "--dtype", dtypes_label(variant.dtypes), "--seed", str(options.seed)]
        return "\n".join([*lines, f"Repeat it: {shlex.join([*command, '--case', text])}"])
