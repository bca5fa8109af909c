"""Reads the project's Markdown pages."""

import re
from pathlib import Path

from .plugin import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def prose(page: Path) -> str:
    return FENCE.sub("", page.read_text())


def blocks(page: Path, language: str, heading: str = "") -> list[str]:
    """The page's code blocks, or those under one second-level heading."""
    text = page.read_text()
    if heading:
        text = text.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return [body for tag, body in FENCE.findall(text) if tag == language]


def links(text: str) -> list[str]:
    return re.findall(r"\]\(([^)\s]+)\)", text)
