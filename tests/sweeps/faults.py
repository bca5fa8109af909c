"""The ways in which a request can go wrong. Each is given the reply that it spoils."""

import json
import select
import signal
import socket
import struct
from collections.abc import Callable
from dataclasses import dataclass

from support.api import Object
from support.proxy import Reply, Request

NEXT_PAGE = "continue=next-page"
Act = Callable[[Request, Reply], None]


@dataclass(frozen=True)
class Fault:
    name: str
    act: Act
    once: bool = False  # a second try is answered, so a read must come out right
    waits: bool = False  # it ends only at a deadline
    paged: bool = False  # it comes on the second page of a list
    signal: int = 0  # what the plugin is sent first


def refuse(code: int, headers: Object | None = None, why: str = "", **details: str) -> Act:
    status = {"kind": "Status", "status": "Failure", "code": code, "details": details}
    body = json.dumps({**status, "message": f"an injected fault{why}"}).encode()
    return lambda request, _: request.reply(code, body, headers=headers)


def say(code: int, body: bytes, content_type: str) -> Act:
    return lambda request, _: request.reply(code, body, content_type)


def reset(request: Request, _: Reply) -> None:
    request.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    request.connection.close()
    request.close_connection = True


def _send_most(request: Request, reply: Reply, headers: Object) -> None:
    status, body, content_type = reply
    request.begin(status, content_type, headers)
    request.wfile.write(body[: len(body) * 2 // 3])
    request.close_connection = True


def break_off(request: Request, reply: Reply) -> None:
    _send_most(request, reply, {"Content-Length": len(reply[1])})


def truncate(request: Request, reply: Reply) -> None:
    """With no length, HTTP takes the body as whole."""
    _send_most(request, reply, {})


def _hung_up(request: Request, seconds: float) -> bool:
    return bool(select.select([request.connection], [], [], seconds)[0])


def stall(request: Request, _: Reply) -> None:
    _hung_up(request, 600)
    request.close_connection = True


def trickle(request: Request, reply: Reply) -> None:
    _send_most(request, reply, {})
    while not _hung_up(request, 0.25):
        request.wfile.write(b" ")


def flood(request: Request, _: Reply) -> None:
    request.begin(200, "application/json", {})
    request.wfile.write(b'{"items":[{"endless":"')
    while True:
        request.wfile.write(b"x" * (1 << 20))


def is_list(reply: Reply) -> bool:
    return b'"items":' in reply[1] and b"APIGroupDiscoveryList" not in reply[1]


def page(reply: Reply, first: bool) -> Reply:
    """One of the two halves of a list."""
    whole = json.loads(reply[1])
    items = whole["items"] or []
    whole["items"] = items[: len(items) // 2] if first else items[len(items) // 2 :]
    whole["metadata"]["continue"] = NEXT_PAGE.partition("=")[2] if first else ""
    return reply[0], json.dumps(whole).encode(), reply[2]


# No 404 here names the object that was asked for: that one is the server's proof of absence.
FAULTS = (
    Fault("401", refuse(401)),
    # In RBAC's words: any other 403 to a dry run is admission's, which `diff` rightly reports.
    Fault("403", refuse(403, why=': User "sweep" cannot do this')),
    Fault("404 in plain text", say(404, b"404 page not found\n", "text/plain")),
    Fault("404 for the resource", refuse(404)),
    Fault("404 for another object", refuse(404, name="another", kind="services")),
    Fault("410 on the second page", refuse(410), paged=True),
    Fault("410 on the second page, once", refuse(410), once=True, paged=True),
    Fault("500 on the second page", refuse(500), paged=True),
    Fault("429", refuse(429, {"Retry-After": 3600})),
    Fault("429, once", refuse(429, {"Retry-After": 1}), once=True),
    Fault("500", refuse(500)),
    Fault("503", refuse(503)),
    Fault("reset", reset),
    Fault("broken off, once", break_off, once=True),
    Fault("truncated", truncate),
    Fault("a login page", say(200, b"<html>Sign in</html>", "text/html")),
    Fault("an empty JSON object", say(200, b"{}", "application/json")),
    Fault("stall", stall, waits=True),
    Fault("endless", trickle, waits=True),
    Fault("interrupt", stall, signal=signal.SIGINT),
)
FLOOD = Fault("flood", flood)
