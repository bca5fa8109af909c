"""A recorded scene in real API servers. Loading it takes longer than its checks, so it is loaded
once and put back after each use."""

import base64
import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import yaml

from support.api import b64
from support.etcd import Etcd
from support.programs import output_of


class Replay:
    def __init__(self, material: Path, scene: Path, folder: Path) -> None:
        self.material, self.scene, self.folder = material, scene, folder
        self._etcd = Etcd(urlsplit((folder / "etcd.url").read_text()).port or 0)
        servers = json.loads((folder / "ports.json").read_text())
        self._baselines = {name: self._etcd.stored(name, keys_only=False) for name in servers}

    def _token(self, kubeconfig: str) -> bytes:
        (user,) = yaml.safe_load((self.folder / kubeconfig).read_text())["users"]
        return str(user["user"]["token"]).encode()

    def _demote(self, server: str) -> None:
        """Each kubeconfig Secret that holds an administrator gets the viewer instead."""
        admin, viewer = (self._token(f"{server}{user}.kubeconfig") for user in ("", ".viewer"))
        for key, entry in self._baselines[server].items():
            if not base64.b64decode(key).startswith(f"/{server}/secrets/".encode()):
                continue
            secret = json.loads(base64.b64decode(entry["value"]))
            data = {name: base64.b64decode(text) for name, text in secret.get("data", {}).items()}
            if any(admin in value for value in data.values()):
                secret["data"] = {name: b64(v.replace(admin, viewer)) for name, v in data.items()}
                self._etcd.call("put", {"key": key, "value": b64(json.dumps(secret))})

    def verify(self, binary: Path, user: str, checks: Sequence[str]) -> str:
        """What the recording's own verifier says."""
        command: list[str | Path] = [sys.executable, self.material / "lab/verify", binary]
        command += [self.scene, f"--lab={self.folder}", *checks]
        if user == "viewer":
            command.append("--viewer")
            for server in self._baselines:
                self._demote(server)
        done = subprocess.run(command, capture_output=True, text=True)
        for server, baseline in self._baselines.items():
            self._etcd.restore(server, baseline)
        return done.stdout + done.stderr


@contextmanager
def replayed(material: Path, scene: Path, folder: Path) -> Iterator[Replay]:
    lab = (sys.executable, material / "lab/lab")
    try:
        output_of(*lab, "replay", folder, scene)
        yield Replay(material, scene, folder)
    finally:
        output_of(*lab, "down", folder)
