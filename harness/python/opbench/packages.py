"""Finds the files of packages, and makes imports take a build's own copies."""

from __future__ import annotations

import importlib.util
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from importlib.metadata import Distribution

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

    def __init__(self, entries: Sequence[Path]) -> None:
        self.entries = {_module_name(entry): entry for entry in entries if _module_name(entry)}
        self._metadata = [entry for entry in entries if entry.suffix == ".dist-info"]

    def find_distributions(self, context: Any = None) -> Iterator[Distribution]:
        """importlib.metadata calls this, and so finds an archived package's own version."""
        from importlib.metadata import PathDistribution

        wanted = getattr(context, "name", None)
        for entry in self._metadata:
            is_copy = str(entry.parent) not in sys.path
            if is_copy and wanted and _normalise(wanted) == _distribution_of(entry):
                yield PathDistribution(entry)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, _target: object = None
    ) -> ModuleSpec | None:
        entry = self.entries.get(name.partition(".")[0])
        if entry is None:
            return None
        usual = PathFinder.find_spec(name, path)
        # A package may import a part of itself under its own name, as OpenCV does.
        if path is not None or _lies_in(_place_of(usual), entry):
            return usual
        spec = PathFinder.find_spec(name, [str(entry.parent), *sys.path])
        # A namespace package would look for its folders again whenever sys.path changes.
        if spec is not None and spec.submodule_search_locations is not None:
            spec.submodule_search_locations = list(spec.submodule_search_locations)
        return spec

    def check(self) -> None:
        """Raises PackageError if another copy of one of the packages got in first."""
        for name, entry in self.entries.items():
            found = _place_of_module(name)
            if found is not None and not _lies_in(found, entry):
                raise PackageError(f"{name} was imported from {found}, and not from its build")


def _lies_in(place: Path | None, entry: Path) -> bool:
    return place is not None and entry.resolve() in (place.resolve(), *place.resolve().parents)


def _place_of(spec: ModuleSpec | None) -> Path | None:
    """Returns a module's file or a package's folder, unless an import hook makes it up."""
    if not isinstance(spec, ModuleSpec):
        return None
    files = [Path(os.path.abspath(spec.origin))] if spec.has_location and spec.origin else []
    folders = [Path(os.path.abspath(folder)) for folder in spec.submodule_search_locations or []]
    if not files + folders or (files and folders and files[0].parent != folders[0]):
        return None
    place = (folders or files)[0]
    return place if place.exists() else None


def _place_of_module(name: str) -> Path | None:
    try:
        # A lazy module must not be woken.
        return _place_of(object.__getattribute__(sys.modules.get(name), "__spec__"))
    except AttributeError:
        return None


def is_standard(place: Path) -> bool:
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(place.parts)
    return STANDARD_LIBRARY in place.parents and not is_installed


def imported(names: Iterable[str]) -> list[Path]:
    """Returns these modules' packages, with their wheels' shared libraries and metadata.

    The standard library is left out.
    """
    places = {name: _place_of_module(name) for name in names if "." not in name}
    found = {
        place
        for name, place in places.items()
        if place and _module_name(place) == name != "opbench" and not is_standard(place)
    }
    found = {place for place in found if found.isdisjoint(place.parents)}
    extras = {top for top in _came_with(found) if top.suffix in (".libs", ".dist-info")}
    return sorted(found | extras)


def _installed_with(record: Path) -> set[str]:
    lines = record.read_text(encoding="utf-8", errors="replace").splitlines()
    return {re.split("[/,]", line)[0] for line in lines} - {"", "..", "__pycache__"}


def _came_with(places: set[Path]) -> set[Path]:
    """Returns all that the wheels of these packages have installed beside them."""
    found: set[Path] = set()
    for folder in {place.parent for place in places}:
        for record in folder.glob("*.dist-info/RECORD"):
            tops = {folder / top for top in _installed_with(record)}
            if not tops.isdisjoint(places):
                found.update(top for top in tops if top.exists())
    return found


def _normalise(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()


def _distribution_of(metadata: Path) -> str:
    return _normalise(metadata.name.partition("-")[0])


def _find_module(name: str) -> Path | None:
    if name in sys.modules:
        return _place_of_module(name)
    return _place_of(importlib.util.find_spec(name)) if name.isidentifier() else None


def _import_names(distribution: str) -> list[str]:
    for folder in sys.path:
        for record in Path(folder).glob("*.dist-info/RECORD"):
            if _distribution_of(record.parent) == _normalise(distribution):
                return [_module_name(Path(folder, top)) for top in _installed_with(record)]
    return []


def locate(package: str) -> list[Path]:
    """Returns a package, as Python imports it or as pip installs it, and what came with it.

    A wheel keeps its shared libraries and its metadata in folders beside the package.
    """
    own = _find_module(package)
    places = {own} if own else set(filter(None, map(_find_module, _import_names(package))))
    if not places and not os.path.isdir(package):
        raise PackageError(f"--with: it has no package called {package}")
    return sorted(places | _came_with(places))
