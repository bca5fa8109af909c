"""Runs the plugin many times at once, each time through proxies of its own.

The real servers answer each distinct request once, and writes only as dry runs. So their state
stands still, every run meets the same world, and what a run would have changed is on record.
"""

import json
import os
import queue
import re
import tempfile
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from support.api import Api, b64
from support.plugin import Plugin, Result
from support.proxy import Proxy, Reply, Request
from sweeps.faults import NEXT_PAGE, Fault, is_list, page

LANES = 16
CHART_PROFILE = "cache"  # helm is slow to start, so only runs that name this profile have it
AT_WORK = 4  # the other lanes are for runs that only wait for a deadline
LAUNCHER = '#!/bin/sh\necho $$ >pid\neval "$PRELUDE"\nexec "$PLUGIN" "$@"\n'


class Call(NamedTuple):
    server: str
    method: str
    path: str


@dataclass
class Run:
    """`fault` strikes `target` from its `occurrence` on. A shell runs `prelude` first."""

    arguments: Sequence[str]
    fault: Fault | None = None
    target: Call | None = None
    occurrence: int = 1
    prelude: str = ""
    home: Path = Path()
    rest: ExitStack = field(default_factory=ExitStack)  # closing it lets another run work
    struck: int = 0
    calls: Counter[Call] = field(default_factory=Counter)
    lists: set[Call] = field(default_factory=set)
    writes: set[Call] = field(default_factory=set)
    accepted: set[Call] = field(default_factory=set)

    def __str__(self) -> str:
        if not self.fault or not self.target:
            return " ".join(self.arguments)
        where = f"{' '.join(self.target)} #{self.occurrence}"
        return f"{' '.join(self.arguments)}: {self.fault.name} at {where}"


def _is_write(request: Request) -> bool:
    if request.command == "DELETE":
        return "dryRun" not in json.loads(request.body)
    return request.command != "GET" and "dryRun=All" not in request.path


def _as_dry_run(request: Request) -> None:
    if request.command == "DELETE":
        request.body = json.dumps({**json.loads(request.body), "dryRun": ["All"]}).encode()
    else:
        request.path += "&dryRun=All"


class Stage:
    """The first server is the one that the plugin is pointed at; its Secrets name the others."""

    def __init__(
        self,
        folder: Path,
        apis: Sequence[Api],
        downloads: dict[str, bytes],
        members: dict[str, Api] | None = None,
    ) -> None:
        self.folder = folder
        self.downloads = downloads
        self._launcher = folder / "launcher"
        self._launcher.write_text(LAUNCHER)
        self._launcher.chmod(0o755)
        self._replies: dict[tuple[Call, str, bytes], Reply] = {}
        self._lock = threading.Lock()
        self._at_work = threading.Semaphore(AT_WORK)
        self._proxies = ExitStack()
        self._lanes: queue.SimpleQueue[list[Proxy]] = queue.SimpleQueue()
        for _ in range(LANES):
            proxies = [Proxy(api, bool, members) for api in apis]
            self._lanes.put([self._proxies.enter_context(proxy) for proxy in proxies])

    def close(self) -> None:
        self._proxies.close()

    def _true_reply(self, request: Request, call: Call) -> Reply:
        if call.path in self.downloads:  # no pod can stand behind a service here
            return 200, self.downloads[call.path], "application/octet-stream"
        key = (call, request.headers["Accept"], request.body)
        if key not in self._replies:
            request.path = call.path
            if _is_write(request):
                _as_dry_run(request)
            self._replies[key] = request.forward()
        return self._replies[key]

    def _answer(self, run: Run, detours: dict[bytes, bytes], request: Request) -> bool:
        later_page = NEXT_PAGE in request.path
        path = re.sub(f"[?&]{NEXT_PAGE}", "", request.path)
        call, writes = Call(request.server.api.name, request.command, path), _is_write(request)
        status, body, content_type = self._true_reply(request, call)
        for direct, proxied in detours.items():
            body = body.replace(direct, proxied)
        reply = (status, body, content_type)
        with self._lock:
            run.calls[call] += not later_page
            due = call == run.target and run.calls[call] >= run.occurrence
            fault = run.fault if due else None
            if fault and fault.paged:
                reply = page(reply, first=not later_page)
            if fault and (fault.paged != later_page or (fault.once and run.struck)):
                fault = None
            first_strike = not run.struck
            run.struck += bool(fault)
        if is_list(reply):
            run.lists.add(call)
        if writes:
            run.writes.add(call)
        if writes and not fault and status < 300:
            run.accepted.add(call)
        if fault and fault.signal and first_strike:
            os.kill(int((run.home / "pid").read_text()), fault.signal)
        if fault and fault.waits and first_strike:
            run.rest.close()
        if fault:
            fault.act(request, reply)
        else:
            request.reply(*reply)
        return True

    @contextmanager
    def plugin(self, run: Run) -> Iterator[Plugin]:
        """A plugin in a home of its own, whose requests go on `run`'s record."""
        proxies = self._lanes.get()
        detours = {
            b64(json.dumps(proxy.api.kubeconfig())).encode(): b64(
                json.dumps(proxy.kubeconfig())
            ).encode()
            for proxy in proxies[1:]
        }
        for proxy in proxies:
            proxy.intercept = partial(self._answer, run, detours)
        try:
            with run.rest, tempfile.TemporaryDirectory(dir=self.folder) as home:
                run.rest.enter_context(self._at_work)
                run.home = Path(home)
                plugin = Plugin(run.home)
                plugin.env |= {"PLUGIN": str(plugin.binary), "PRELUDE": run.prelude, "TMPDIR": home}
                plugin.binary = self._launcher
                if CHART_PROFILE not in run.arguments:
                    plugin.env["PATH"] = "/nonexistent"
                plugin.env["KUBECONFIG"] = str(proxies[0].kubeconfig_file())
                yield plugin
        finally:
            self._lanes.put(proxies)

    def play(self, run: Run, judge: Callable[[Plugin, Result], None]) -> None:
        """A short deadline can pass before the fault is reached, so then it is made longer."""
        for seconds in (1, 4, 16) if run.fault and run.fault.waits else (60,):
            run.calls.clear()
            with self.plugin(run) as plugin:
                result = plugin(*run.arguments, "-o", "json", f"--request-timeout={seconds}s")
                left = {path.name for path in run.home.iterdir()}
                assert left <= {"pid", ".local", *(run.arguments if result.stdout else ())}, left
                judge(plugin, result)
            if run.struck or not run.fault:
                return
        raise AssertionError("the request was not made")
