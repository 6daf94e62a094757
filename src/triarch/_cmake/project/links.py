"""Which of a project's targets link which."""

from __future__ import annotations

from typing import NamedTuple

from triarch._cmake.project import expressions
from triarch._cmake.project.records import Project, Target

Conditions = tuple[str, ...]


class Link(NamedTuple):
    """An item of a target's links. `target` is None for a file, a flag or an unreported target."""

    name: str
    target: Target | None
    conditions: Conditions
    wrappers: tuple[str, ...]


class Links:
    """The links in one configuration. With None, they are those that any configuration may have."""

    def __init__(self, project: Project, configuration: str | None) -> None:
        self._project, self._configuration = project, configuration
        self._direct: dict[tuple[Target, str], list[Link]] = {}
        self._reached: dict[tuple[Target, str, frozenset[str]], list[Link]] = {}

    def direct(self, owner: Target, property_name: str) -> list[Link]:
        """Returns the items of LINK_LIBRARIES, or of another property that lists links."""
        if (owner, property_name) not in self._direct:

            def find(name: str) -> Target | None:
                return self._project.find(name, owner.folder)

            def links_of(name: str, asked: str) -> str | None:
                other = find(name)
                return other.values[asked] if other and asked.endswith("LINK_LIBRARIES") else None

            context = expressions.Context(
                self._configuration, is_target=lambda name: bool(find(name)), property_of=links_of
            )
            self._direct[owner, property_name] = [
                Link(item.text, find(item.text), item.conditions, item.wrappers)
                for item in expressions.items(owner.values[property_name], context)
            ]
        return self._direct[owner, property_name]

    def used(self, target: Target, start: str = "LINK_LIBRARIES") -> list[Link]:
        """Returns the links whose usage requirements reach the target, in CMake's order."""
        return self._reach(target, start, frozenset(("LINK_ONLY", "TARGET_OBJECTS")))

    def linked(self, target: Target) -> list[Link]:
        """Returns all that the target links, directly or through others."""
        return self._reach(target, "LINK_LIBRARIES", frozenset(("COMPILE_ONLY",)))

    def _reach(self, target: Target, start: str, barriers: frozenset[str]) -> list[Link]:
        key = (target, start, barriers)
        if key not in self._reached:
            found: list[Link] = []
            seen: dict[object, list[Conditions]] = {target: [()]}
            waiting = self.direct(target, start)[::-1]
            while waiting:
                link = waiting.pop()
                earlier = seen.setdefault(link.target or link.name, [])
                if not barriers.isdisjoint(link.wrappers):
                    continue
                if earlier and _implied(link.conditions, earlier):
                    continue
                earlier.append(link.conditions)
                found.append(link)
                if link.target:
                    waiting += self._handed_on(link.target, link.conditions)[::-1]
            self._reached[key] = found
        return self._reached[key]

    def _handed_on(self, library: Target, conditions: Conditions) -> list[Link]:
        links = self.direct(library, "INTERFACE_LINK_LIBRARIES")
        if library.values["INTERFACE_LINK_LIBRARIES_DIRECT"]:
            links = [*links, *self.direct(library, "INTERFACE_LINK_LIBRARIES_DIRECT")]
        if not conditions:
            return links
        return [k._replace(conditions=(*dict.fromkeys(conditions + k.conditions),)) for k in links]


def _implied(conditions: Conditions, earlier: list[Conditions]) -> bool:
    """Returns whether the conditions of an earlier path to a target hold whenever these do."""
    return any(set(way) <= set(conditions) for way in earlier)
