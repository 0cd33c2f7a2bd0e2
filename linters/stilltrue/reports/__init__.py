"""One module for each output format, each with `render(report, view) -> str`."""

from collections.abc import Callable
from importlib import import_module

from stilltrue.model.report import Report
from stilltrue.reports.view import View


def render(format_name: str, report: Report, view: View) -> str:
    function: Callable[[Report, View], str] = import_module(f"{__name__}.{format_name}").render
    return function(report, view)
