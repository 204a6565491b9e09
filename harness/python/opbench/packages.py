"""Finds the files of packages, and makes imports take a build's own copies."""

from __future__ import annotations

import contextlib
import importlib.util
import os
import re
import sys
from collections.abc import Iterable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

STANDARD_LIBRARY = Path(os.__file__).parent


class PackageError(Exception):
    """The user has named a package that cannot be used."""


def _module_name(entry: Path) -> str:
    """Returns the name that imports a file or folder, or else empty text."""
    name, _, suffix = entry.name.partition(".")
    is_module = not suffix if entry.is_dir() else suffix.endswith(("py", "pyc", "so"))
    return name if is_module and name.isidentifier() else ""


class OwnPackages:
    """This finder comes first, since that of an editable install ignores sys.path."""

    def __init__(self, entries: Iterable[Path]) -> None:
        self.entries = {_module_name(entry): entry for entry in entries if _module_name(entry)}

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, _target: object = None
    ) -> ModuleSpec | None:
        entry = self.entries.get(name.partition(".")[0])
        if entry is None:
            return None
        spec = PathFinder.find_spec(name, [str(entry.parent)] if path is None else path)
        if spec is None:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return spec

    def check(self) -> None:
        """Raises PackageError if another copy of one of the packages got in first."""
        for name, entry in self.entries.items():
            found = _place_of(getattr(sys.modules.get(name), "__spec__", None))
            if found is not None and found.resolve() != entry.resolve():
                raise PackageError(f"{name} was imported from {found}, and not from its build")


def _place_of(spec: ModuleSpec | None) -> Path | None:
    if not isinstance(spec, ModuleSpec):
        return None
    places = [*(spec.submodule_search_locations or []), *filter(None, [spec.origin])]
    if not places or not (spec.has_location or spec.submodule_search_locations):
        return None
    place = Path(os.path.abspath(places[0]))
    # A module in a zip file stands for the whole file.
    zipped = [parent for parent in place.parents if parent.is_file()]
    return place if place.exists() else zipped[0] if zipped else None


def is_standard(place: Path) -> bool:
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(place.parts)
    return STANDARD_LIBRARY in place.parents and not is_installed


def imported(names: Iterable[str]) -> list[Path]:
    """Returns the files and folders of these modules' packages, but for the standard library."""
    places = set()
    for name in names:
        module = None if "." in name or name == "opbench" else sys.modules[name]
        # A lazy module must not be woken.
        with contextlib.suppress(AttributeError):
            places.add(_place_of(object.__getattribute__(module, "__spec__")))
    found = {place for place in places if place is not None and not is_standard(place)}
    return sorted(place for place in found if found.isdisjoint(place.parents))


def _installed_with(record: Path) -> set[str]:
    lines = record.read_text(encoding="utf-8").splitlines()
    return {re.split("[/,]", line)[0] for line in lines} - {"", "..", "__pycache__"}


def _normalise(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()


def _find_module(name: str) -> Path | None:
    if name in sys.modules:
        return _place_of(sys.modules[name].__spec__)
    return _place_of(importlib.util.find_spec(name)) if name.isidentifier() else None


def _import_names(distribution: str) -> list[str]:
    for folder in sys.path:
        for record in Path(folder).glob("*.dist-info/RECORD"):
            if _normalise(record.parent.name.partition("-")[0]) == _normalise(distribution):
                return [_module_name(Path(folder, top)) for top in _installed_with(record)]
    return []


def locate(package: str) -> list[Path]:
    """Returns a package, as Python imports it or as pip installs it, and what came with it.

    A wheel keeps its shared libraries and its metadata in folders beside the package.
    """
    own = _find_module(package)
    places = {own} if own else set(filter(None, map(_find_module, _import_names(package))))
    if not places:
        raise PackageError(f"--with: it has no package called {package}")
    for place in list(places):
        for record in place.parent.glob("*.dist-info/RECORD"):
            tops = _installed_with(record)
            if place.name in tops:
                places.update(place.parent / top for top in tops if (place.parent / top).exists())
    return sorted(places)
