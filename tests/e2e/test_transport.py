"""Where libcurl, left to itself, would stall, repeat a write or take another route."""

import json
import socketserver
import ssl
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml

from support.leftovers import dropped
from support.objects import config_map
from support.programs import output_of, require
from support.proxy import Proxy
from support.reconciling import intercepted, patches
from support.sources import cluster, only_gap, profile, render, source

DISCOVERY = b'{"items": [{"versions": [{"version": "v1", "resources": []}]}]}'
MANIFEST = yaml.dump(config_map("a")).encode()
DATA, HEADERS, SETTINGS = 0, 1, 4
END_STREAM = ACKNOWLEDGE = 1
END_HEADERS = 4
TLS_RECORD = 16384


@contextmanager
def serving(server):
    with server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


def frame(kind, flags, stream, payload=b""):
    return (
        len(payload).to_bytes(3, "big") + bytes([kind, flags]) + stream.to_bytes(4, "big") + payload
    )


def speak_http2(link, reader):
    """Both of discovery's replies, of which the last fills a TLS record to its final byte."""
    reader.read(len("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"))
    link.sendall(frame(SETTINGS, 0, 0) + frame(SETTINGS, ACKNOWLEDGE, 0))
    streams = []
    while len(streams) < 2:
        head = reader.read(9)
        reader.read(int.from_bytes(head[:3], "big"))
        streams += [int.from_bytes(head[5:], "big")] * (head[3] == HEADERS)
    for stream in streams:
        start = frame(HEADERS, END_HEADERS, stream, b"\x88\x5f\x10application/json")
        size = TLS_RECORD - len(start) - 9 if stream == streams[-1] else 0
        link.sendall(start + frame(DATA, END_STREAM, stream, DISCOVERY.ljust(size)))
    reader.read()


def test_an_http2_reply_that_fills_the_buffer_is_no_timeout(offline, home):
    require("openssl")
    key, certificate = home / "key", home / "certificate"
    subject = ["-subj", "/CN=test", "-newkey", "ed25519", "-keyout", key, "-out", certificate]
    output_of("openssl", "req", "-x509", "-nodes", *subject)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    tls.set_alpn_protocols(["h2", "http/1.1"])
    protocols = []

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError), tls.wrap_socket(self.request, server_side=True) as link:
                protocols.append(link.selected_alpn_protocol())
                reader = link.makefile("rb")
                if protocols[-1] == "h2":
                    speak_http2(link, reader)
                head = b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n" % len(DISCOVERY)
                for _ in filter(b"\r\n".__eq__, reader):
                    link.sendall(head + DISCOVERY)

    with serving(socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)) as host:
        result = offline("clusters", f"--server=https://{host}", "--insecure-skip-tls-verify")
    assert protocols[0] == "h2"
    assert "Sveltos" in result.stderr and "no answer" not in result.stderr, result.stderr


def losing_replies(is_write, sent):
    def intercept(request):
        if not is_write(request):
            return False
        sent.append(request.forward()[0])
        request.close_connection = True
        return True

    return intercept


def test_a_delete_whose_reply_is_lost_is_sent_once(fleet, sveltos):
    edge, sent = fleet.cluster("edge"), []
    dropped(fleet, edge, config_map("old"))
    with Proxy(edge.api, losing_replies(lambda it: it.command == "DELETE", sent)) as proxy:
        proxy.stand_before(fleet, edge)
        result = sveltos.json("prune", "--yes")
    assert (sent, result.exit) == ([200], 2)
    assert "may or may not have been deleted" in result.item("old", action="Failed")["outcome"]


def test_a_patch_whose_reply_is_lost_is_sent_once(fleet, sveltos):
    edge, sent = fleet.cluster("edge"), []
    fleet.deploy(fleet.profile("web", config_map("a")), edge)
    edge.api.delete(config_map("a"))
    lose = losing_replies(lambda request: patches(request, "clustersummaries"), sent)
    with intercepted(sveltos, lose) as flag:
        result = sveltos.json("reconcile", "--yes", flag)
    assert (sent, result.exit) == ([200], 2)
    assert "may or may not have arrived" in result.stdout


@contextmanager
def site(answers):
    """A server or proxy whose answer is a body or a Location. Gives its host and its log."""
    log = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            log.append((self.path, self.headers["Authorization"]))
            answer = answers[self.path]
            moved = isinstance(answer, str)
            self.send_response(302 if moved else 200)
            if moved:
                self.send_header("Location", answer)
            self.end_headers()
            self.wfile.write(b"moved: [" if moved else answer)

    with serving(ThreadingHTTPServer(("127.0.0.1", 0), Handler)) as host:
        yield host, log


def download(plugin, url, **login):
    remote = {"url": url} | ({"secretRef": {"name": "login"}} if login else {})
    objects = [profile(policyRefs=[{"remoteURL": remote}]), source("login", login, kind="Secret")]
    return render(plugin, objects, "--allow-remote")


def test_each_address_of_a_download_has_its_own_route(offline):
    # Only the proxy would resolve this name.
    outside = "http://files.invalid/b"
    with site({"/a": outside, "/c": MANIFEST}) as (near, direct):
        with site({outside: f"http://{near}/c"}) as (proxy, proxied):
            offline.env |= {"HTTP_PROXY": proxy, "ALL_PROXY": "http://127.0.0.1:1"}
            assert download(offline, f"http://{near}/a").item("a")
    assert (direct, proxied) == ([("/a", None), ("/c", None)], [(outside, None)])


@pytest.mark.parametrize(
    ("user", "login"),
    [("", {"token": "canary"}), ("", {"username": "me", "password": "canary"}), ("me:canary@", {})],
)
def test_a_login_follows_no_redirect_to_another_server(offline, user, login):
    with site({"/c": MANIFEST}) as (other, others_log):
        with site({"/a": "/b", "/b": f"http://{other}/c"}) as (host, log):
            assert download(offline, f"http://{user}{host}/a", **login).item("a")
    assert [bool(sent) for _, sent in log + others_log] == [True, True, False]


def test_redirects_end_and_stay_on_the_web(offline):
    with site({"/loop": "/loop", "/file": "file:///dev/null"}) as (host, log):
        assert "redirects" in only_gap(download(offline, f"http://{host}/loop"), "Unreachable")
        assert len(log) == 11
        assert "not an http" in only_gap(download(offline, f"http://{host}/file"), "RenderFailed")


def test_a_failed_download_does_not_blame_the_cluster(offline):
    web = profile(policyRefs=[{"remoteURL": {"url": "http://127.0.0.1:1/a"}}])
    files = json.dumps(web) + json.dumps(cluster())
    said = offline("render", "--offline", "--allow-remote", "-f", "-", stdin=files).stderr
    assert "check that address" in said and "--cluster-context" not in said
