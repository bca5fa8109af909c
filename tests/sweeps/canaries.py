"""Marked values, and finding them again in whatever form they travel."""

import base64
import binascii
import hashlib
import re
import zlib

from support.api import b64

ENCODED = re.compile(rb"[A-Za-z0-9+/]{16,}")
GZIP = b"\x1f\x8b"
# A message may cut a value short.
TELLTALE = 10


def _layers(data: bytes, depth: int = 4) -> list[bytes]:
    """The data, and all that comes out of it by base64 at any offset and by gzip."""
    found = [data]
    if depth and data.startswith(GZIP):
        return found + _layers(zlib.decompressobj(wbits=31).decompress(data), depth - 1)
    for run in set(ENCODED.findall(data)) if depth else ():
        for start in range(4):
            try:
                found += _layers(base64.b64decode(run[start:] + b"=="), depth - 1)
            except (binascii.Error, zlib.error):
                continue
    return found


class Canaries:
    def __init__(self) -> None:
        self.places: dict[str, str] = {}

    def __call__(self, place: str) -> str:
        """The value that stands for this place. No word in it says that it is a secret."""
        value = "k" + hashlib.sha256(place.encode()).hexdigest()[:19]
        self.places[value] = place
        return value

    def encoded(self, place: str) -> str:
        return b64(self(place))

    def found_in(self, data: str | bytes) -> set[str]:
        text = b"\n".join(_layers(data.encode() if isinstance(data, str) else data)).lower()
        return {place for value, place in self.places.items() if value[:TELLTALE].encode() in text}
