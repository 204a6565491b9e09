"""Holds the elementwise operators' edge values to NumPy, and their gradients to PyTorch.

`opbench verify` holds the operators to the references on such values, so this checks those too.
"""

import importlib.util
import itertools
import unittest
from collections.abc import Callable
from typing import Any

import numpy as np
from from_python import Tensor, call

Function = Callable[..., Any]

FLOATS = ("float16", "float32", "float64")
INTEGERS = ("int8", "uint8", "int32", "int64")
SCALARS = (0.0, -0.0, 1e-9, 0.001, 0.5, -3.0, 2, 256, -129, 65536.0, 2**40, np.inf, np.nan)

SAME_NAME = (
    "negative abs sqrt cbrt exp expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan sinh "
    "cosh tanh arcsinh arccosh arctanh reciprocal square degrees radians floor ceil trunc rint"
)
UNARY: dict[str, Function] = {
    **{name: getattr(np, name) for name in SAME_NAME.split()},
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "rcbrt": lambda x: 1 / np.cbrt(x),
    "sigmoid": lambda x: np.exp(-np.logaddexp(0, -x)),
    "softrelu": lambda x: np.logaddexp(0, x),
}
COMPARISONS = ("equal", "not_equal", "less", "less_equal", "greater", "greater_equal")
BINARY: dict[str, Function] = {
    **{name: getattr(np, name) for name in (*COMPARISONS, "add", "mod", "power", "hypot")},
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "maximum": np.maximum,
    "minimum": np.minimum,
}


def edges(dtype: str) -> Tensor:
    if dtype in INTEGERS:
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        return np.array([x for x in (low, low + 1, -3, -1, 0, 1, 3, 6, high) if x >= low], dtype)
    limits = np.finfo(dtype)
    ends = [limits.smallest_subnormal, limits.tiny, limits.max]
    sizes = np.array([0, 0.5, 1, 2.5, 3, 6, 1000, np.inf, *ends], dtype)
    return np.array([*sizes, *-sizes, np.nan], dtype)


def pairs(values: Tensor) -> list[Tensor]:
    return [np.repeat(values, values.size), np.tile(values, values.size)]


class EdgeTest(unittest.TestCase):
    def setUp(self) -> None:
        self.addCleanup(np.seterr, **np.seterr(all="ignore"))

    def check(self, op: str, inputs: list[Tensor], exact: Any, *scalars: float) -> None:
        [actual] = call(op, inputs, inputs[:1], scalars)
        expected = np.asarray(exact).astype(actual.dtype)
        is_right = actual == expected
        if actual.dtype.kind == "f":
            is_right |= np.abs(actual - expected) <= 4 * np.abs(np.spacing(expected))
            # NumPy's maximum of two zeros has either sign, by processor.
            if not op.startswith(("maximum", "minimum", "clip")):
                is_right &= np.signbit(actual) == np.signbit(expected)
            is_right |= np.isnan(actual) & np.isnan(expected)
        self.expect_all(is_right, f"{op} {actual.dtype} {scalars}", *inputs, actual, expected)

    def expect_all(self, is_right: Tensor, name: str, *columns: Tensor) -> None:
        with self.subTest(name):
            wrong = np.column_stack(columns)[~is_right]
            self.assertEqual(wrong.size, 0, f"inputs, ours and theirs: {wrong.tolist()}")


