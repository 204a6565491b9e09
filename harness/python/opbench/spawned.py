"""Gives a worker that multiprocessing has spawned its build's own packages, and its script."""

import os
import sys

if __name__ == "__mp_main__":
    sys.path.insert(0, os.path.dirname(os.path.dirname(__file__)))
    from opbench.script_suite import ScriptSuite
    from opbench.server import take_own_packages

    del sys.path[0]
    kind, source, origin, *own = os.environ["OPBENCH_SCRIPT"].splitlines()
    take_own_packages(own)
    if kind == "script":
        ScriptSuite(source, origin).open(lambda: None)
