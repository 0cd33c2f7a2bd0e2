"""The outcome of a run, as the formats see it."""

from typing import Literal

from msgspec import Struct

from stilltrue.model.claim import Blocker, Claim

Waiver = Literal["baseline", "inline", "external", "since", "advisory"]


class Result(Struct, frozen=True, array_like=True):
    rule: str
    claim: Claim
    waived: Waiver | None = None
    reason: str = ""
    """Why it is waived, in the words of whoever waived it."""

    @property
    def fails(self) -> bool:
        return self.waived is None and self.claim.verdict != "ok"


class Summary(Struct, frozen=True):
    """`ok`, `drift`, `unverified` and `waived` add up to `extracted`."""

    extracted: int = 0
    checked: int = 0
    ok: int = 0
    drift: int = 0
    unverified: int = 0
    waived: int = 0
    unmoved: int = 0
    """The ok claims that rest on history alone."""
    waivers: dict[str, int] = {}
    passed_over: int = 0
    non_vacuous: bool = False


class Report(Struct, frozen=True):
    results: tuple[Result, ...] = ()
    """Every claim, sorted by place; ok and waived ones too."""
    blockers: tuple[Blocker, ...] = ()
    notices: tuple[str, ...] = ()
    summary: Summary = Summary()
    rules: dict[str, str] = {}
    """The id and summary of each rule that ran."""

    @property
    def exit_code(self) -> int:
        if self.summary.drift:
            return 1
        return 2 if self.summary.unverified or self.blockers else 0

    def shown(self, everything: bool) -> list[Result]:
        """The results that a format lists, with or without `--all`."""
        return [result for result in self.results if everything or result.fails]
