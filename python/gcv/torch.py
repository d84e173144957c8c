"""The lattice as a differentiable function of PyTorch."""

from typing import Any

import torch

from .errors import SettingsError
from .lattice import Lattice


class _Filter(torch.autograd.Function):  # type: ignore[misc]
    """The filter is linear, so its gradient is its transpose."""

    @staticmethod
    def forward(
        context: Any, values: torch.Tensor, lattice: Lattice, reverse: bool
    ) -> torch.Tensor:
        context.lattice, context.built, context.reverse = lattice, lattice._built, reverse
        return lattice.filter(values, reverse=reverse)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None, None]:
        if context.lattice._built is not context.built:
            raise SettingsError(
                "The lattice was built again before backward(). Use another one for the new "
                "features"
            )
        return _Filter.apply(gradient, context.lattice, not context.reverse), None, None


def lattice_filter(lattice: Lattice, values: torch.Tensor) -> torch.Tensor:
    """`lattice.filter(values)`, with a gradient for the values. The features get none."""
    return _Filter.apply(values, lattice, False)
