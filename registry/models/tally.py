"""Gathering nodes under one finding for each cause."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace

from ..findings import ERROR, WARNING, Finding
from .cases import Site
from .reach import Reach

Describe = Callable[[], Finding]


@dataclass
class _Group:
    describe: Describe  # called once, since working out fixes is the slow part
    is_error: bool
    sites: list[Site] = field(default_factory=list)


class Tally:
    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._groups: dict[Hashable, _Group] = {}

    def add(self, key: Hashable, is_error: bool, sites: Iterable[Site], describe: Describe) -> None:
        group = self._groups.setdefault(key, _Group(describe, is_error))
        if is_error and not group.is_error:
            group.describe, group.is_error = describe, True
        group.sites += sites

    def add_finding(self, finding: Finding, sites: Iterable[Site] = ()) -> None:
        self.add((finding.cause, finding.message), finding.severity == ERROR, sites, lambda: finding)

    def findings(self) -> tuple[tuple[Finding, ...], tuple[Finding, ...]]:
        """The findings that matter, errors first, and the warnings about nodes that compute nothing for the user."""
        main, asides, computing = [], [], self._reach.computing
        for group in self._groups.values():
            roots = 0
            for site in group.sites:
                roots |= site.roots
            sites = sorted(group.sites, key=lambda site: not site.roots & computing)
            finding = replace(
                group.describe(),
                severity=ERROR if group.is_error else WARNING,
                nodes=tuple(dict.fromkeys(site.scope.label(found) for site in sites for found in site.positions)),
                reached_by=self._reach.describe(roots) if sites else (),
            )
            idle = bool(sites) and not roots & computing
            if idle and not group.is_error:
                asides.append(finding)
            else:
                main.append(((not group.is_error, finding.cause == "other", idle), finding))
        return tuple(finding for _, finding in sorted(main, key=lambda item: item[0])), tuple(asides)
