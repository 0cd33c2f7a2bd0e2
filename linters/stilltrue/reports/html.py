"""One self-contained page for working through many findings.

The page is complete without its script, which adds only filters and keys. Everything from the
repository goes through `as_html`, and the page's policy lets nothing else run or load.
"""

from base64 import b64encode
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from importlib.resources import files
from os.path import basename

from stilltrue.model.report import Report, Result
from stilltrue.reports.findings import (
    OUTCOMES,
    STATES,
    as_html,
    located,
    message_html,
    state,
    verdict_html,
)
from stilltrue.reports.html_finding import article, group
from stilltrue.reports.view import View, closing_lines


def render(report: Report, view: View) -> str:
    style, script = (
        files("stilltrue.reports").joinpath("assets", name).read_text("utf-8")
        for name in ("report.css", "report.js")
    )
    policy = f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}"
    listed = [r for r in report.results if view.everything or r.fails or r.waived == "baseline"]
    name = as_html(basename(view.root))
    lines = (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{OUTCOMES[report.exit_code]} · {name} · stilltrue</title>",
        f"<style>{style}</style>",
        '<a class="skip" href="#findings">Skip to the findings</a>',
        *_header(report, name),
        '<div class="columns">',
        *_documents(report, listed),
        "<main>",
        *_filters(report, listed),
        '<div id="findings" tabindex="-1">',
        *(article(result, view) for result in listed),
        f'</div><p id="nothing"{" hidden" if listed else ""}>No findings to show.</p>',
        "</main></div>",
        f"<script>{script}</script>\n</html>\n",
    )
    return "\n".join(lines)


def _allowed(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _header(report: Report, name: str) -> Iterator[str]:
    *counts, verdict = closing_lines(report)
    states = Counter(map(state, report.results))
    tone = ("ok", "drift", "unverified")[report.exit_code]
    yield f'<header><p class="tool">stilltrue</p><h1>{name}'
    yield f'<span class="badge {tone}">{OUTCOMES[report.exit_code]}</span></h1>'
    yield f"<p>{verdict_html(verdict)}</p>"
    yield _bar(states)
    yield '<p class="legend">'
    yield from (f'<span class="{name}"><b>{states[name]}</b> {name}</span>' for name in STATES)
    yield f'</p><p class="counts">{" · ".join(map(as_html, counts))}</p>'
    for blocker in report.blockers:
        label = f"<b>Blocker</b> <span class=rule>{as_html(blocker.kind)}</span>"
        yield f'<p class="blocker">{label} {message_html(located(blocker))}</p>'
    if report.notices:
        yield f"<details><summary>Notes ({len(report.notices)})</summary><ul>"
        yield from (f"<li>{message_html(notice)}</li>" for notice in report.notices)
        yield "</ul></details>"
    yield "</header>"


def _bar(counts: Counter[str]) -> str:
    """An SVG, because the page's policy forbids the style attributes that widths would need."""
    parts, start = [], 0
    for name in filter(counts.get, STATES):
        parts.append(f'<rect class="{name}" x="{start}" width="{counts[name]}" height="1"/>')
        start += counts[name]
    label = ", ".join(f"{counts[name]} {name}" for name in STATES if counts[name]) or "no claims"
    return (
        f'<svg class="bar" viewBox="0 0 {start or 1} 1" preserveAspectRatio="none" role="img">'
        f"<title>{label}</title>{''.join(parts)}</svg>"
    )


def _documents(report: Report, listed: list[Result]) -> Iterator[str]:
    """Worst first. A document with nothing listed has its bar too, and cannot be chosen."""
    tallies: dict[str, Counter[str]] = {}
    for result in report.results:
        tallies.setdefault(group(result), Counter())[state(result)] += 1
    choosable = set(map(group, listed))
    yield '<nav aria-label="Documents"><h2>Documents <span class="count">failing claims</span>'
    yield "</h2><ul>"
    for name in sorted(tallies, key=lambda n: (-_failing(tallies[n]), n not in choosable, n)):
        counts, disabled = tallies[name], "" if name in choosable else " disabled"
        folder, _, base = map(as_html, name.rpartition("/"))
        yield (
            f'<li><button type="button" value="{as_html(name)}" title="{as_html(name)}"'
            f' aria-pressed="false"{disabled}>'
            f'<span class="folder">{folder}</span>'
            f'<span class="count">{_failing(counts)} of {counts.total()}</span>'
            f'<span class="name">{base}</span>{_bar(counts)}</button></li>'
        )
    yield "</ul></nav>"


def _failing(counts: Counter[str]) -> int:
    return counts["drift"] + counts["unverified"]


def _filters(report: Report, listed: list[Result]) -> Iterator[str]:
    states, every = Counter(map(state, listed)), Counter(map(state, report.results))
    yield '<form id="filters" role="search" autocomplete="off" hidden>'
    yield '<input type="search" name="words" aria-label="Filter by text" placeholder="Filter">'
    for name in filter(states.get, STATES):
        yield (
            f'<label class="chip {name}"><input type="checkbox" name="state" value="{name}"'
            f" checked> {name} {states[name]}</label>"
        )
    yield '<select name="rule" aria-label="Rule"><option value="">All rules</option>'
    for rule, count in sorted(Counter(result.rule for result in listed).items()):
        yield f'<option value="{as_html(rule)}">{as_html(rule)} ({count})</option>'
    yield '</select><select name="fix" aria-label="Fix"><option value="">Fixable or not</option>'
    yield '<option value="safe">Safe fix</option><option value="unsafe">Unsafe fix</option>'
    yield '<option value="none">No fix</option></select><button type="reset">Reset</button>'
    yield '<p><output name="shown"></output>'
    if unlisted := (every - states).total():
        yield f"· {unlisted} ok or waived are listed only with <code>--all</code>"
    yield '<span class="keys"><kbd>j</kbd> <kbd>k</kbd> finding · <kbd>n</kbd> <kbd>p</kbd>'
    yield "document · <kbd>/</kbd> filter · <kbd>Esc</kbd> reset</span></p></form>"
