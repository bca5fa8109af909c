"""For tests of --wait: the plugin in the background, and a relay that spoils its watches."""

import http.client
import json
import ssl
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from .api import Api, token
from .plugin import SANITIZER_REPORT, Plugin, Result


class Waiter:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.process = process
        self.said = ""

    def says(self, text: str) -> None:
        """Reads stderr up to a line with this text."""
        assert self.process.stderr
        for line in self.process.stderr:
            self.said += line
            if text in line:
                return
        raise AssertionError(f"it ended without saying {text!r}: {self.said}")

    def keeps_waiting(self) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(1.5)
        return self.process.returncode is None

    def result(self) -> Result:
        stdout, stderr = self.process.communicate(timeout=100)
        assert not SANITIZER_REPORT.search(stderr), stderr
        return Result(self.process.returncode, stdout, self.said + stderr)


@contextmanager
def waiting(plugin: Plugin, *arguments: str | Path) -> Iterator[Waiter]:
    command: list[str | Path] = [
        plugin.binary,
        "health",
        "--wait",
        "--timeout=90s",
        "-o",
        "json",
        *arguments,
    ]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, env=plugin.env, stdout=pipe, stderr=pipe, text=True) as process:
        try:
            yield Waiter(process)
        finally:
            process.kill()


class Relay(ThreadingHTTPServer):
    """Passes GETs on to a real server. `faults` spoils that many watches of `resource` first."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, api: Api, resource: str, faults: list[str]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.api = api
        self.resource = resource
        self.faults = faults
        self.watching = threading.Event()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Relay

    def do_GET(self) -> None:
        target = f"/{self.server.resource}?" in self.path and "watch=true" in self.path
        if target and self.server.faults:
            self.spoil(self.server.faults.pop(0))
            return
        api = self.server.api
        trust = ssl.create_default_context(cafile=api.ca_file)
        upstream = http.client.HTTPSConnection("127.0.0.1", api.port, context=trust, timeout=30)
        headers = {"Authorization": f"Bearer {token('admin')}", "Accept": self.headers["Accept"]}
        with suppress(OSError, http.client.HTTPException):
            upstream.request("GET", self.path, headers=headers)
            reply = upstream.getresponse()
            self.send_response(reply.status)
            self.send_header("Content-Type", reply.headers["Content-Type"])
            self.end_headers()
            if target:
                self.server.watching.set()
            while chunk := reply.read1():
                self.wfile.write(chunk)
        upstream.close()

    def spoil(self, fault: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        if fault == "dropped":
            self.send_header("Content-Length", "1000")
            body = '{"type":"MODIFIED","obj'
        else:
            body = json.dumps({"type": "ERROR", "object": {"kind": "Status", "code": 410}}) + "\n"
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, format: str, *arguments: object) -> None:
        pass
