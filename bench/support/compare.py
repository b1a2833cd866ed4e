"""The twin of compare.h, for work that is called from Python."""

import sys
import time
from collections.abc import Callable
from statistics import median

TURNS = 9
TURN_SECONDS = 0.01


def time_turn(work: Callable[[], object], fixed_runs: int | None) -> float:
    work()
    start = time.perf_counter()
    runs = 0
    while runs < fixed_runs if fixed_runs else runs == 0 or time.perf_counter() - start < TURN_SECONDS:
        work()
        runs += 1
    return (time.perf_counter() - start) / runs


def median_times(sides: list[Callable[[], object]], runs: int | None = None) -> list[float]:
    turns = [[time_turn(side, runs) for side in sides] for _ in range(TURNS)]
    return [median(times) for times in zip(*turns, strict=True)]


def compare(
    label: str,
    baseline: Callable[[], object],
    belay: Callable[[], object],
    runs: int | None = None,
    shown: bool = True,
) -> float | None:
    """Prints a table row and returns how many times faster Belay is, or None if the label is not selected.

    Ranks must all make the same number of calls, so they fix the `runs` of a turn.
    """
    if not all(word in label for word in sys.argv[1:]):
        return None
    theirs, ours = median_times([baseline, belay], runs)
    if shown:
        print(f"| {label} | {theirs * 1e6:.1f} µs | {ours * 1e6:.1f} µs | {theirs / ours:.2f}x |", flush=True)
    return theirs / ours
