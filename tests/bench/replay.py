"""Managed clusters by the thousand: nginx replays one real server's replies, varied for each."""

import contextlib
import gzip
import http.client
import json
import re
import socket
import ssl
import subprocess
from collections.abc import Iterator
from string import Template

from support.api import Api, token, wait_until
from support.servers import free_port

from .copies import BulkServers
from .floor import Read

DOMAIN = "fleet.localhost"  # libcurl knows that every name under localhost is loopback
DELAY_SECONDS = 0.05
COMPRESSED_ABOVE = 128 << 10  # as in kube-apiserver

CONFIGURATION = Template("""
load_module /usr/lib/nginx/modules/ngx_http_echo_module.so;
daemon off;
master_process off;
pid nginx.pid;
worker_rlimit_nofile 8192;
events { worker_connections 4096; }
http {
    access_log off;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    log_format reads escape=json '["$$request_uri", "$$http_accept"]';
    log_format hosts '$$host';
    map_hash_bucket_size 1024;
    map "$$request_uri $$http_accept" $$reply { default unrecorded; $replies }
    map $$request_uri $$absence { $absences }
    server {
        listen 127.0.0.1:$port ssl http2 backlog=1024;
        ssl_certificate $certificate;
        ssl_certificate_key $key;
        ssl_protocols TLSv1.3;
        default_type application/json;
        if ($$request_method != GET) { return 403 '{"kind": "Status", "reason": "Forbidden"}'; }
        $locations
    }
}
""")
RECORDING = Template("location / { access_log reads.log reads; proxy_pass $url; }")
# A request that was not recorded must spoil the answer, and a 404 might pass for one.
REPLAYING = Template("""
    location / { echo_sleep $delay; echo_exec /replies/$$host/$$reply; }
    location ~ /unrecorded$$ { return 501; }
    location ~ /absent$$ { return 404 $$absence; }
    location /replies/ { internal; root .; gzip_static on; }
""")


class Replay:
    def __init__(self, servers: BulkServers, model: Api) -> None:
        self.folder = servers.folder
        self.model = model
        self.port = free_port()
        self.certificate, self.key = servers.server_certificate("replay", f"DNS:*.{DOMAIN}")
        self.replies: list[str] = []
        self._files: dict[Read, int | str] = {}  # places in `replies`, or "absent"
        self._absences: dict[str, str] = {}  # the bodies of 404s, by path

    def url(self, cluster: str) -> str:
        return f"https://{cluster}.{DOMAIN}:{self.port}"

    def _listens(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    @contextlib.contextmanager
    def _nginx(self, locations: str) -> Iterator[None]:
        files = {f"{read.path} {read.accept}": number for read, number in self._files.items()}
        (self.folder / "nginx.conf").write_text(
            CONFIGURATION.substitute(
                replies=" ".join(f"{json.dumps(key)} {number};" for key, number in files.items()),
                absences=" ".join(
                    f"{json.dumps(path)} {json.dumps(body)};"
                    for path, body in self._absences.items()
                ),
                port=self.port,
                certificate=self.certificate,
                key=self.key,
                locations=locations,
            )
        )
        command = ["nginx", "-p", str(self.folder), "-c", "nginx.conf", "-e", "stderr"]
        with subprocess.Popen(command) as process:
            try:
                wait_until(self._listens, "nginx", 30)
                yield
            finally:
                process.terminate()

    def _fetch(self, read: Read) -> str | None:
        context = ssl.create_default_context(cafile=self.model.ca_file)
        headers = {"Authorization": f"Bearer {token('admin')}", "Accept": read.accept}
        connection = http.client.HTTPSConnection("127.0.0.1", self.model.port, context=context)
        with contextlib.closing(connection):
            connection.request("GET", read.path, headers=headers)
            response = connection.getresponse()
            assert response.status in (200, 404), f"{read.path}: {response.status}"
            text = response.read().decode()
        if response.status == 200:
            return text
        self._absences[read.path] = text
        return None

    @contextlib.contextmanager
    def recording(self) -> Iterator[None]:
        """Passes requests on to the real server, and in the end keeps its replies to them."""
        with self._nginx(RECORDING.substitute(url=self.model.url)):
            yield
        lines = (self.folder / "reads.log").read_text().splitlines()
        texts = {read: self._fetch(read) for read in {Read(*json.loads(line)) for line in lines}}
        self.replies = sorted(set(filter(None, texts.values())))
        self._files = {
            read: self.replies.index(text) if text else "absent" for read, text in texts.items()
        }

    def serving(self, logged: bool = False) -> contextlib.AbstractContextManager[None]:
        log = "access_log hosts.log hosts;" if logged else ""
        return self._nginx(log + REPLAYING.substitute(delay=DELAY_SECONDS))

    def take_contacted(self) -> set[str]:
        """The clusters that were asked anything since the last call, while logged."""
        log = self.folder / "hosts.log"
        hosts = log.read_text().split()
        log.write_text("")
        return {host.removesuffix(f".{DOMAIN}") for host in hosts}

    def recorded(self, collection: str) -> Read:
        """The one list of this collection that was asked for."""
        (read,) = (read for read in self._files if read.path.partition("?")[0] == collection)
        return read

    def uids(self) -> set[str]:
        return {u for text in self.replies for u in re.findall(r'"uid":"(.*?)"', text)}

    def add(self, cluster: str, replies: list[str]) -> None:
        """Gives a cluster its own variants of the recorded replies."""
        folder = self.folder / "replies" / f"{cluster}.{DOMAIN}"
        folder.mkdir(parents=True)
        for number, text in enumerate(replies):
            body = text.encode()
            if len(body) > COMPRESSED_ABOVE:
                (folder / f"{number}.gz").write_bytes(gzip.compress(body, 1))
            else:
                (folder / str(number)).write_bytes(body)
