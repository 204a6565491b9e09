"""Loads the script, with its build's own packages, in a worker that multiprocessing has spawned."""

import os
import sys

if __name__ == "__mp_main__":
    sys.path.insert(0, os.path.dirname(os.path.dirname(__file__)))
    from opbench.server import Server

    del sys.path[0]
    source, origin, *own = os.environ["OPBENCH_SCRIPT"].splitlines()
    Server(source, origin, own).load()
