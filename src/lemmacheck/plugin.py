"""The pytest plugin: `@claim` functions and `.claim` files are tests.

pytest loads it in every project, so it imports nothing more until it meets a claim.
"""

from __future__ import annotations

import sys
from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from lemmacheck.discovery import holds_claims

if TYPE_CHECKING:
    from lemmacheck.checking import Claim, Result, Settings
    from lemmacheck.checking.workers import Pool

_POOL: pytest.StashKey[Pool] = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("lemmacheck").addoption
    add("--lemmacheck-cases", type=int, metavar="N", help="cases to try for each claim")
    add("--lemmacheck-seconds", type=float, metavar="S", help="search each claim for this long")
    add("--lemmacheck-seed", type=int, metavar="N", help="where the search starts")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "claim: a mathematical claim, which lemmacheck checks")
    if budget := _budget(config):
        from lemmacheck.checking import Settings

        try:
            Settings(**budget)
        except ValueError as error:
            raise pytest.UsageError(f"lemmacheck: {error}") from None


def _budget(config: pytest.Config) -> dict[str, Any]:
    given = {name: config.getoption(f"lemmacheck_{name}") for name in ("cases", "seconds", "seed")}
    return {name: value for name, value in given.items() if value is not None}


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Generator[None, list[Any], list[Any]]:
    collectors = yield
    is_test_module = any(type(collector) is pytest.Module for collector in collectors)
    if is_test_module or not holds_claims(file_path):
        return collectors
    return [*collectors, ClaimFile.from_parent(parent, path=file_path)]


def pytest_pycollect_makeitem(collector: pytest.Module | pytest.Class, name: str, obj: Any) -> Any:
    """In a module of tests, a `@claim` written there is one more test."""
    home = sys.modules.get("lemmacheck.checking.claim")
    if not (home and isinstance(obj, home.Claim)):
        return None
    # By name alone, since the code that pytest caches keeps its old path when a project is moved.
    is_own = Path(obj.file or "").name == collector.path.name and not name.startswith("_")
    return ClaimItem.from_parent(collector, name=name, claim=obj) if is_own else []


class ClaimFile(pytest.File):
    """A `.claim` file, or a module that is not named as tests are: its claims are collected and nothing else."""

    def collect(self) -> Iterator[ClaimItem]:
        from lemmacheck.checking.loading import Unreadable, load

        try:
            claims = load(self.path)
        except Unreadable as error:
            raise self.CollectError(str(error)) from None
        return (ClaimItem.from_parent(self, name=claim.name, claim=claim) for claim in claims)


class ClaimItem(pytest.Item):
    def __init__(self, *, claim: Claim, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.claim = replace(claim, name=self.name)
        self.add_marker("claim")

    def runtest(self) -> None:
        from lemmacheck.checking import Settings
        from lemmacheck.checking.parallel import check_on
        from lemmacheck.checking.workers import Pool

        if _POOL not in self.config.stash:  # one worker for the whole run, so that it imports SymPy once
            pool = self.config.stash[_POOL] = Pool(1)
            self.config.add_cleanup(pool.close)
        cache = getattr(self.config, "cache", None)
        settings = Settings(**_budget(self.config), store=cache and cache.mkdir("lemmacheck"))
        try:
            [(_, result)] = check_on(
                self.config.stash[_POOL], [self.claim], settings, then=partial(_mended, settings)
            )
        except BaseException:  # such as another plugin's timeout: the next claim must not get this one's result
            self.config.stash[_POOL].close()
            raise
        self.user_properties += [("verdict", result.verdict.value), ("cases", result.cases)]
        if not result.as_expected:
            expected = f", not {self.claim.expected} as expected" if self.claim.expected else ""
            pytest.fail(f"the claim is {result.verdict}{expected}\n\n{result!r}", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, (self.claim.line or 1) - 1, self.name


def _mended(settings: Settings, result: Result) -> Result:
    """Only a failure is shown, so only a failure gets repairs."""
    if result.as_expected:
        return result
    from lemmacheck.explain import explain

    return explain(result, settings)
