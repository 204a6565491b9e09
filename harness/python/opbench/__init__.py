"""Declares benchmark cases for `opbench run --program SCRIPT.py`, and reads their results."""

from .database import Views, read
from .declarations import Skip, case, synchronize, threads, weight, whole
from .outputs import checked, operand

__all__ = [
    "Skip",
    "Views",
    "case",
    "checked",
    "operand",
    "read",
    "synchronize",
    "threads",
    "weight",
    "whole",
]
