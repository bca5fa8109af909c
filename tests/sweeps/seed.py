"""The number that varies a sweep: it follows the commit, so that in time all variants are tried."""

import os
import subprocess

from support.plugin import ROOT


def _of_commit() -> int:
    head = subprocess.run(["git", "rev-parse", "HEAD"], cwd=ROOT, capture_output=True, text=True)
    return int(head.stdout, 16) % 1000 if head.returncode == 0 else 0


SEED = int(os.environ.get("SVELTOS_SWEEP_SEED") or _of_commit())
