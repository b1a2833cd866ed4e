"""What MyOperator must compute. `belay test` compares the package with it."""

import numpy as np

# Values to try for each attribute.
ATTRIBUTES = {"alpha": [-0.5]}


def reference(x1: np.ndarray, x2: np.ndarray, *, alpha: float) -> np.ndarray:
    # The result is rounded to the output's dtype before it is compared.
    return x1.astype(np.float32) + np.float32(alpha) * x2.astype(np.float32)
