"""etcd and kube-apiservers on loopback. No controller runs, so objects stay as they are written."""

import json
import os
import random
import shutil
import socket
import subprocess
from pathlib import Path

from . import crds
from .api import USERS, Api, Object, b64, token, wait_until
from .etcd import Entries, Etcd

PROGRAMS = ("etcd", "kube-apiserver", "kubectl", "openssl")
CRDS = {"management": crds.MANAGEMENT, "karmada": crds.KARMADA}
AUDIT_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived"],
    "rules": [{"level": "None", "users": ["system:apiserver"]}, {"level": "Metadata"}],
}
# Parts of etcd keys whose first contents are put back after a test changes or deletes them.
RESTORED = (b"/customresourcedefinitions/", b"/namespaces/", b"/clusterrole")

# Below the range from which the kernel picks the ports of outgoing connections. Each worker has
# its own share, so that a port which one counts on being closed is not opened by another.
_worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
_share = range(10000 + _worker, 20000, int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1)))
_ports = iter(random.sample(_share, len(_share)))


def free_port() -> int:
    """A loopback port on which nothing listens, never the same one twice."""
    for port in _ports:
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        return port
    raise OSError("no free port")


class Servers:
    """Starts each server when it is first asked for. All share one etcd and one CA."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._processes: list[subprocess.Popen[bytes]] = []
        self._apis: dict[str, Api] = {}
        self._baselines: dict[str, Entries] = {}
        self._etcd = Etcd(free_port())
        self._owns_etcd = True
        self._certificate("ca", "/CN=test-ca")
        self._certificate("server", "/CN=server", "IP:127.0.0.1,DNS:localhost,DNS:kubernetes.test")
        tokens = [f"{token(user)},{user},{user},{group}\n" for user, group in USERS.items()]
        (folder / "tokens.csv").write_text("".join(tokens))
        (folder / "audit-policy.json").write_text(json.dumps(AUDIT_POLICY))

    def __getstate__(self) -> Object:
        """A copy in another process uses these servers, but only stops those that it starts."""
        return {**vars(self), "_processes": [], "_owns_etcd": False}

    def are_up(self) -> bool:
        return all(api.answers("/readyz") for api in self._apis.values())

    def _certificate(self, name: str, subject: str, hosts: str = "") -> tuple[Path, Path]:
        certificate, key = self.folder / f"{name}.crt", self.folder / f"{name}.key"
        command = ["openssl", "req", "-x509", "-nodes", "-days", "90", "-subj", subject]
        command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"]
        command += ["-out", str(certificate), "-keyout", str(key)]
        if name == "ca":
            command += ["-addext", "keyUsage=keyCertSign"]
        else:
            command += ["-CA", "ca.crt", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE"]
        if hosts:
            command += ["-addext", f"subjectAltName={hosts}"]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
        return certificate, key

    def client_certificate(self, user: str, group: str = "system:masters") -> tuple[Path, Path]:
        """A certificate and key that every server accepts."""
        return self._certificate(f"client-{user}", f"/CN={user}/O={group}")

    def _spawn(self, name: str, program: str, options: dict[str, object]) -> None:
        command = [program, *(f"--{key}={value}" for key, value in options.items())]
        environment = {**os.environ, "ETCD_UNSAFE_NO_FSYNC": "true", "GOGC": "400"}
        with (self.folder / f"{name}.log").open("w") as log:
            self._processes.append(
                subprocess.Popen(
                    command,
                    cwd=self.folder,
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                )
            )

    def _start_etcd(self) -> None:
        client, peer = (f"http://127.0.0.1:{port}" for port in (self._etcd.port, free_port()))
        options: dict[str, object] = {
            "data-dir": "etcd",
            "listen-client-urls": client,
            "advertise-client-urls": client,
            "listen-peer-urls": peer,
            "initial-advertise-peer-urls": peer,
            "initial-cluster": f"default={peer}",
        }
        self._spawn("etcd", "etcd", options)

    def _start(self, name: str) -> Api:
        if not self._processes and not self._apis:
            self._start_etcd()
        if not self._owns_etcd:  # an interrupted run may have left a server's objects behind
            self._etcd.clear(name)
        api = Api(name, free_port(), self.folder)
        options = {
            "etcd-servers": f"http://127.0.0.1:{self._etcd.port}",
            "etcd-prefix": f"/{name}",
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "secure-port": api.port,
            "endpoint-reconciler-type": "none",
            "cert-dir": ".",
            "tls-cert-file": "server.crt",
            "tls-private-key-file": "server.key",
            "client-ca-file": "ca.crt",
            "token-auth-file": "tokens.csv",
            "authorization-mode": "RBAC",
            "service-account-issuer": "https://kubernetes.default.svc",
            "service-account-key-file": "server.crt",
            "service-account-signing-key-file": "server.key",
            "service-cluster-ip-range": "10.96.0.0/16",
            # Both wait for controllers: one makes accounts, the other takes finalizers off.
            "disable-admission-plugins": "ServiceAccount,StorageObjectInUseProtection",
            "allow-privileged": "true",
            "audit-policy-file": "audit-policy.json",
            "audit-log-path": api.audit_file,
        }
        self._spawn(name, "kube-apiserver", options)

        def ready() -> bool:
            assert all(p.poll() is None for p in self._processes), f"see {self.folder}/*.log"
            paths = ("/readyz", "/api/v1/namespaces/default", "/api/v1/namespaces/kube-system")
            return all(api.answers(path) for path in paths)

        wait_until(ready, f"{name} to start; see {self.folder}/{name}.log")
        crds.install(api, CRDS.get(name, crds.MANAGED))
        api.grant("viewer", [{"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]}])
        self._baselines[name] = self._etcd.stored(name, keys_only=False)
        api.clear_audit()
        return api

    def get(self, name: str) -> Api:
        """`management` and `karmada` get their CRDs; any other name is a managed cluster."""
        if name not in self._apis:
            self._apis[name] = self._start(name)
        return self._apis[name]

    def overwrite(self, api: Api, live: Object) -> None:
        """Stores an edited copy of an object just read, with what the API will not take from a
        client: old timestamps, a chosen uid, a loopback endpoint."""
        metadata = dict(live["metadata"])
        revision = metadata.pop("resourceVersion")
        (key,) = (
            k for k, e in self._etcd.stored(api.name).items() if e["mod_revision"] == revision
        )
        self._etcd.call(
            "put", {"key": key, "value": b64(json.dumps({**live, "metadata": metadata}))}
        )

    def reset(self) -> None:
        """Undoes a test in etcd itself, where no finalizer or missing controller is in the way."""
        for name, baseline in self._baselines.items():
            if self._etcd.restore(name, baseline, RESTORED):
                crds.install(self._apis[name], CRDS.get(name, crds.MANAGED))
            self._apis[name].clear_audit()

    def stop(self) -> None:
        for process in self._processes:
            process.kill()
            process.wait()
        if self._owns_etcd:
            shutil.rmtree(self.folder / "etcd", ignore_errors=True)
