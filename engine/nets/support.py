"""A number as a distribution over the bins -s to s, after squashing (Pohlen et al., 2018). With s = 0 it is plain."""

import torch
from torch import Tensor, nn

_EPSILON = 0.001


def squash(x: Tensor) -> Tensor:
    return x.sign() * ((x.abs() + 1).sqrt() - 1) + _EPSILON * x


def unsquash(y: Tensor) -> Tensor:
    # The root of the quadratic in the form that does not cancel, since float32 is all that we have.
    shifted = y.abs() + 1 + _EPSILON
    return y.sign() * ((2 * shifted / (1 + (1 + 4 * _EPSILON * shifted).sqrt())).square() - 1)


def encode(numbers: Tensor, support: int) -> Tensor:
    """Share each number between its two nearest bins."""
    bins = torch.arange(-support, support + 1, device=numbers.device)
    return (1 - (squash(numbers).clamp(-support, support).unsqueeze(-1) - bins).abs()).relu()


class ScalarHead(nn.Linear):
    def __init__(self, width: int, support: int) -> None:
        super().__init__(width, 2 * support + 1)
        self.support = support

    def decode(self, outputs: Tensor) -> Tensor:
        if not self.support:
            return outputs.squeeze(-1)
        bins = torch.arange(-self.support, self.support + 1, dtype=outputs.dtype, device=outputs.device)
        return unsquash((outputs.softmax(-1) * bins).sum(-1))

    def loss(self, outputs: Tensor, targets: Tensor) -> Tensor:
        """Return the cross-entropy, or with no support the squared error, of each."""
        outputs = outputs.float()
        if not self.support:
            return (outputs.squeeze(-1) - targets).square()
        return -(encode(targets, self.support) * outputs.log_softmax(-1)).sum(-1)
