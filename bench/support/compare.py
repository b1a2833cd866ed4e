"""The twin of compare.h, for work that is called from Python."""

import ctypes
import random
import sys
import time
from collections.abc import Callable, Iterator
from itertools import cycle, islice, permutations
from statistics import median, quantiles

type Work = Callable[[], object]
type Round = list[float]  # A time for each side.

ROUNDS = 9
TURN_SECONDS = 0.01
# For a figure that is to be told from its target.
SHORT_TURN_SECONDS = 0.001
FEWEST_ROUNDS = 6
PATIENCE_SECONDS = 6
RESAMPLES = 400

PROCESS = ctypes.CDLL(None)


def rest_openmp_threads() -> None:
    """LLVM's, which PyTorch uses, would otherwise spin on a core for 200 ms of the next side's turn."""
    omp_pause_soft = 1
    if hasattr(PROCESS, "kmp_get_blocktime"):
        PROCESS.omp_pause_resource_all(omp_pause_soft)


def time_runs(work: Work, fixed_runs: int | None, seconds: float) -> float:
    start = time.perf_counter()
    runs = 0
    while runs < fixed_runs if fixed_runs else runs == 0 or time.perf_counter() - start < seconds:
        work()
        runs += 1
    return (time.perf_counter() - start) / runs


def time_turn(work: Work, fixed_runs: int | None = None, seconds: float = TURN_SECONDS) -> float:
    """Seconds for each run, once the side has woken its threads and filled the caches."""
    rest_openmp_threads()
    time_runs(work, fixed_runs and 1, SHORT_TURN_SECONDS)
    return time_runs(work, fixed_runs, seconds)


def rounds_of(sides: list[Work], fixed_runs: int | None, seconds: float) -> Iterator[Round]:
    """The sides take their turns in every order, since each inherits the caches of the one before."""
    for order in cycle(permutations(range(len(sides)))):
        times = {side: time_turn(sides[side], fixed_runs, seconds) for side in order}
        yield [times[side] for side in range(len(sides))]


def medians(rounds: list[Round]) -> list[float]:
    return [median(times) for times in zip(*rounds, strict=True)]


def is_settled(rounds: list[Round], target: float) -> bool:
    """Whether the target lies outside a 99% bootstrap interval of each side's speed beside the first."""
    resamples = [medians(random.choices(rounds, k=len(rounds))) for _ in range(RESAMPLES)]
    for side in range(1, len(rounds[0])):
        low, *_, high = quantiles((times[0] / times[side] for times in resamples), n=200)
        if low <= target <= high:
            return False
    return True


def settled_times(sides: list[Work], target: float) -> list[float]:
    """Doubles the rounds, for a time, while a speed might lie on either side of the target. All count."""
    endless = rounds_of(sides, None, SHORT_TURN_SECONDS)
    rounds = list(islice(endless, FEWEST_ROUNDS))
    deadline = time.perf_counter() + PATIENCE_SECONDS
    while time.perf_counter() < deadline and not is_settled(rounds, target):
        rounds += list(islice(endless, len(rounds)))
    return medians(rounds)


def print_row(label: str, theirs: float, ours: float) -> None:
    print(f"| {label} | {theirs * 1e6:.1f} µs | {ours * 1e6:.1f} µs | {theirs / ours:.2f}x |", flush=True)


def compare(
    label: str, baseline: Work, belay: Work, runs: int | None = None, shown: bool = True
) -> float | None:
    """Prints a table row and returns how many times faster Belay is, or None if the label is not selected.

    Ranks must all make the same number of calls, so they fix the `runs` of a turn.
    """
    if not all(word in label for word in sys.argv[1:]):
        return None
    theirs, ours = medians(list(islice(rounds_of([baseline, belay], runs, TURN_SECONDS), ROUNDS)))
    if shown:
        print_row(label, theirs, ours)
    return theirs / ours
