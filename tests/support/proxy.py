"""A loopback proxy before a real API server, for acting at the moment of a chosen request."""

import http.client
import json
import re
import ssl
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from .api import Api, Object, token
from .fleet import Fleet
from .model import Cluster
from .objects import secret

Reply = tuple[int, bytes, str]
TO_MEMBER = re.compile(r"/apis/cluster\.karmada\.io/v1alpha1/clusters/([^/]+)/proxy(/.*)")


class Request(BaseHTTPRequestHandler):
    server: "Proxy"
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def begin(self, status: int, content_type: str, headers: Mapping[str, object]) -> None:
        """Without a Content-Length, the body lasts until the connection is closed."""
        self.send_response(status)
        for key, value in (("Content-Type", content_type), *headers.items()):
            self.send_header(key, str(value))
        self.end_headers()
        self.close_connection = "Content-Length" not in headers

    def reply(
        self,
        status: int,
        body: bytes,
        content_type: str = "application/json",
        headers: Mapping[str, object] | None = None,
    ) -> None:
        self.begin(status, content_type, {"Content-Length": len(body), **(headers or {})})
        self.wfile.write(body)

    @contextmanager
    def _upstream(self) -> Iterator[http.client.HTTPResponse]:
        passed = ("Accept", "Content-Type")
        headers = {key: self.headers[key] for key in passed if self.headers[key]}
        headers["Authorization"] = f"Bearer {token('admin')}"
        api, path = self.server.api, self.path
        if (relayed := TO_MEMBER.fullmatch(path)) and relayed[1] in self.server.members:
            api, path = self.server.members[relayed[1]], relayed[2]
        upstream = http.client.HTTPSConnection(
            "127.0.0.1", api.port, context=self.server.trust, timeout=120
        )
        with closing(upstream):
            upstream.request(self.command, path, self.body, headers)
            yield upstream.getresponse()

    def forward(self) -> Reply:
        with self._upstream() as answer:
            return answer.status, answer.read(), answer.headers["Content-Type"]

    def relay_watch(self) -> None:
        with self._upstream() as answer:
            self.begin(answer.status, answer.headers["Content-Type"], {})
            self.server.watching.set()
            while chunk := answer.read1():
                self.wfile.write(chunk)

    def serve(self) -> None:
        self.body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        if self.server.intercept(self):
            return
        if "watch=true" in self.path:
            self.relay_watch()
        else:
            self.reply(*self.forward())

    def handle(self) -> None:
        with suppress(ConnectionError, TimeoutError, http.client.IncompleteRead):
            super().handle()

    do_GET = do_PUT = do_POST = do_PATCH = do_DELETE = serve

    def log_message(self, format: str, *arguments: object) -> None:
        pass


class Proxy(ThreadingHTTPServer):
    """`intercept` sees each request first, and returns True if it has answered it itself.
    Before a Karmada control plane, it is also the cluster proxy to `members`."""

    daemon_threads = True
    request_queue_size = 256

    def __init__(
        self,
        api: Api,
        intercept: Callable[[Request], object],
        members: Mapping[str, Api] | None = None,
    ) -> None:
        super().__init__(("127.0.0.1", 0), Request)
        self.api = api
        self.intercept = intercept
        self.members = members or {}
        self.trust = ssl.create_default_context(cafile=api.ca_file)
        self.watching = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}"

    def kubeconfig(self) -> Object:
        kubeconfig = self.api.kubeconfig()
        kubeconfig["clusters"][0]["cluster"] = {"server": self.url}
        return kubeconfig

    def kubeconfig_file(self) -> Path:
        path = self.api.folder / f"proxy-{self.server_port}.kubeconfig"
        path.write_text(json.dumps(self.kubeconfig()))
        return path

    def stand_before(self, fleet: Fleet, cluster: Cluster) -> None:
        """Points the cluster's kubeconfig Secret here."""
        data = {"kubeconfig": json.dumps(self.kubeconfig())}
        fleet.api.apply(secret(f"{cluster.name}-sveltos-kubeconfig", data, cluster.namespace))

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()
