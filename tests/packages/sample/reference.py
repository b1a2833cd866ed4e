import numpy as np


class ScaledSum:
    ATTRIBUTES = {"scale": [2.0]}
    SPECIAL_VALUES = False

    @staticmethod
    def reference(xs: list[np.ndarray], bias: np.ndarray | None, scale: float) -> np.ndarray:
        return scale * sum(xs) + (0 if bias is None else bias)


class Prefix:
    CASES = [{"x": (40,), "count": [25]}, {"x": [-1, 2, 3], "count": [2]}]

    @staticmethod
    def reference(x: np.ndarray, count: np.ndarray) -> np.ndarray:
        first = x[: count[0]]
        return first[first > 0]
