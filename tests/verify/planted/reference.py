import numpy as np

ATTRIBUTES = {"bug": range(16)}


def reference(x1: np.ndarray, x2: np.ndarray, bug: int) -> np.ndarray:
    return x1 + x2
