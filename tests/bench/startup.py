"""The cost of starting at all."""

from collections.abc import Iterator

from support.plugin import BINARY

from .measure import Bench, Job
from .table import Row

ROWS = ("help",)


def measure(bench: Bench) -> Iterator[Row]:
    job = Job("plugin", [str(BINARY), "--help"], 0, lambda text: "kubectl sveltos" in text, True)
    (plugin,) = bench.compare("help", 11, job)
    yield Row("`--help`", plugin, [])