class ValuesAgreeWithNumPy(EdgeTest):
    def test_unary(self) -> None:
        for (op, function), dtype in itertools.product(UNARY.items(), FLOATS):
            x = edges(dtype)
            self.check(op, [x], function(x.astype("longdouble")))

    def test_binary(self) -> None:
        for (op, function), dtype in itertools.product(BINARY.items(), FLOATS + INTEGERS):
            a, b = pairs(edges(dtype))
            if dtype in FLOATS:
                self.check(op, [a, b], function(a.astype("longdouble"), b.astype("longdouble")))
            elif op not in ("div", "power", "hypot"):
                self.check(op, [a, b], function(a, b))

    def test_a_float_meets_its_scalar_in_at_least_float32(self) -> None:
        for (op, function), dtype, s in itertools.product(BINARY.items(), FLOATS, SCALARS):
            x = edges(dtype)
            wide = x.astype("longdouble")
            scalar = np.full(x.size, s, np.promote_types(dtype, "float32")).astype("longdouble")
            self.check(f"{op}_scalar", [x], function(wide, scalar), s)
            if op in ("sub", "div", "mod", "power"):
                self.check(f"r{op}_scalar", [x], function(scalar, wide), s)

    def test_an_integer_is_compared_with_the_true_value_of_its_scalar(self) -> None:
        for dtype, s in itertools.product(INTEGERS, SCALARS):
            x = edges(dtype)
            wide = x.astype("longdouble")
            for op in COMPARISONS:
                self.check(f"{op}_scalar", [x], BINARY[op](wide, s), s)
            if not np.isnan(s):
                limits = np.iinfo(dtype)
                for op, exact, scalars in (
                    ("maximum_scalar", np.maximum(wide, s), (s,)),
                    ("minimum_scalar", np.minimum(wide, s), (s,)),
                    ("clip", np.clip(wide, -200, s), (-200, s)),
                ):
                    self.check(op, [x], np.clip(exact, limits.min, limits.max), *scalars)


@unittest.skipUnless(importlib.util.find_spec("torch"), "PyTorch is not installed")
class GradientsAgreeWithPyTorch(EdgeTest):
    VALUES = np.array([0, -0.0, 0.5, -0.5, 1, -1, 2, -3, 6])

    def check_gradients(
        self, op: str, function: Function, inputs: list[Tensor], *scalars: float
    ) -> None:
        import torch

        leaves = [torch.tensor(x, requires_grad=True) for x in inputs]
        y = function(*leaves)
        y.sum().backward()
        taken = inputs
        if op in ("relu", "sigmoid", "softrelu", "sqrt", "exp", "tan", "tanh", "rpower_scalar"):
            taken = [y.detach().numpy()]
        ours = call(op, [np.ones_like(inputs[0]), *taken], inputs, scalars, backward=True)
        for actual, leaf in zip(ours, leaves):
            expected = leaf.grad.numpy()
            # Where PyTorch has no gradient, any answer will do.
            is_right = np.isclose(actual, expected, 1e-12, 0) | np.isnan(expected)
            self.expect_all(is_right, f"{op} {scalars}", *inputs, actual, expected)

    def test_unary(self) -> None:
        import torch

        names = (
            "abs relu sigmoid sqrt rsqrt reciprocal square exp expm1 log log2 log10 log1p sin cos "
            "tan arcsin arccos arctan sinh cosh tanh arcsinh arccosh arctanh"
        )
        for op in names.split():
            # At -0, PyTorch gives the gradient of rsqrt the sign that it has nowhere else.
            values = np.delete(self.VALUES, 1) if op == "rsqrt" else self.VALUES
            self.check_gradients(op, getattr(torch, op), [values])
        self.check_gradients("softrelu", torch.nn.functional.softplus, [self.VALUES])
        self.check_gradients("clip", lambda x: x.clamp(-1, 2), [self.VALUES], -1, 2)

    def test_binary_and_scalar(self) -> None:
        import torch

        functions = {"div": torch.div, "mod": torch.remainder, "power": torch.pow}
        for op, function in {**functions, "mul": torch.mul, "hypot": torch.hypot}.items():
            self.check_gradients(op, function, pairs(self.VALUES))
        for s in self.VALUES.tolist():
            scalar = torch.tensor(s, dtype=torch.float64)
            for op, function in functions.items():
                reflected = lambda x, f=function, s=scalar: f(s, x)  # noqa: E731
                self.check_gradients(f"r{op}_scalar", reflected, [self.VALUES], s)
            self.check_gradients("power_scalar", lambda x, s=scalar: x**s, [self.VALUES], s)


if __name__ == "__main__":
    unittest.main()
