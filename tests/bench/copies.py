"""Servers that are filled with copies of objects which went through the API."""

import base64
import contextlib
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from support.api import Api, Object, b64
from support.servers import Servers

# etcd takes 128 steps and 1.5 MB a transaction.
BATCH_STEPS = 128
BATCH_BYTES = 1_000_000

Entry = tuple[str, str]


class Pattern:
    """A text that yields copies in which the model's name, and some uids, are the copy's own."""

    def __init__(self, text: str, name: str, uids: Iterable[str]) -> None:
        self.name = name
        for uid in uids:
            text = text.replace(uid, "\0" + uid[8:])
        self.text = text

    def copy(self, name: str, number: int) -> str:
        return self.text.replace(self.name, name).replace("\0", f"{number:08x}")


class Model:
    """Live objects that belong together, all with `name` in their names."""

    def __init__(self, servers: "BulkServers", api: Api, name: str, objects: list[Object]) -> None:
        uids = [live["metadata"]["uid"] for live in objects]
        self.name = name
        self.entries = [
            (key, Pattern(text, name, uids)) for key, text in servers.entries(api, objects)
        ]

    def copy(self, name: str, number: int) -> list[Entry]:
        return [
            (key.replace(self.name, name), pattern.copy(name, number))
            for key, pattern in self.entries
        ]


class BulkServers(Servers):
    def _spawn(self, name: str, program: str, options: dict[str, object]) -> None:
        if program == "kube-apiserver":
            # With a cache, and an etcd too old to tell that the cache is current, some pages
            # would come from the one and some from the other, as luck has it.
            options = {**options, "watch-cache": "false", "request-timeout": "10m"}
        super()._spawn(name, program, options)

    def server_certificate(self, name: str, hosts: str) -> tuple[Path, Path]:
        return self._certificate(name, f"/CN={name}", hosts)

    def entries(self, api: Api, objects: list[Object]) -> list[Entry]:
        """The keys and values under which etcd holds objects that were just read."""
        keys = {entry["mod_revision"]: key for key, entry in self._etcd.stored(api.name).items()}
        entries = []
        for live in objects:
            metadata = dict(live["metadata"])
            key = base64.b64decode(keys[metadata.pop("resourceVersion")]).decode()
            entries.append((key, json.dumps({**live, "metadata": metadata}, separators=(",", ":"))))
        return entries

    def store(self, entries: Iterable[Entry]) -> None:
        steps: list[Object] = []
        size = 0
        for key, value in entries:
            if len(steps) == BATCH_STEPS or (steps and size + len(value) > BATCH_BYTES):
                self._etcd.call("txn", {"success": steps})
                steps, size = [], 0
            steps.append({"request_put": {"key": b64(key), "value": b64(value)}})
            size += len(value)
        self._etcd.call("txn", {"success": steps})


@contextlib.contextmanager
def bulk_servers(folder: Path) -> Iterator[BulkServers]:
    os.environ.setdefault("GOMEMLIMIT", "6GiB")
    servers = BulkServers(folder)
    try:
        yield servers
    finally:
        servers.stop()
