"""For tests of reconcile: the controller's reaction, and the plugin behind a proxy."""

import json
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .api import Object, wait_until
from .controller import Deployment
from .plugin import Plugin
from .proxy import Proxy, Request
from .waiting import Waiter


def feature(deployed: Deployment, name: str = "Resources") -> Object:
    entries: list[Object] = deployed.hub.get(deployed.summary)["status"]["featureSummaries"]
    return next(entry for entry in entries if entry["featureID"] == name)


def is_reset(deployed: Deployment, name: str = "Resources") -> bool:
    entry = feature(deployed, name)
    return entry["status"] == "Provisioning" and "hash" not in entry


def await_request(deployed: Deployment, name: str = "Resources") -> None:
    wait_until(lambda: is_reset(deployed, name), "the request", 90)
    time.sleep(0.2)


@contextmanager
def reconciling(plugin: Plugin, *arguments: str) -> Iterator[Waiter]:
    command = [str(plugin.binary), "reconcile", "--yes", "-o", "json", *arguments]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, env=plugin.env, stdout=pipe, stderr=pipe, text=True) as process:
        try:
            yield Waiter(process)
        finally:
            process.kill()


@contextmanager
def intercepted(plugin: Plugin, intercept: Callable[[Request], object]) -> Iterator[str]:
    """Gives the flag that takes the plugin to its management cluster through `intercept`."""
    assert plugin.api
    with Proxy(plugin.api, intercept) as proxy:
        path = plugin.home / "proxy.kubeconfig"
        path.write_text(json.dumps(proxy.kubeconfig()))
        yield f"--kubeconfig={path}"


def patches(request: Request, resource: str) -> bool:
    return request.command == "PATCH" and f"/{resource}/" in request.path
