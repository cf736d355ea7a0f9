"""Installing this app must move no package that Frappe or ERPNext pins."""

from collections.abc import Iterable, Iterator
from importlib.metadata import PackageNotFoundError, requires, version

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version


def platform() -> list[str]:
    return [line for app in ("frappe", "erpnext") for line in requires(app) or []]


def unmet(lines: Iterable[str]) -> list[str]:
    problems = []
    for pin in _in_force(lines):
        try:
            installed = version(pin.name)
        except PackageNotFoundError:
            problems.append(f"{pin.name} is not installed")
            continue
        if not pin.specifier.contains(installed, prereleases=True):
            problems.append(f"{pin.name} is {installed} but must be {pin.specifier}")
    return problems


def wider_than(ours: Iterable[str], theirs: Iterable[str]) -> list[str]:
    """Our pins that allow a version which theirs forbid."""
    their_pins = _in_force(theirs)
    return [
        f"this app allows {our.name}{our.specifier} but the platform needs {their.specifier}"
        for our in _in_force(ours)
        for their in their_pins
        if canonicalize_name(our.name) == canonicalize_name(their.name)
        and any(edge in our.specifier and edge not in their.specifier for edge in _edges(our, their))
    ]


def _in_force(lines: Iterable[str]) -> list[Requirement]:
    pins = [Requirement(line) for line in lines if line.strip() and not line.startswith("#")]
    return [pin for pin in pins if not pin.marker or pin.marker.evaluate({"extra": ""})]


def _edges(*pins: Requirement) -> Iterator[str]:
    """Versions at and just past every bound: two ranges that differ, differ at one of these."""
    yield "0"
    for pin in pins:
        for bound in pin.specifier:
            named = Version(bound.version.removesuffix(".*"))
            yield str(named)
            parts = (*named.release, 0, 0, 0)
            for place in range(len(parts)):
                yield ".".join(map(str, (*parts[:place], parts[place] + 1)))
