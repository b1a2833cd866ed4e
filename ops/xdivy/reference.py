"""What Xdivy must compute, for `belay test`."""

import numpy as np

# Narrow types divide in fp32 and round once, so results are exact, but Div flushes subnormal ones to zero.
TOLERANCES = dict.fromkeys(["float32", "float16", "bfloat16"], (0, float(np.finfo(np.float32).tiny)))


def reference(x1: np.ndarray, x2: np.ndarray) -> np.ndarray:
    return np.where(x1 == 0, 0, x1.astype(np.float32) / x2.astype(np.float32))
