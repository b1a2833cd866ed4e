"""Collective operations for TensorFlow."""
