"""Git repositories, and a loopback stand-in for the comments of GitHub's and GitLab's APIs."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from .api import Object
from .programs import output_of

BOT = "github-actions[bot]"
# By token: its login, and whether it may write.
TOKENS = {"workflow": (BOT, True), "fork": (BOT, False), "personal": ("dana", True)}
LIST = re.compile(r"/repos/shop/fleet/issues/7/comments|/projects/3/merge_requests/7/notes")
ONE = re.compile(r"(/repos/shop/fleet/issues/comments|/projects/3/merge_requests/7/notes)/(\d+)")


def git(folder: Path, *words: str) -> str:
    settings = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    env = {"GIT_CONFIG_GLOBAL": "/dev/null"}
    return output_of("git", *settings, *words, cwd=folder, env=env).strip()


def commit(folder: Path, path: str = ".") -> str:
    git(folder, "add", "--all", path)
    git(folder, "commit", "--allow-empty", "--message", "Change")
    return git(folder, "rev-parse", "HEAD")


class Forge:
    """Has pull request 7 of shop/fleet, which is also merge request 7 of project 3."""

    def __init__(self) -> None:
        self.comments: list[Object] = []
        # By method, or "user": the answers that its next requests get in place of their own.
        self.faults: dict[str, list[tuple[int, object]]] = {}
        owner = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self) -> None:
                token = self.headers.get("PRIVATE-TOKEN") or self.headers["Authorization"]
                sent = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
                is_json = self.headers.get("Content-Type") == "application/json"
                fields = json.loads(sent) if is_json else dict(parse_qsl(sent))
                status, reply = owner._answer(
                    self.command, self.path, token.removeprefix("Bearer "), fields
                )
                self.send_response(status)
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())

            def log_message(self, *_: object) -> None:
                pass

        for method in ("GET", "POST", "PATCH", "PUT"):
            setattr(Handler, f"do_{method}", Handler.answer)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self) -> None:
        self._server.shutdown()
        self._server.server_close()

    def add(self, login: str, body: str) -> None:
        people = {"user": {"login": login}, "author": {"id": login}}
        self.comments.append({"id": len(self.comments), "body": body, **people})

    def bodies(self, login: str = BOT) -> list[str]:
        return [each["body"] for each in self.comments if each["user"]["login"] == login]

    def _answer(self, method: str, target: str, token: str, fields: Object) -> tuple[int, object]:
        url = urlsplit(target)
        query = dict(parse_qsl(url.query))
        login, may_write = TOKENS[token]
        if faults := self.faults.get("user" if url.path == "/user" else method):
            return faults.pop(0)
        if url.path == "/user":
            return (403, {}) if login == BOT else (200, {"login": login, "id": login})
        if method == "GET" and LIST.fullmatch(url.path):
            size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
            return 200, self.comments[(page - 1) * size : page * size]
        if not may_write:
            return 403, {}
        if method == "POST" and LIST.fullmatch(url.path):
            self.add(login, fields["body"])
            return 201, {}
        one = ONE.fullmatch(url.path)
        if one and method == ("PATCH" if url.path.startswith("/repos") else "PUT"):
            self.comments[int(one[2])]["body"] = fields["body"]
            return 200, {}
        return 404, {}
