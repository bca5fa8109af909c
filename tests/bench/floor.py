"""The floor: curl fetches the replies that a job cannot do without, and throws them away."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

from support.api import Api, token

from .measure import Job

WHOLE = "application/json"
METADATA = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json"


@dataclass(frozen=True)
class Read:
    path: str
    accept: str = WHOLE


@dataclass
class Curl:
    """One process, which keeps `in_flight` of its (server URL, read) pairs going."""

    reads: Sequence[tuple[str, Read]]
    in_flight: int = 16


def listing(api: Api, api_version: str, kind: str, labels: str = "", accept: str = WHOLE) -> Read:
    query = f"?{urlencode({'labelSelector': labels})}" if labels else ""
    return Read(api.collection(api_version, kind) + query, accept)


def curl_of(api: Api, reads: Sequence[Read]) -> Curl:
    return Curl([(api.url, read) for read in reads])


def _command(config: Path, curl: Curl) -> str:
    def transfer(server: str, read: Read) -> str:
        options = [
            ("url", server + read.path),
            ("cacert", str(config.parent / "ca.crt")),
            ("header", f"Authorization: Bearer {token('admin')}"),
            ("header", f"Accept: {read.accept}"),
            ("user-agent", "floor"),  # the server indents its JSON for one that is called curl
            ("output", "/dev/null"),
            ("write-out", "%{http_code}\n"),
        ]
        return "compressed\n" + "".join(f"{key} = {json.dumps(text)}\n" for key, text in options)

    config.write_text("next\n".join(transfer(*each) for each in curl.reads))
    parallel = ["--parallel", "--parallel-max", str(curl.in_flight)]
    return shlex.join(["curl", "--no-progress-meter", *parallel, "--config", str(config)])


def floor_job(folder: Path, *stages: Sequence[Curl]) -> Job:
    """The stages run one after another, and the processes of each side by side."""
    script, count = "", 0
    for stage in stages:
        for curl in stage:
            count += len(curl.reads)
            script += f"{_command(folder / f'floor-{count}.curl', curl)} || echo failed & "
        script += "wait; "
    # The processes share their output, so their lines may be cut into each other.
    return Job("floor", ["sh", "-c", script], 0, lambda text: sorted(text), sorted("200\n" * count))
