"""Collective operations and custom operators for TensorFlow."""

from . import _library
