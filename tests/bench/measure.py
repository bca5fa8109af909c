"""Runs programs in turn, checks their answers, and takes the medians of what they cost."""

import json
import os
import shlex
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import astuple, dataclass
from pathlib import Path

from support.api import Api, Object
from support.plugin import BINARY


@dataclass
class Cost:
    wall: float
    cpu: float
    megabytes: float


def _median(costs: list[Cost]) -> Cost:
    return Cost(
        statistics.median(cost.wall for cost in costs),
        statistics.median(cost.cpu for cost in costs),
        statistics.median(cost.megabytes for cost in costs),
    )


@dataclass
class Job:
    """`read` turns the standard output into what must equal `answer`."""

    name: str
    command: list[str]
    exit: int
    read: Callable[[str], object]
    answer: object
    most_runs: int = sys.maxsize


def say(text: str) -> None:
    print(time.strftime("%H:%M:%S"), text, file=sys.stderr, flush=True)


def plugin_job(
    api: Api, arguments: list[str], exit: int, read: Callable[[Object], object], answer: object
) -> Job:
    command = [str(BINARY), *arguments, f"--kubeconfig={api.kubeconfig_file()}", "-o", "json"]
    return Job("plugin", command, exit, lambda text: read(json.loads(text)), answer)


def kubectl_into_jq(api: Api, kinds: str, program: str, answer: int) -> Job:
    """`program` counts something in the List of all objects of these kinds."""
    get = ["kubectl", f"--kubeconfig={api.kubeconfig_file()}", "get", kinds, "-A", "-o", "json"]
    pipeline = f"{shlex.join(get)} | {shlex.join(['jq', program])}"
    return Job("kubectl and jq", ["sh", "-c", pipeline], 0, int, answer, most_runs=1)


@dataclass
class Bench:
    folder: Path
    rows: set[str]
    runs: int | None
    hold: bool

    def once(self, job: Job) -> Cost:
        output, errors, peak = (self.folder / name for name in ("stdout", "stderr", "peak"))
        # A child of this process would inherit its peak memory; a child of GNU time does not.
        command = ["time", "--quiet", "--format=%M", f"--output={peak}", *job.command]
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder)}
        with output.open("w") as stdout, errors.open("w") as stderr:
            started = time.perf_counter()
            process = subprocess.Popen(
                command, env=environment, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr
            )
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        text = output.read_text()
        if process.returncode != job.exit or job.read(text) != job.answer:
            sys.exit(
                f"wrong answer, with exit status {process.returncode}: {shlex.join(job.command)}\n"
                f"{errors.read_text()[-2000:]}{text[:2000]}\n...\n{text[-2000:]}"
            )
        return Cost(wall, usage.ru_utime + usage.ru_stime, int(peak.read_text()) * 1024 / 1e6)

    def compare(self, row: str, runs: int, *jobs: Job) -> list[Cost]:
        """The jobs take turns, so that a slow minute of the machine's falls on them all."""
        if self.hold:
            for job in jobs:
                say(f"{row}, {job.name}: {shlex.join(job.command)}")
            say(f"holding; kill -USR1 {os.getpid()} goes on, and Ctrl-C stops the servers")
            signal.signal(signal.SIGUSR1, lambda *_: None)
            signal.pause()
            return [Cost(1, 1, 1) for _ in jobs]
        costs: list[list[Cost]] = [[] for _ in jobs]
        for turn in range(self.runs or runs):
            for job, taken in zip(jobs, costs, strict=True):
                if turn < job.most_runs:
                    taken.append(self.once(job))
                    figures = "{:.3f} s, {:.3f} s of CPU, {:.0f} MB".format(*astuple(taken[-1]))
                    say(f"{row}, {job.name}: {figures}")
        return list(map(_median, costs))
