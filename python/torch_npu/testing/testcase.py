"""The base class that operators' tests use."""

import unittest
from typing import Any

import torch
from torch.utils._pytree import tree_map


def _on_host(value: Any) -> Any:
    if isinstance(value, torch.Tensor):
        return value.detach().cpu()
    return torch.tensor(value) if type(value).__name__ == "ndarray" else value


class TestCase(unittest.TestCase):
    """Its comparisons take tensors on any device, NumPy arrays, and sequences of them."""

    precision = 1e-5

    def assertEqual(  # type: ignore[override]
        self, first: Any, second: Any, prec: float | str | None = None, message: str = "", **options: Any
    ) -> None:
        if isinstance(prec, str):
            message, prec = prec, None
        first, second = tree_map(_on_host, first), tree_map(_on_host, second)
        if not (isinstance(first, torch.Tensor) or isinstance(second, torch.Tensor)):
            return super().assertEqual(first, second, message or options.get("msg"))
        atol = options.get("atol", self.precision if prec is None else prec)
        torch.testing.assert_close(
            torch.as_tensor(first),
            torch.as_tensor(second),
            rtol=options.get("rtol", 0),
            atol=atol,
            equal_nan=True,
            check_dtype=False,
            msg=message or options.get("msg"),
        )

    def assertRtolEqual(
        self,
        x: Any,
        y: Any,
        prec: float = 1e-4,
        prec16: float = 1e-3,
        auto_trans_dtype: bool = False,
        message: str | None = None,
    ) -> None:
        """Allows a relative and an absolute error of `prec`, or of `prec16` in 16-bit types."""
        if isinstance(x, list | tuple):
            for mine, theirs in zip(x, y, strict=True):
                self.assertRtolEqual(mine, theirs, prec, prec16, auto_trans_dtype, message)
            return
        x, y = torch.as_tensor(_on_host(x)), torch.as_tensor(_on_host(y))
        tolerance = 0 if not x.is_floating_point() else prec16 if x.element_size() <= 2 else prec
        torch.testing.assert_close(
            x,
            y,
            rtol=tolerance,
            atol=tolerance,
            equal_nan=True,
            check_dtype=not auto_trans_dtype,
            msg=message,
        )


def run_tests() -> None:
    unittest.main()
