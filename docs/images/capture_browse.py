"""Makes docs/images/browse.svg from the built plugin, run in tmux on the example fleet.

PYTHONPATH=tests python3 docs/images/capture_browse.py
"""

import re
import tempfile
from collections.abc import Iterator
from contextlib import closing
from html import escape
from pathlib import Path

from support.plugin import ROOT, Plugin
from support.terminal import Terminal

COLUMNS, ROWS = 80, 39
CELL_WIDTH, CELL_HEIGHT, MARGIN = 8.4, 18, 12
BACKGROUND, FOREGROUND = "#1c2128", "#d1d7e0"
COLOURS = {31: "#f47067", 32: "#6bc46d", 33: "#daaa3f", 36: "#56d4dd"}
BOLD, DIM, REVERSE = 1, 2, 7


def capture() -> str:
    with tempfile.TemporaryDirectory() as home, closing(Terminal(Plugin(Path(home)))) as terminal:
        terminal.start("browse", "--from", str(ROOT / "docs/demo/fleet"), rows=ROWS)
        for _ in ("clusters", "profiles"):
            terminal.expect(r"\A.* done")
            terminal.press("/", "modified", "Enter", "Enter")
        terminal.expect(r"\A.* > .* > .* done")
        terminal.press("/", "modified", "Enter", "Escape")
        terminal.expect(r"^Deployment .* of .*\n(.*\n)*\? help")
        return terminal.tmux("capture-pane", "-p", "-e", "-N")


def apply_codes(style: set[int], codes: str) -> set[int]:
    for code in (int(each or 0) for each in codes.split(";")):
        if code == 0:
            style = set()
        elif code == 39 or code in COLOURS:
            style = style - COLOURS.keys()
        style = style | {code}
    return style


def runs(screen: str) -> Iterator[tuple[int, int, str, set[int]]]:
    """The row, column, text and SGR codes of each stretch of one style."""
    style: set[int] = set()
    # tmux gives a rule as q's in the line-drawing character set.
    screen = re.sub("\x0e[^\x0f]*", lambda rule: rule[0][1:].replace("q", "─"), screen)
    for row, line in enumerate(screen.replace("\x0f", "").splitlines()):
        column = 0
        for codes, text in re.findall(r"\x1b\[([\d;]*)m|([^\x1b]+)", line):
            if text:
                yield row, column, text, style
                column += len(text)
            else:
                style = apply_codes(style, codes)


def draw(row: int, column: int, text: str, style: set[int]) -> Iterator[str]:
    x, y = MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT
    width = len(text) * CELL_WIDTH
    ink = next((COLOURS[code] for code in style if code in COLOURS), FOREGROUND)
    if REVERSE in style:
        yield f'<rect x="{x:g}" y="{y}" width="{width:g}" height="{CELL_HEIGHT}" fill="{ink}"/>'
        ink = BACKGROUND
    look = ' font-weight="bold"' * (BOLD in style) + ' opacity=".65"' * (DIM in style)
    if text.strip():
        place = f'x="{x:g}" y="{y + 14}" textLength="{width:g}" xml:space="preserve"'
        yield f'<text {place} fill="{ink}"{look}>{escape(text)}</text>'


def main() -> None:
    width, height = COLUMNS * CELL_WIDTH + 2 * MARGIN, ROWS * CELL_HEIGHT + 2 * MARGIN
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height}"'
        ' font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="14">',
        f'<rect width="100%" height="100%" rx="6" fill="{BACKGROUND}"/>',
        *(element for run in runs(capture()) for element in draw(*run)),
        "</svg>\n",
    ]
    Path(__file__).with_name("browse.svg").write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
