"""The other end of `belay package serve`, whose protocol src/operator/packaging/call_server.h describes."""

import contextlib
import json
import os
import re
import signal
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any, cast

import numpy as np

from belay_test.definition import DTYPE_NAMES, DTYPES, Array, Operator, Shape, UsageError

BELAY = os.environ.get("BELAY_COMMAND", "belay")
KEPT_OUTPUT = 4000

# The dtype and shape of each tensor of each port.
Layout = list[list[tuple[np.dtype, Shape]]]


class Refused(Exception):
    """The case is not one that the operator, or its reference, takes."""


class Failure(Exception):
    def __init__(self, kind: str, detail: str, first_wrong: int = 0) -> None:
        super().__init__(detail)
        self.kind = kind  # Failures of one kind are taken for one bug while a case is shrunk.
        self.first_wrong = first_wrong


class Device:
    """One package on one chip, in a process that is started again whenever an operator ends it."""

    def __init__(self, tree: Path, chip: str | None, timeout: float) -> None:
        self._command = [BELAY, "package", "serve", str(tree)]
        self._environment = os.environ | {"BELAY_CHECK": "1", "BELAY_FUSE": "0", "BELAY_SOC": chip or ""}
        self._timeout = timeout
        self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115
        self._log_start = 0
        self.warnings: list[str] = []
        self.operators = [Operator(one) for one in self._start()]

    def close(self) -> None:
        self._stop()
        self._log.close()

    def tile(self, name: str, inputs: Layout, outputs: Layout, attributes: dict[str, Any]) -> tuple[int, int]:
        """The tiling key and the number of blocks."""
        reply = self._ask(name, inputs, outputs, attributes, None)
        return reply["key"], reply["blocks"]

    def run(
        self, name: str, inputs: list[list[Array]], outputs: Layout, attributes: dict[str, Any]
    ) -> tuple[list[Array], bool]:
        """The outputs, and whether it took a kernel to get them."""
        layout = [[(array.dtype, array.shape) for array in port] for port in inputs]
        reply = self._ask(name, layout, outputs, attributes, [array for port in inputs for array in port])
        results = [np.empty(one["shape"], DTYPES[one["dtype"]]) for one in reply["outputs"]]
        for result in results:
            if cast(Any, self._process.stdout).readinto(_bytes_of(result)) != result.nbytes:
                raise self._crash()
        return results, reply["launched"]

    def _start(self) -> Any:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            self._command, env=self._environment, stdin=pipe, stdout=pipe, stderr=self._log
        )
        line = cast(IO[bytes], self._process.stdout).readline()
        if not line:
            raise UsageError(f"the package cannot be loaded: {self._crash()}")
        return json.loads(line)["operators"]

    def _stop(self) -> None:
        with contextlib.suppress(BrokenPipeError):
            cast(IO[bytes], self._process.stdin).close()
        self._process.kill()
        self._process.wait()
        cast(IO[bytes], self._process.stdout).close()

    def _ask(
        self,
        name: str,
        inputs: Layout,
        outputs: Layout,
        attributes: dict[str, Any],
        data: Sequence[Array] | None,
    ) -> Any:
        if self._process.poll() is not None:
            self._stop()
            self._start()
        request = {
            "operator": name,
            "inputs": _json_of(inputs),
            "outputs": _json_of(outputs),
            "attributes": {
                key: str(one) if isinstance(one, float) else one for key, one in attributes.items()
            },
            "run": data is not None,
        }
        line = self._exchange([json.dumps(request).encode() + b"\n", *map(_bytes_of, data or [])])
        reply = json.loads(line)
        self.warnings += re.findall(r"^.*\bwarning: \[.*$", self._new_output(), re.MULTILINE)
        if "refused" in reply:
            raise Refused(reply["refused"])
        if "failed" in reply:
            rule = re.search(r"error: \[([a-z-]+)\]", reply["failed"])
            raise Failure(rule[1] if rule else reply["kind"], reply["failed"].rstrip())
        return reply

    def _exchange(self, parts: list[Any]) -> bytes:
        requests = cast(IO[bytes], self._process.stdin)
        timer = threading.Timer(self._timeout, self._process.kill)
        timer.start()
        try:
            with contextlib.suppress(BrokenPipeError):
                requests.writelines(parts)
                requests.flush()
            if line := cast(IO[bytes], self._process.stdout).readline():
                return line
            if self._process.wait() == -signal.SIGKILL and timer.finished.wait(0.1):
                raise Failure("timeout", f"no result after {self._timeout:g} s (--timeout)")
            raise self._crash()
        finally:
            timer.cancel()

    def _crash(self) -> Failure:
        status = self._process.wait()
        ending = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        return Failure("crash", f"the process ended: {ending}\n{self._new_output()[-KEPT_OUTPUT:]}".rstrip())

    def _new_output(self) -> str:
        self._log.seek(self._log_start)
        output = self._log.read()
        self._log_start += len(output)
        return output.decode(errors="replace")


def _json_of(layout: Layout) -> Any:
    return [[{"dtype": DTYPE_NAMES[dtype], "shape": shape} for dtype, shape in port] for port in layout]


def _bytes_of(array: Array) -> memoryview:
    return array.reshape(-1).view(np.uint8).data
