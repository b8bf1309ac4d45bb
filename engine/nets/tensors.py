"""The array operations on torch, which gives training its gradients and its devices."""

from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor

from .arrays import NORM_EPSILON, RUN_GAP, Arrays


class Tensors(Arrays):
    xp = torch
    learning = True
    dot = staticmethod(torch.mm)

    def __init__(self, device: str = "cpu") -> None:
        self.device = device

    def array(self, given: NDArray[Any]) -> Tensor:
        return torch.as_tensor(given, device=self.device)

    def matrix(self, weight: Tensor) -> Tensor:
        return weight.T

    def single(self, x: Tensor) -> Tensor:
        return x.float()

    def rows(self, table: Tensor, indices: Tensor) -> Tensor:
        return table.index_select(0, indices)

    def relu(self, x: Tensor) -> Tensor:
        return x.relu_()

    def layer_norm(self, x: Tensor, gain: Tensor, shift: Tensor) -> Tensor:
        return torch.layer_norm(x, gain.shape, gain, shift, NORM_EPSILON)

    def running_max(self, x: Tensor, runs: Tensor) -> Tensor:
        return x.gather(1, (x.detach().contiguous() + runs.double() * RUN_GAP).cummax(1).indices)
