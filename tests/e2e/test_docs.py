"""The manual's links, flags and sample output. Needs no server."""

import re
import shlex

import pytest

from support.manual import PAGES, blocks, links, prose
from support.plugin import ROOT, Plugin

FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*[a-z]")
# Named in prose, but Sveltos', Helm's or the test tools'.
OF_OTHER_PROGRAMS = {"--hold", "--lua-methods"}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture(scope="module")
def flags(tmp_path_factory):
    """By command, as completion offers them."""
    plugin = Plugin(tmp_path_factory.mktemp("home"))

    def offered(*words):
        lines = plugin("__complete", *words).stdout.splitlines()
        return {line.split("\t")[0] for line in lines if not line.startswith(":")}

    return {command: offered(command, "--") for command in offered("")}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    def is_broken(link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return not target.exists() or (anchor and anchor not in anchors(target))

    local = [link for link in links(re.sub(r"`[^`]*`", "", prose(page))) if "://" not in link]
    assert list(filter(is_broken, local)) == []


def test_the_readme_leads_to_every_page():
    linked = {ROOT / link.partition("#")[0] for link in links(prose(ROOT / "README.md"))}
    assert set((ROOT / "docs").glob("*.md")) - linked == set()


@each_page
def test_commands_have_the_flags_that_they_are_shown_with(page, flags):
    text = page.read_text().replace("\\\n", " ")
    for command, words in re.findall(r"kubectl sveltos ([a-z]+)([^\n`|#;]*)", text):
        assert set(FLAG.findall(words)) <= flags[command], f"{command}{words}"


@each_page
def test_flags_named_in_prose_exist(page, flags):
    spans = [span for span in re.findall(r"`([^`]*)`", prose(page)) if span.startswith("-")]
    named = set(FLAG.findall(" ".join(spans)))
    assert named - set().union(*flags.values()) - OF_OTHER_PROGRAMS == set()


@pytest.mark.parametrize("page", ["README.md", "docs/inventory.md"])
def test_sample_output_is_real(page, offline):
    (offline.home / "docs").symlink_to(ROOT / "docs")
    (sample,) = blocks(ROOT / page, "console")
    command, _, output = sample.partition("\n")
    assert offline(*shlex.split(command.removeprefix("$ kubectl sveltos"))).stdout == output


def test_the_sample_comment_is_real(offline):
    (offline.home / "docs").symlink_to(ROOT / "docs")
    (command,) = blocks(ROOT / "README.md", "sh", "A merge gate")
    comment = offline(*shlex.split(command.replace("\\\n", ""))[2:]).stdout
    quoted = "".join(f"> {line}".rstrip() + "\n" for line in comment.splitlines())
    assert f"\n\n{quoted}\n" in (ROOT / "README.md").read_text(), quoted
