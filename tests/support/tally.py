"""Adds up JUnit XML files into the closing line of tests/run."""

import sys
from collections import Counter
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    marks = {child.tag for child in case}
    if marks & {"failure", "error"}:
        return "failed"
    return "skipped" if "skipped" in marks else "passed"


if __name__ == "__main__":
    cases = [case for path in sys.argv[1:] for case in ElementTree.parse(path).iter("testcase")]
    counts = Counter(map(outcome, cases))
    if counts["skipped"]:
        print("\n*** NOT EVERYTHING WAS TESTED: see the SKIPPED lines above.\n")
    print(", ".join(f"{counts[word]} {word}" for word in ("passed", "failed", "skipped")))
