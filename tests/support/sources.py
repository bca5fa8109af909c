"""What profiles are rendered from: archives, charts, and a loopback server that hands them out."""

import hashlib
import io
import json
import ssl
import tarfile
import threading
from collections.abc import Callable, Mapping
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path, PurePosixPath

import yaml

from .api import Object, b64, ref
from .crds import CONFIG, LIB
from .objects import config_map, secret
from .plugin import Plugin, Result

Files = Mapping[str, str | bytes]
OCI_MANIFEST = "application/vnd.oci.image.manifest.v1+json"


def digest(content: bytes) -> str:
    return f"sha256:{hashlib.sha256(content).hexdigest()}"


def archive(files: Files, directories: bool = True) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        parents = {str(parent) for name in files for parent in PurePosixPath(name).parents}
        for name in sorted(parents - {".", ".."}) if directories else []:
            entry = tarfile.TarInfo(name)
            entry.type = tarfile.DIRTYPE
            tar.addfile(entry)
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            tar.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


def write_tree(root: Path, files: Mapping[str, str]) -> Path:
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content)
    return root


class FileServer:
    """Serves `files` by path, to clients that send `authorization`; /token is open to all."""

    def __init__(self, certificate_and_key: tuple[Path, Path] | None = None) -> None:
        self.files: dict[str, bytes] = {}
        self.requests: list[str] = []
        self.authorization = ""
        self.challenge = 'Basic realm="files"'
        self.fallback: Callable[[str], tuple[int, bytes]] = lambda _: (404, b"")
        self._charts: dict[str, list[Object]] = {}
        self._one_at_a_time = threading.Lock()
        owner = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                status, body = owner._answer(self.path, self.headers.get("Authorization", ""))
                self.send_response(status)
                self.send_header("Content-Length", str(len(body)))
                kind = OCI_MANIFEST if "/manifests/" in self.path else "application/json"
                self.send_header("Content-Type", kind)
                self.send_header("Docker-Content-Digest", digest(body))
                self.send_header("WWW-Authenticate", owner.challenge)
                self.end_headers()
                self.wfile.write(body if self.command == "GET" else b"")

            def do_HEAD(self) -> None:
                self.do_GET()

            def log_message(self, *_: object) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"{'https' if certificate_and_key else 'http'}://{self.host}"
        if certificate_and_key:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate_and_key)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def _answer(self, path: str, authorization: str) -> tuple[int, bytes]:
        self.requests.append(path)
        if self.authorization not in ("", authorization) and not path.startswith("/token"):
            return 401, b""
        with self._one_at_a_time:
            return (200, self.files[path]) if path in self.files else self.fallback(path)

    def stop(self) -> None:
        self._server.shutdown()
        self._server.server_close()

    def add_chart(self, name: str, version: str, files: Files) -> None:
        """Publishes it both in the index and, under charts/, in the OCI registry."""
        metadata = {"apiVersion": "v2", "name": name, "version": version}
        content = {"Chart.yaml": yaml.dump(metadata), **files}
        packed = archive({f"{name}/{path}": text for path, text in content.items()}, False)
        self.files[f"/{name}-{version}.tgz"] = packed
        self._charts.setdefault(name, []).append({**metadata, "urls": [f"{name}-{version}.tgz"]})
        self.files["/index.yaml"] = json.dumps(
            {"apiVersion": "v1", "entries": self._charts}
        ).encode()

        def blob(kind: str, data: bytes) -> Object:
            self.files[f"/v2/charts/{name}/blobs/{digest(data)}"] = data
            media = f"application/vnd.cncf.helm.{kind}"
            return {"mediaType": media, "digest": digest(data), "size": len(data)}

        manifest = {
            "schemaVersion": 2,
            "mediaType": OCI_MANIFEST,
            "config": blob("config.v1+json", json.dumps(metadata).encode()),
            "layers": [blob("chart.content.v1.tar+gzip", packed)],
        }
        text = json.dumps(manifest).encode()
        for tag in (version, digest(text)):
            self.files[f"/v2/charts/{name}/manifests/{tag}"] = text


def cluster(name: str = "edge", **labels: str) -> Object:
    obj = ref(LIB, "SveltosCluster", name, "fleet")
    obj["metadata"]["labels"] = {"env": "prod", **labels}
    return obj


def profile(name: str = "web", **spec: object) -> Object:
    selector = {"matchLabels": {"env": "prod"}}
    return {**ref(CONFIG, "ClusterProfile", name), "spec": {"clusterSelector": selector, **spec}}


def source(name: str, data: dict[str, str], *marks: str, kind: str = "ConfigMap") -> Object:
    """In the clusters' namespace. `marks` are annotations, such as "template"."""
    obj = secret(name, data, "fleet") if kind == "Secret" else config_map(name, data, "fleet")
    obj["metadata"]["annotations"] = {f"projectsveltos.io/{mark}": "ok" for mark in marks}
    if kind == "Secret":
        obj["type"] = "addons.projectsveltos.io/cluster-profile"
    return obj


def packed_source(name: str, packed: bytes) -> Object:
    return {
        **ref("v1", "ConfigMap", name, "fleet"),
        "binaryData": {"kustomize.tar.gz": b64(packed)},
    }


def pointer(obj: Object, **more: object) -> Object:
    """An entry of policyRefs, valuesFrom and the like."""
    return {"kind": obj["kind"], "name": obj["metadata"]["name"], **more}


def render(plugin: Plugin, objects: list[Object], *arguments: str) -> Result:
    """Renders these objects alone, for one cluster unless they hold their own."""
    clusters = [] if any(obj["kind"].endswith("Cluster") for obj in objects) else [cluster()]
    text = yaml.dump_all([*objects, *clusters])
    return plugin.json("render", "--offline", "-f", "-", *arguments, stdin=text)


def notes(result: Result) -> str:
    return "\n".join(note["message"] for note in result.report.get("notes", []))


def only_gap(result: Result, reason: str) -> str:
    assert result.exit == 2 and [gap["reason"] for gap in result.gaps] == [reason], result.stdout
    return str(result.gaps[0]["message"])
