"""What `train_bot` and `train_judge` share: one layer of ReLU units beside a linear term."""

from typing import Any

import numpy as np

from aquarius_lan.bots.hard.perceptron import SCALE, Perceptron

Array = np.ndarray[Any, Any]


class AdamW:
    """Changes `weights` in place. They are the hidden layer's, the output's and the linear ones."""

    def __init__(self, weights: list[Array], decay: float) -> None:
        self._decay = decay
        self._moments = [(np.zeros_like(weight), np.zeros_like(weight)) for weight in weights]

    def step(self, weights: list[Array], x: Array, units: Array, error: Array, rate: float) -> None:
        """`units` and `error` are what the network made of the rows of `x`."""
        slopes = x.T @ (np.outer(error, weights[1]) * (units > 0)), error @ units, error @ x
        for weight, slope, (mean, square) in zip(weights, slopes, self._moments, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            weight -= rate * (mean / (np.sqrt(square) + 1e-6) + self._decay * weight)


def as_perceptron(weights: list[Array], middle: Array, spread: Array) -> Perceptron:
    """In whole numbers, over raw features. Two opposite units carry the linear term."""
    hidden, out, linear = weights
    inputs = np.column_stack([hidden, linear, -linear]) / spread[:, None]
    inputs[0] -= middle @ inputs  # The first feature is always 1.
    outputs = np.append(out, [1, -1])
    return Perceptron(*(np.rint(w * SCALE).astype(int).tolist() for w in (inputs, outputs)))
