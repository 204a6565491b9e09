import unittest

import numpy as np

from .axes import declare_axis, value_of


class AxesTest(unittest.TestCase):
    def test_values_are_named_alike_in_every_process(self) -> None:
        values = [np.float32, np.dtype("int8"), (2, 3), ("a", 1), 0.5, None, object(), "a/b,c", ""]
        self.assertEqual(
            list(declare_axis("x", values)),
            ["float32", "int8", "2x3", "a+1", "0.5", "None", "object", "a_b_c", "''"],
        )

    def test_a_single_value_and_a_mapping_are_axes_too(self) -> None:
        self.assertEqual(declare_axis("x", "text"), {"text": "text"})
        self.assertEqual(declare_axis("x", {"small": [1], "large": [9]})["large"], [9])

    def test_values_that_cannot_be_told_apart_are_refused(self) -> None:
        with self.assertRaisesRegex(ValueError, "both called <lambda>; name them in a dict"):
            declare_axis("f", [lambda: 1, lambda: 2])
        with self.assertRaisesRegex(ValueError, "has no values"):
            declare_axis("n", [])

    def test_a_declared_value_arrives_as_itself_and_a_shape_as_a_tuple(self) -> None:
        self.assertIs(value_of("dtype", declare_axis("dtype", [np.float32]), "float32"), np.float32)
        self.assertEqual(value_of("shape", declare_axis("shape", [784]), "784"), (784,))

    def test_a_value_from_the_command_line_gets_the_type_of_the_others(self) -> None:
        self.assertEqual(value_of("n", {"1": 1}, "7"), 7)
        self.assertEqual(value_of("n", {"a": "a"}, "7"), "7")
        self.assertEqual(value_of("kernel", {"3x3": (3, 3)}, "5x5"), (5, 5))
