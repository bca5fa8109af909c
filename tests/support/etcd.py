"""What API servers keep in etcd, read and written behind their backs. Keys are in base64."""

import base64
import http.client
import json
from collections.abc import Sequence

from .api import Object, b64

Entries = dict[str, Object]


def _span(server: str) -> Object:
    return {"key": b64(f"/{server}/"), "range_end": b64(f"/{server}0")}


class Etcd:
    def __init__(self, port: int) -> None:
        self.port = port

    def call(self, verb: str, body: Object) -> Object:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request("POST", f"/v3/kv/{verb}", json.dumps(body))
        response = connection.getresponse()
        reply: Object = json.load(response)
        connection.close()
        assert response.status == 200, reply
        return reply

    def stored(self, server: str, keys_only: bool = True) -> Entries:
        reply = self.call("range", {**_span(server), "keys_only": keys_only})
        return {entry["key"]: entry for entry in reply["kvs"]}

    def clear(self, server: str) -> None:
        self.call("deleterange", _span(server))

    def restore(self, server: str, baseline: Entries, parts: Sequence[bytes] = (b"",)) -> bool:
        """Deletes what `baseline` lacks, and puts back its changed entries whose keys hold one of
        `parts`. True if there was any to put back."""
        stored = self.stored(server)
        steps = [{"request_delete_range": {"key": k}} for k in stored.keys() - baseline.keys()]
        changed = [
            entry
            for key, entry in baseline.items()
            if stored.get(key, {}).get("mod_revision") != entry["mod_revision"]
            and any(part in base64.b64decode(key) for part in parts)
        ]
        for start in range(0, len(steps), 100):  # etcd takes 128 steps a transaction
            self.call("txn", {"success": steps[start : start + 100]})
        for entry in changed:
            reply = self.call("put", {"key": entry["key"], "value": entry["value"]})
            entry["mod_revision"] = reply["header"]["revision"]
        return bool(changed)
