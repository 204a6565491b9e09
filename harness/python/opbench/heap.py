"""Keeps the past of a process's heap from favouring one build."""

from __future__ import annotations

import ctypes
import gc
import random

_libc = ctypes.CDLL(None)
_random = random.Random()


def age_heap() -> None:
    """Puts malloc into the state that it has in any program which has once freed a large array.

    Until then it hands memory back to the kernel at limits that depend on all that it was asked
    before, and one build may take page faults in every call while the other takes none.
    """
    bytes(31 << 20)


def clean_heap() -> None:
    """Gives free pages back, since some are faster than others and a process would keep its own."""
    gc.collect()
    _libc.malloc_trim(0)


def shuffle_heap() -> object:
    """Returns blocks of random sizes, which shift what is allocated while they are held."""
    return [bytearray(16 * _random.randrange(33, 1 << bits)) for bits in range(6, 15) for _ in "ab"]
