"""What Xdivy must compute, for `belay test`."""

import numpy as np

# Narrow types divide in fp32 and round once, so every result is exact.
TOLERANCES = dict.fromkeys(["float32", "float16", "bfloat16"], (0, 0))


def reference(x1: np.ndarray, x2: np.ndarray) -> np.ndarray:
    return np.where(x1 == 0, 0, x1.astype(np.float32) / x2.astype(np.float32))
