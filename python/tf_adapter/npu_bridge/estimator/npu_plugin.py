"""Memory that other ranks may read and write."""

import tensorflow as tf

from .._library import ops


def get_var_addr_and_size(variable: tf.Variable) -> tuple[int, int]:
    """Registers a variable for remote access, and returns the address and bytes that tables name it by."""
    return int(
        ops.belay_expose_variable(variable.handle)
    ), variable.shape.num_elements() * variable.dtype.size
