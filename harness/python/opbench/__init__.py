"""Declares benchmark cases for `opbench run --program SCRIPT.py`, and reads their results."""

from .database import Views, read
from .declarations import Skip, case, synchronize, threads

__all__ = ["Skip", "Views", "case", "read", "synchronize", "threads"]
