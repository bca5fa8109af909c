"""A small Kubernetes client, with which tests arrange and inspect a server."""

import base64
import http.client
import json
import re
import ssl
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

Object = dict[str, Any]
USERS = {"admin": "system:masters", "viewer": "viewers", "tenant": "tenants"}


class ApiError(Exception):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code


def b64(value: str | bytes) -> str:
    return base64.b64encode(value.encode() if isinstance(value, str) else value).decode()


def _encode(body: object) -> bytes:
    """An apply is read as YAML, which takes neither raw control characters nor surrogates."""
    text = json.dumps(body, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\u2028\u2029]", lambda c: f"\\u{ord(c[0]):04x}", text).encode()


def token(user: str) -> str:
    return f"test-token-{user}"


def ref(api_version: str, kind: str, name: str, namespace: str | None = None) -> Object:
    """The least object that names another."""
    metadata = {"name": name, "namespace": namespace} if namespace else {"name": name}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata}


def wait_until(ready: Callable[[], object], what: str, seconds: float = 240) -> None:
    deadline = time.monotonic() + seconds
    while not ready():
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.05)


class Api:
    """One server, as its administrator. Any object with a kind and name addresses its live twin."""

    def __init__(self, name: str, port: int, folder: Path) -> None:
        self.name = name
        self.port = port
        self.url = f"https://127.0.0.1:{port}"
        self.folder = folder
        self.ca_file = folder / "ca.crt"
        self.audit_file = folder / f"{name}.audit"
        self._audit_start = 0
        self._resources: dict[tuple[str, str], Object] = {}
        self._connection = http.client.HTTPSConnection(
            "127.0.0.1", port, context=ssl.create_default_context(cafile=self.ca_file), timeout=60
        )

    def __reduce__(self) -> tuple[type["Api"], tuple[str, int, Path]]:
        return Api, (self.name, self.port, self.folder)

    def request(
        self, method: str, path: str, body: object = None, content_type: str = "application/json"
    ) -> Object:
        """The reply as JSON ({} if it is not); raises ApiError unless it is a success."""
        code, data = self._exchange(method, path, body, content_type)
        for _ in range(100):
            if code != 429:  # the storage of a new CRD is still starting
                break
            time.sleep(0.1)
            code, data = self._exchange(method, path, body, content_type)
        if code >= 300:
            raise ApiError(code, f"{method} {path}: {data.decode(errors='replace')}")
        reply: Object = json.loads(data) if data.startswith(b"{") else {}
        return reply

    def _exchange(
        self, method: str, path: str, body: object, content_type: str, retry: bool = True
    ) -> tuple[int, bytes]:
        headers = {
            "Authorization": f"Bearer {token('admin')}",
            "Content-Type": content_type,
            "User-Agent": "harness",
        }
        try:
            payload = None if body is None else _encode(body)
            self._connection.request(method, path, payload, headers)
            response = self._connection.getresponse()
            return response.status, response.read()
        except (OSError, http.client.HTTPException):
            self._connection.close()
            if not retry:
                raise
        # The server closes idle connections.
        return self._exchange(method, path, body, content_type, retry=False)

    def answers(self, path: str) -> bool:
        try:
            self.request("GET", path)
        except (ApiError, OSError, http.client.HTTPException):
            return False
        return True

    @staticmethod
    def prefix(api_version: str) -> str:
        return "/api/v1" if api_version == "v1" else f"/apis/{api_version}"

    def serves(self, api_version: str, kind: str) -> bool:
        if not self.answers(self.prefix(api_version)):
            return False
        entries = self.request("GET", self.prefix(api_version))["resources"]
        served = {(api_version, e["kind"]): e for e in entries if "/" not in e["name"]}
        self._resources |= served
        return (api_version, kind) in served

    def resource(self, api_version: str, kind: str) -> Object:
        """The kind's discovery entry; waits a little, as its CRD may be new."""
        if (api_version, kind) not in self._resources:
            wait_until(lambda: self.serves(api_version, kind), f"{api_version} {kind}", 30)
        return self._resources[api_version, kind]

    def is_namespaced(self, obj: Object) -> bool:
        return bool(self.resource(obj["apiVersion"], obj["kind"])["namespaced"])

    def collection(self, api_version: str, kind: str, namespace: str | None = None) -> str:
        resource = self.resource(api_version, kind)
        scope = f"/namespaces/{namespace}" if namespace and resource["namespaced"] else ""
        return f"{self.prefix(api_version)}{scope}/{resource['name']}"

    def path(self, obj: Object) -> str:
        metadata = obj["metadata"]
        namespace = metadata.get("namespace", "default")
        name = quote(metadata["name"], safe="")
        return f"{self.collection(obj['apiVersion'], obj['kind'], namespace)}/{name}"

    def get(self, obj: Object) -> Object:
        return self.request("GET", self.path(obj))

    def find(self, obj: Object) -> Object | None:
        try:
            return self.get(obj)
        except ApiError as error:
            if error.code != 404:
                raise
            return None

    def items(self, api_version: str, kind: str, namespace: str | None = None) -> list[Object]:
        reply = self.request("GET", self.collection(api_version, kind, namespace))
        return [{"apiVersion": api_version, "kind": kind, **item} for item in reply["items"]]

    def ensure_namespace(self, name: str) -> None:
        namespace = ref("v1", "Namespace", name)
        if not self.find(namespace):
            self.request("POST", "/api/v1/namespaces", namespace)

    def apply(self, obj: Object, manager: str = "harness") -> Object:
        """A forced server-side apply. Also makes the namespace and writes `status`, if any."""
        if namespace := obj["metadata"].get("namespace"):
            self.ensure_namespace(namespace)
        query = urlencode({"fieldManager": manager, "force": "true"})
        body = {key: value for key, value in obj.items() if key != "status"}
        live = self.request(
            "PATCH", f"{self.path(obj)}?{query}", body, "application/apply-patch+yaml"
        )
        return self.set_status(obj, obj["status"]) if "status" in obj else live

    def patch(
        self, obj: Object, patch: Object | list[Object], manager: str = "kubectl-patch"
    ) -> Object:
        """A merge patch, or for a list a JSON Patch, recorded as an Update by `manager`."""
        style = "json" if isinstance(patch, list) else "merge"
        path = f"{self.path(obj)}?{urlencode({'fieldManager': manager})}"
        return self.request("PATCH", path, patch, f"application/{style}-patch+json")

    def set_status(self, obj: Object, status: Object) -> Object:
        """Merges into the status: None removes a key, and a list replaces the old one."""
        path = f"{self.path(obj)}/status?fieldManager=manager"
        return self.request("PATCH", path, {"status": status}, "application/merge-patch+json")

    def delete(self, obj: Object) -> None:
        """With no garbage collector here, dependents stay and a Namespace stays Terminating."""
        self.request("DELETE", self.path(obj), {"propagationPolicy": "Background"})

    def grant(
        self, user: str, rules: list[Object], namespace: str | None = None, name: str = ""
    ) -> None:
        """Gives RBAC rules to a user, in one namespace or everywhere, and waits for them."""
        rbac, kind = "rbac.authorization.k8s.io", "Role" if namespace else "ClusterRole"
        name = name or f"test-{user}"
        self.apply({**ref(f"{rbac}/v1", kind, name, namespace), "rules": rules})
        self.apply(
            {
                **ref(f"{rbac}/v1", f"{kind}Binding", name, namespace),
                "roleRef": {"apiGroup": rbac, "kind": kind, "name": name},
                "subjects": [{"apiGroup": rbac, "kind": "User", "name": user}],
            }
        )
        rule = rules[-1]
        resource, _, subresource = rule["resources"][0].partition("/")
        attributes = {
            "verb": rule["verbs"][0],
            "group": rule["apiGroups"][0],
            "resource": resource,
            "subresource": subresource,
            "name": rule.get("resourceNames", [""])[0],
            "namespace": namespace,
        }
        review = {"spec": {"user": user, "resourceAttributes": attributes}}
        reviews = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
        wait_until(lambda: self.request("POST", reviews, review)["status"]["allowed"], name, 30)

    def kubeconfig(self, user: str = "admin") -> Object:
        cluster = {"server": self.url, "certificate-authority-data": b64(self.ca_file.read_bytes())}
        return {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": self.name,
            "clusters": [{"name": self.name, "cluster": cluster}],
            "users": [{"name": user, "user": {"token": token(user)}}],
            "contexts": [{"name": self.name, "context": {"cluster": self.name, "user": user}}],
        }

    def kubeconfig_file(self, user: str = "admin") -> Path:
        path = self.folder / f"{self.name}-{self.port}.{user}.kubeconfig"
        if not path.exists():
            path.write_text(json.dumps(self.kubeconfig(user)))
        return path

    def kubectl(self, *arguments: str) -> str:
        """Runs the real kubectl, for edits that must leave its traces in managedFields."""
        options = [f"--kubeconfig={self.kubeconfig_file()}", f"--cache-dir={self.folder}/cache"]
        done = subprocess.run(["kubectl", *options, *arguments], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def clear_audit(self) -> None:
        self._audit_start = self.audit_file.stat().st_size

    def audit(self) -> list[Object]:
        """This test's audit events since clear_audit(), less those of this client and kubectl."""
        time.sleep(0.1)  # an event is logged after its reply is sent
        with self.audit_file.open() as log:
            log.seek(self._audit_start)
            events = [json.loads(line) for line in log if line.endswith("\n")]
        return [e for e in events if not e.get("userAgent", "").startswith(("harness", "kubectl/"))]

    def writes(self) -> list[str]:
        """The audit events that write, dry runs aside, as "VERB RESOURCE/[NAMESPACE/]NAME"."""
        found = []
        for event in self.audit():
            target, verb = event.get("objectRef"), event["verb"]
            # The server ignores the query's dryRun on a DELETE that has a body.
            dry_run = "dryRun=All" in event["requestURI"] and verb != "delete"
            if target and verb not in ("get", "list", "watch") and not dry_run:
                parts = (target["resource"], target.get("namespace"), target.get("name"))
                found.append(f"{verb} {'/'.join(filter(None, parts))}")
        return found
