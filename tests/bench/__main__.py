"""Measures the chosen rows and prints them as a Markdown table."""

import argparse
import signal
import sys
import tempfile
from pathlib import Path

from . import fleets, gate, karmada, members, one_cluster, startup, table
from .measure import Bench

SCENARIOS = (startup, one_cluster, karmada, members, fleets, gate)
ROWS = [row for scenario in SCENARIOS for row in scenario.ROWS]


def main() -> None:
    parser = argparse.ArgumentParser(prog="tests/bench/run", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"{', '.join(ROWS)}; default all")
    parser.add_argument("--runs", type=int, help="runs of each program, in place of a row's own")
    parser.add_argument(
        "--hold",
        action="store_true",
        help="measure nothing: set the rows up, print their commands and wait, for profiling",
    )
    options = parser.parse_args()
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"no row {min(unknown)}; choose from {', '.join(ROWS)}")
    if options.runs is not None and options.runs < 1:
        parser.error("--runs must be at least 1")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the servers are stopped

    rows: list[table.Row] = []
    try:
        for scenario in SCENARIOS:
            if chosen := set(options.rows or ROWS) & set(scenario.ROWS):
                with tempfile.TemporaryDirectory(prefix="sveltos-bench-") as folder:
                    bench = Bench(Path(folder), chosen, options.runs, options.hold)
                    for row in scenario.measure(bench):
                        rows.append(row)
    finally:
        if rows and not options.hold:
            print(table.markdown(rows))


main()
