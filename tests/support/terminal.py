"""A real terminal, in a tmux server of the test's own, with a shell that outlives the command."""

import re
import shlex
import subprocess
import tempfile
import time
from pathlib import Path

from .plugin import Plugin
from .programs import require


class Terminal:
    def __init__(self, plugin: Plugin) -> None:
        require("tmux")
        self.plugin = plugin
        # A socket's path must be short, and a test's own folder may not be.
        self._folder = tempfile.TemporaryDirectory(prefix="tmux")
        self._socket = Path(self._folder.name) / "socket"

    def tmux(self, *arguments: str) -> str:
        command = ["tmux", "-u", "-f", "/dev/null", "-S", str(self._socket), *arguments]
        return subprocess.run(
            command, env=self.plugin.env, capture_output=True, encoding="utf-8", check=True
        ).stdout

    def start(self, *arguments: str, env: dict[str, str] | None = None, rows: int = 24) -> None:
        """Afterwards the screen says "exit=N", and "modes=restored" if the terminal's are."""
        settings = [f"{key}={value}" for key, value in (env or {}).items()]
        command = shlex.join(["env", *settings, str(self.plugin.binary), *arguments])
        script = (
            f"trap : INT; before=$(stty -g); sh -c 'echo $$ >pid; exec \"$@\"' sh {command}; "
            'status=$?; [ "$(stty -g)" = "$before" ] && echo modes=restored; '
            "echo exit=$status; exec sleep 600"
        )
        size = ["-x", "80", "-y", str(rows)]
        self.tmux("new-session", "-d", *size, "-c", str(self.plugin.home), "sh", "-c", script)

    @property
    def pid(self) -> int:
        return int((self.plugin.home / "pid").read_text())

    def press(self, *keys: str) -> None:
        self.tmux("send-keys", *keys)

    def screen(self, styled: bool = False) -> str:
        return self.tmux("capture-pane", "-p", *(["-e"] if styled else []))

    def expect(self, pattern: str, seconds: float = 90) -> str:
        """Waits until the screen matches, and gives it."""
        deadline = time.monotonic() + seconds
        while not re.search(pattern, screen := self.screen(), re.MULTILINE):
            may_change = time.monotonic() < deadline and "\nexit=" not in screen
            assert may_change, f"no {pattern!r} on the screen:\n{screen}"
            time.sleep(0.1)
        return screen

    def close(self) -> None:
        if self._socket.exists():
            self.tmux("kill-server")
        self._folder.cleanup()
