"""A loopback proxy before a real API server, for acting at the moment of a chosen request."""

import http.client
import json
import ssl
import threading
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .api import Api, Object, token
from .fleet import Fleet
from .model import Cluster
from .objects import secret


class Request(BaseHTTPRequestHandler):
    server: "Proxy"
    protocol_version = "HTTP/1.1"

    def reply(self, status: int, body: bytes, content_type: str = "application/json") -> None:
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def forward(self) -> tuple[int, bytes, str]:
        headers = {key: self.headers[key] for key in ("Accept", "Content-Type") if self.headers[key]}
        headers["Authorization"] = f"Bearer {token('admin')}"
        upstream = http.client.HTTPSConnection(
            "127.0.0.1", self.server.api.port, context=self.server.trust, timeout=120
        )
        try:
            upstream.request(self.command, self.path, self.body, headers)
            answer = upstream.getresponse()
            return answer.status, answer.read(), answer.headers["Content-Type"]
        finally:
            upstream.close()

    def serve(self) -> None:
        self.body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        with suppress(ConnectionError):
            if not self.server.intercept(self):
                self.reply(*self.forward())

    do_GET = do_PUT = do_POST = do_PATCH = do_DELETE = serve

    def log_message(self, format: str, *arguments: object) -> None:
        pass


class Proxy(ThreadingHTTPServer):
    """`intercept` sees each request first, and returns True if it has answered it itself."""

    daemon_threads = True
    request_queue_size = 256

    def __init__(self, api: Api, intercept: Callable[[Request], object]) -> None:
        super().__init__(("127.0.0.1", 0), Request)
        self.api = api
        self.intercept = intercept
        self.trust = ssl.create_default_context(cafile=api.ca_file)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def kubeconfig(self) -> Object:
        kubeconfig = self.api.kubeconfig()
        kubeconfig["clusters"][0]["cluster"] = {"server": f"http://127.0.0.1:{self.server_port}"}
        return kubeconfig

    def stand_before(self, fleet: Fleet, cluster: Cluster) -> None:
        """Points the cluster's kubeconfig Secret here."""
        data = {"kubeconfig": json.dumps(self.kubeconfig())}
        fleet.api.apply(secret(f"{cluster.name}-sveltos-kubeconfig", data, cluster.namespace))

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()
