"""Holds the operators that work along axes to NumPy."""

import functools
import itertools
import os
import unittest
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from from_python import Tensor, call

Function = Callable[..., Any]

TOLERANCES = {"float16": 1e-3, "float32": 1e-5, "float64": 1e-13}
SHAPES = [(1, 1), (7, 13), (2, 9000), (140, 70), (3, 33, 5, 4)]


def log_softmax(x: Tensor, axes: tuple[int, ...]) -> Any:
    shifted = x - x.max(axes, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axes, keepdims=True))


def layer_norm(x: Tensor, gamma: Tensor, beta: Tensor) -> Any:
    axes = tuple(range(-gamma.ndim, 0))
    spread = np.sqrt(x.var(axes, keepdims=True) + 1e-5)
    return (x - x.mean(axes, keepdims=True)) / spread * gamma + beta


# Each has NumPy's function, and names what the backward pass takes after the gradient.
OVER_AXES: dict[str, tuple[Function, str]] = {
    "sum": (lambda x, axes: x.sum(axes, keepdims=True), ""),
    "mean": (lambda x, axes: x.mean(axes, keepdims=True), ""),
    "max": (lambda x, axes: x.max(axes, keepdims=True), "xy"),
    "softmax": (lambda x, axes: np.exp(log_softmax(x, axes)), "y"),
    "log_softmax": (log_softmax, "y"),
}


def cuts() -> Iterator[tuple[tuple[int, ...], tuple[int, ...]]]:
    for shape in SHAPES:
        for first, last in itertools.combinations_with_replacement(range(len(shape)), 2):
            yield shape, tuple(range(first, last + 1))


class AgreesWithNumPy(unittest.TestCase):
    def setUp(self) -> None:
        self.random = np.random.default_rng(1)

    def draw(self, shape: Sequence[int], dtype: str = "float64") -> Tensor:
        return self.random.uniform(-4, 4, shape).astype(dtype)

    def check_forward(
        self, op: str, function: Function, shapes: Sequence[Sequence[int]], *scalars: float
    ) -> None:
        for dtype, tolerance in TOLERANCES.items():
            if (op, dtype) == ("matmul", "float64"):
                continue
            inputs = [self.draw(shape, dtype) for shape in shapes]
            expected = function(*(x.astype("float64") for x in inputs))
            [actual] = call(op, inputs, [expected.astype(dtype)], scalars)
            # A sum may cancel, and keeps the errors of its terms.
            scale = np.sqrt(inputs[0].size) if op in ("sum", "matmul") else np.abs(expected).max()
            np.testing.assert_allclose(
                actual,
                expected,
                tolerance,
                tolerance * scale + 1e-7 * (dtype == "float16"),
                err_msg=op,
            )

    def check_gradients(
        self, function: Function, inputs: list[Tensor], g: Tensor, gradients: list[Tensor]
    ) -> None:
        """Compares each gradient with NumPy's central difference in a random direction."""
        for k, gradient in enumerate(gradients):
            step = 1e-7 * self.draw(gradient.shape)
            up, down = ([*inputs[:k], inputs[k] + s, *inputs[k + 1 :]] for s in (step, -step))
            change = (g * (function(*up) - function(*down))).sum() / 2
            slack = 1e-6 * np.linalg.norm(gradient * step) + 1e-13 * np.sqrt(g.size)
            self.assertAlmostEqual((gradient * step).sum(), change, delta=slack + 1e-12)

    def test_reductions_and_softmaxes(self) -> None:
        for (op, (over, takes)), (shape, axes) in itertools.product(OVER_AXES.items(), cuts()):
            with self.subTest(op=op, shape=shape, axes=axes):
                function = functools.partial(over, axes=axes)
                self.check_forward(op, function, [shape], axes[-1], len(axes))
                x = self.draw(shape)
                y = function(x)
                g = self.draw(y.shape)
                taken = [{"x": x, "y": y}[name] for name in takes]
                dx = call(op, [g, *taken], [x], (axes[-1], len(axes)), backward=True)
                self.check_gradients(function, [x], g, dx)

    def test_exact_results_with_ties_overflow_and_nan(self) -> None:
        for shape, dtype in itertools.product(SHAPES, ("int8", "uint8", "int64", "float32")):
            x = self.random.integers(0, 120, shape).astype(dtype)
            if dtype == "float32":
                x[x == 7] = np.nan
            for axis in range(x.ndim):
                for op, expected in (
                    ("sum", x.sum(axis, x.dtype, keepdims=True)),
                    ("max", x.max(axis, keepdims=True)),
                    ("argmax", x.argmax(axis, keepdims=True)),
                ):
                    np.testing.assert_array_equal(call(op, [x], [expected], (axis, 1))[0], expected)
                swapped = x.swapaxes(axis, -1)
                [actual] = call("transpose", [x], [swapped], (axis, -1))
                np.testing.assert_array_equal(actual, swapped)
                [actual] = call("transpose", [swapped], [x], (axis, -1), backward=True)
                np.testing.assert_array_equal(actual, x)

    def test_layer_norm(self) -> None:
        for shape, axes in itertools.product(SHAPES[1:], (1, 2)):
            shapes = [shape, shape[-axes:], shape[-axes:]]
            self.check_forward("layer_norm", layer_norm, shapes, axes, 1e-5)
            inputs = [self.draw(extents) for extents in shapes]
            g = self.draw(shape)
            gradients = call("layer_norm", [g, *inputs[:2]], inputs, (axes, 1e-5), backward=True)
            self.check_gradients(layer_norm, inputs, g, gradients)

    @unittest.skipUnless(os.environ["HAS_ONEDNN"] == "1", "this build has no oneDNN")
    def test_matmul(self) -> None:
        for m, n, k in ((1, 9, 70), (33, 65, 1), (40, 50, 300)):
            self.check_forward("matmul", np.matmul, [(m, k), (k, n)])
            a, b, g = (self.draw(shape, "float32") for shape in ((m, k), (k, n), (m, n)))
            da, db = call("matmul", [g, a, b], [a, b], (), backward=True)
            np.testing.assert_allclose(da, g @ b.T, atol=1e-3)
            np.testing.assert_allclose(db, a.T @ g, atol=1e-3)


if __name__ == "__main__":
    unittest.main()
