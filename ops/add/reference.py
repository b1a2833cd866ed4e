"""What Add must compute, for `belay test`."""

import numpy as np

# Narrow types add in fp32 and round once, so results are exact.
TOLERANCES = dict.fromkeys(["float32", "float16", "bfloat16"], (0, 0))


def reference(x1: np.ndarray, x2: np.ndarray) -> np.ndarray:
    return x1 + x2
