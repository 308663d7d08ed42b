"""Sorts things into groups, given the pairs that belong together."""

from collections.abc import Hashable
from typing import Generic, TypeVar

Member = TypeVar("Member", bound=Hashable)


class DisjointSets(Generic[Member]):
    """Disjoint sets, which start with one member each."""

    def __init__(self) -> None:
        self._leaders: dict[Member, Member] = {}

    def leader(self, member: Member) -> Member:
        """Return the member that stands for this member's whole group."""
        passed = []
        while member in self._leaders:
            passed.append(member)
            member = self._leaders[member]
        self._leaders.update(dict.fromkeys(passed, member))
        return member

    def join(self, one: Member, other: Member) -> bool:
        """Make two groups one, and return whether they were apart."""
        one, other = self.leader(one), self.leader(other)
        if one != other:
            self._leaders[other] = one
        return one != other
