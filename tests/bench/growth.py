"""PYTHONPATH=tests python3 -m bench.growth: CPU time at a large size and at ten times that."""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from support.api import Object
from support.objects import config_map, deployment, secret
from support.plugin import BINARY
from support.saved import EDITOR, deployed, write_snapshot
from support.sources import source

Writer = Callable[[Path, int], object]
RUNS = 2


def _source(objects: list[Object]) -> Object:
    return source("content", {"a": "\n---\n".join(map(json.dumps, objects))})


def _edited(folder: Path, wanted: list[Object], clusters: int = 1, **spec: object) -> None:
    held = _source(wanted)
    editor: Object = EDITOR | {"fieldsV1": {"f:data": {"f:key": {}}}}
    live = [deployed(each, held, editor, data={"key": "ZWRpdGVk"}) for each in wanted]
    write_snapshot(folder, [held], lambda _: live, clusters, (), **spec)


def objects(folder: Path, size: int) -> None:
    _edited(folder, [config_map(f"c{number}") for number in range(size)])


def clusters(folder: Path, size: int) -> None:
    _edited(folder, [config_map("a")], size)


def secrets(folder: Path, size: int) -> None:
    _edited(folder, [secret(f"s{n}", {"key": f"password-number-{n}"}) for n in range(size)])


def list_items(folder: Path, size: int) -> None:
    def web(value: str) -> Object:
        obj = deployment("web")
        container = obj["spec"]["template"]["spec"]["containers"][0]
        container["env"] = [{"name": f"V{number}", "value": value} for number in range(size)]
        return obj

    held = _source([web("a")])
    write_snapshot(folder, [held], lambda _: [deployed(web("a"), held, spec=web("b")["spec"])])


def merged_items(folder: Path, size: int) -> None:
    web = deployment("web")
    containers = [{"name": f"c{number}", "image": "a"} for number in range(size)]
    web["spec"]["template"]["spec"]["containers"] = containers
    patch = {"patch": json.dumps(web), "target": {"kind": "Deployment"}}
    write_snapshot(folder, [_source([web])], lambda _: [], patches=[patch])


def lines(folder: Path, size: int) -> None:
    def text(step: int) -> Object:
        return {"text": "".join(f"{number * step % size}\n" for number in range(size))}

    wanted = config_map("a", text(1))
    held = _source([wanted])
    write_snapshot(folder, [held], lambda _: [deployed(wanted, held, data=text(7919))])


def turns(folder: Path, size: int) -> None:
    loop = "{{$d := dict}}{{range " + str(size) + '}}{{$_ := set $d (print "k" .) "v"}}{{end}}'
    text = loop + json.dumps(config_map("a"))[:-1] + ', "spec": {{toJson $d}} }'
    write_snapshot(folder, [source("content", {"a": text}, "template")], lambda _: [])


ROWS: list[tuple[str, str, int, Writer]] = [
    ("drift", "edited objects", 300, objects),
    ("diff", "edited objects", 300, objects),
    ("stale", "objects", 300, objects),
    ("drift", "clusters, folded", 300, clusters),
    ("diff", "edited Secrets", 200, secrets),
    ("drift", "edited items of one list", 1000, list_items),
    ("diff", "shuffled lines", 10_000, lines),
    ("render", "items merged by a patch", 1000, merged_items),
    ("render", "turns of a template's loop", 5000, turns),
]


def cpu_seconds(command: str, folder: str) -> float:
    arguments = [str(BINARY), command, "--from", folder]
    process = subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != (command in ("drift", "diff")):
        raise SystemExit(f"exit status {process.returncode} from {command}")
    return float(usage.ru_utime + usage.ru_stime)


def measure(command: str, write: Writer, size: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder), size)
        return min(cpu_seconds(command, folder) for _ in range(RUNS))


if __name__ == "__main__":
    print("| Command | Size | CPU time | At ten times the size | Growth |\n|---|---|---|---|---|")
    for command, what, size, write in ROWS:
        small, large = measure(command, write, size), measure(command, write, size * 10)
        figures = f"{small:.2f} s | {large:.2f} s | {large / small:.1f}x"
        print(f"| `{command}` | {size:,} {what} | {figures} |", flush=True)
