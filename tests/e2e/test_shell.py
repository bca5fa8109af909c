"""What a shell expects of any command: help, completion, pipes, signals, colour and a pager."""

import json
import os
import re
import signal
import socket
import subprocess
from contextlib import closing

import pytest
import yaml

from support.objects import secret
from support.plugin import ROOT
from support.terminal import Terminal


def completions(plugin, *words):
    *lines, directive = plugin("__complete", *words).stdout.splitlines()
    return [line.split("\t")[0] for line in lines], directive


def commands(plugin):
    return completions(plugin, "")[0]


def test_every_command_has_help_with_examples(offline):
    assert len(commands(offline)) == 12
    for command in commands(offline):
        result = offline(command, "--help")
        assert (result.exit, result.stderr) == (0, "")
        assert result.stdout == offline("help", command).stdout
        assert f"\n  kubectl sveltos {command}" in result.stdout.split("Examples:")[1]


def test_flags_without_a_command_are_no_success(offline):
    assert offline().exit == 0
    result = offline("--context", "prod")
    assert (result.exit, result.stdout) == (2, "")


def test_a_mistyped_flag_is_named_without_its_value(offline):
    result = offline("clusters", "--tokn=hunter2")
    assert (result.exit, result.stdout) == (2, "")
    assert "did you mean --token?" in result.stderr and "hunter2" not in result.stderr


def test_version_in_every_format(offline):
    number = offline("version", "-oname").stdout.strip()
    assert re.fullmatch(r"\d+\.\d+\.\d+", number)
    assert offline("--version").stdout == f"kubectl-sveltos v{number}\n"
    assert json.loads(offline("version", "-o=json").stdout)["version"] == number
    assert yaml.safe_load(offline("-o", "yaml", "version").stdout)["version"] == number


def test_manual_pages_hold_every_flag(offline):
    assert offline("__manual", "man/man1").exit == 0
    assert "drift" in (offline.home / "man/man1/kubectl-sveltos.1").read_text()
    for command in commands(offline):
        page = (offline.home / f"man/man1/kubectl-sveltos-{command}.1").read_text()
        for flag in completions(offline, command, "--")[0]:
            assert flag.replace("-", "\\-") in page


@pytest.mark.parametrize(
    ("words", "offered", "directive"),
    [
        (["dr"], ["drift"], ":4"),
        (["--context", "x", "hea"], ["health"], ":4"),
        (["drift", "--managed"], ["--managed-cluster"], ":4"),
        (["drift", "-o", "y"], ["yaml"], ":4"),
        (["diff", "--output=m"], ["markdown"], ":4"),
        (["diff", "--fail-on", "Delete,Con"], ["Delete,Conflict"], ":4"),
        (["drift", "--from", ""], [], ":16"),
        (["drift", "--kubeconfig", ""], [], ":0"),
        (["drift", "-c", ""], [], ":4"),
    ],
)
def test_completion(offline, words, offered, directive):
    assert completions(offline, *words) == (offered, directive)


def test_kubectl_completes_clusters_and_profiles(fleet, sveltos):
    fleet.cluster("edge", api=fleet.api)
    fleet.profile("web")
    path = os.pathsep.join([str(sveltos.binary.parent), str(ROOT / "plugin"), sveltos.env["PATH"]])

    def offered(*words):
        command = ["kubectl", "__complete", "sveltos", *words]
        env = {**sveltos.env, "PATH": path}
        return subprocess.run(command, env=env, capture_output=True, text=True).stdout.split()

    assert offered("drift", "-c", "") == ["fleet/edge", ":4"]
    assert offered("drift", "-c", "ed") == ["edge", ":4"]
    assert offered("drift", "-p", "w") == ["web", ":4"]


def test_a_closed_pipe_is_quiet(offline):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([offline.binary, "version"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("output", ["wide", "json"])
def test_a_full_disk_is_an_error(offline, output):
    with open("/dev/full", "w") as full:
        command = [offline.binary, "version", "-o", output]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and "cannot write the output" in done.stderr


def test_no_headers_leaves_only_rows(fleet, sveltos):
    fleet.cluster("dead", api=fleet.api, reachable=False)
    result = sveltos("clusters", "--no-headers")
    assert [line.split()[0] for line in result.stdout.splitlines()] == ["fleet/dead"]
    assert result.exit == 2 and "Unreachable" in result.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_cancels_the_run(fleet, sveltos, number):
    fleet.cluster("silent", api=fleet.api)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        kubeconfig = fleet.api.kubeconfig()
        port = silent.getsockname()[1]
        kubeconfig["clusters"][0]["cluster"]["server"] = f"https://127.0.0.1:{port}"
        data = {"kubeconfig": json.dumps(kubeconfig)}
        fleet.api.apply(secret("silent-sveltos-kubeconfig", data, "fleet"))
        command = [sveltos.binary, "clusters", "--request-timeout=10m"]
        with subprocess.Popen(command, env=sveltos.env, stdout=subprocess.DEVNULL) as process:
            silent.settimeout(60)
            with silent.accept()[0]:
                process.send_signal(number)
                assert process.wait(60) == 2


@pytest.mark.parametrize(
    ("flags", "env", "coloured"),
    [
        ([], {}, True),
        ([], {"NO_COLOR": "1"}, False),
        ([], {"TERM": "dumb"}, False),
        (["--color=never"], {}, False),
        (["--color=always"], {"NO_COLOR": "1"}, True),
    ],
)
def test_colour_on_a_terminal(offline, flags, env, coloured):
    with closing(Terminal(offline)) as terminal:
        terminal.start("version", "--help", *flags, env=env, rows=50)
        terminal.expect("exit=0")
        assert ("\x1b[" in terminal.screen(styled=True)) == coloured


@pytest.mark.parametrize(
    ("arguments", "pager", "paged"),
    [
        (["drift", "--help"], "sed 's/^/paged /'", True),
        (["drift", "--help", "--no-pager"], "sed 's/^/paged /'", False),
        (["drift", "--help"], "./no-such-pager", False),
        (["version"], "sed 's/^/paged /'", False),
    ],
)
def test_only_long_output_is_paged(offline, arguments, pager, paged):
    with closing(Terminal(offline)) as terminal:
        terminal.start(*arguments, env={"PAGER": pager})
        screen = terminal.expect("exit=0")
        assert ("paged " in screen) == paged
        assert offline(*arguments).stdout.splitlines()[-1] in screen
