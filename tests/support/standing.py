"""Servers that outlast a run of the tests. `tests/run servers` holds them, and runs borrow them."""

import fcntl
import pickle
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .plugin import ROOT
from .servers import Servers

OFFER = ROOT / "build/standing-servers"


@contextmanager
def borrowed() -> Iterator[Servers | None]:
    """The standing servers, unless there are none or another run or worker has them."""
    if not OFFER.exists():
        yield None
        return
    with OFFER.open("rb") as offer:
        try:
            fcntl.flock(offer, fcntl.LOCK_EX | fcntl.LOCK_NB)
            servers: Servers | None = pickle.load(offer)
        except (BlockingIOError, FileNotFoundError):
            servers = None
        yield servers if servers and servers.are_up() else None


def hold() -> None:
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda *_: sys.exit())
    with tempfile.TemporaryDirectory(prefix="servers-") as folder, suppress(KeyboardInterrupt):
        servers = Servers(Path(folder))
        try:
            for name in ("management", "managed-1", "managed-2"):
                servers.get(name)
            OFFER.parent.mkdir(exist_ok=True)
            OFFER.write_bytes(pickle.dumps(servers))
            print("The servers are up. Ctrl-C stops them.", flush=True)
            signal.pause()
        finally:
            OFFER.unlink(missing_ok=True)
            servers.stop()


if __name__ == "__main__":
    hold()
