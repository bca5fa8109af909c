"""Ways of reaching and authenticating to a real API server."""

import json
import os
import select
import socket
import socketserver
import subprocess
import threading

import pytest
import yaml

from support.api import b64, ref, token
from support.crds import LIB
from support.objects import secret
from support.plugin import Result

EXEC_VERSION = "client.authentication.k8s.io/v1"


@pytest.fixture
def hub(fleet):
    """A fleet whose one cluster is the management cluster itself."""
    fleet.cluster("hub", api=fleet.api)
    fleet.api.clear_audit()
    return fleet.api


@pytest.fixture
def connect(hub, offline, home):
    """Runs `clusters` with this user entry, and these changes to the cluster entry."""

    def run(user, *flags, cluster=None, env=None):
        config = hub.kubeconfig()
        config["users"][0]["user"] = user
        config["clusters"][0]["cluster"] |= cluster or {}
        (home / "kube").mkdir(exist_ok=True)
        (home / "kube/config").write_text(yaml.dump(config))
        return offline.json("clusters", "--kubeconfig", "kube/config", *flags, env=env)

    return run


ADMIN = {"token": token("admin")}
NO_CA = {"certificate-authority-data": None}


def listers(api):
    """The audit events of those who listed clusters."""
    return [e for e in api.audit() if e.get("objectRef", {}).get("resource") == "sveltosclusters"]


def assert_works(result):
    assert result.exit == 0, result.stderr
    assert [item["verdict"] for item in result.items] == ["Reachable"]


def assert_fatal(result, *parts):
    assert (result.exit, result.stdout) == (2, "")
    for part in parts:
        assert part in " ".join(result.stderr.split())


def credential_plugin(folder, *statuses, **settings):
    """An exec entry whose program gives each status in turn, and logs what it was told."""
    folder.mkdir(exist_ok=True)
    for number, status in enumerate(statuses, 1):
        answer = {"apiVersion": EXEC_VERSION, "kind": "ExecCredential", "status": status}
        (folder / f"answer-{number}").write_text(json.dumps(answer))
    program = folder / "login"
    program.write_text(
        f'#!/bin/sh\ncd "{folder}"\nprintf "%s\\n" "$KUBERNETES_EXEC_INFO" >>runs\n'
        'printf "%s|%s" "$1" "$REGION" >given\ncat "answer-$(($(wc -l <runs)))"\n'
    )
    program.chmod(0o700)
    entry = {"apiVersion": EXEC_VERSION, "command": str(program), "interactiveMode": "Never"}
    return {"exec": entry | settings}


def plugin_runs(folder):
    runs = folder / "runs"
    return [json.loads(line) for line in runs.read_text().splitlines()] if runs.exists() else []


@pytest.fixture
def proxy(hub):
    """An HTTP and SOCKS proxy that tunnels to the test's server, whatever is asked for."""

    class Tunnel(socketserver.StreamRequestHandler):
        def greet_socks(self):
            self.rfile.read(self.rfile.read(2)[1])
            self.wfile.write(b"\5\0")
            host = self.rfile.read(self.rfile.read(5)[4]).decode()
            server.asked.append(f"{host}:{int.from_bytes(self.rfile.read(2), 'big')}")
            self.wfile.write(b"\5\0\0\1" + bytes(6))

        def greet_http(self):
            server.asked.append(self.rfile.readline().split()[1].decode())
            while self.rfile.readline().strip():
                pass
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")

        def handle(self):
            (self.greet_socks if self.rfile.peek(1)[:1] == b"\5" else self.greet_http)()
            with socket.create_connection(("127.0.0.1", hub.port)) as upstream:
                peers = {self.connection: upstream, upstream: self.connection}
                while data := (source := select.select(list(peers), [], [])[0][0]).recv(65536):
                    peers[source].sendall(data)

    server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Tunnel)
    server.asked, server.daemon_threads = [], True
    server.url = f"http://127.0.0.1:{server.server_address[1]}"
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_certificate_files_are_relative_to_the_kubeconfig(connect, hub, servers, home):
    certificate, key = servers.client_certificate("carol")
    files = {"client-certificate": certificate, "client-key": key}
    user = {name: os.path.relpath(path, home / "kube") for name, path in files.items()}
    authority = {"certificate-authority": os.path.relpath(hub.ca_file, home / "kube")}
    assert_works(connect(user, cluster=NO_CA | authority))
    assert listers(hub)[0]["user"]["username"] == "carol"


def test_inline_certificate_wins_over_a_token(connect, hub, servers):
    certificate, key = (b64(path.read_bytes()) for path in servers.client_certificate("dave"))
    assert_works(connect({"client-certificate-data": certificate, "client-key-data": key, **ADMIN}))
    assert listers(hub)[0]["user"]["username"] == "dave"


def test_token_file_wins_over_token_and_the_flag_over_both(connect, hub, home):
    (home / "token").write_text(token("viewer") + "\r\n")
    user = {"token": "outdated-token", "tokenFile": "../token"}
    assert_works(connect(user))
    assert_works(connect(user, "--token", token("admin")))
    assert [event["user"]["username"] for event in listers(hub)] == ["viewer", "admin"]


def test_wrong_token_is_explained_and_never_logged(connect):
    result = connect({"token": "wrong-canary-token"}, "-v", "9")
    assert_fatal(result, "401", "expired", "GET https://127.0.0.1")
    assert "canary" not in result.stderr


def test_first_file_of_kubeconfig_wins(hub, offline, home):
    first = {"current-context": hub.name, "users": [{"name": "admin", "user": {"token": "no"}}]}
    (home / "first").write_text(json.dumps(first))
    files = [str(home / "absent"), "", str(home / "first"), str(hub.kubeconfig_file())]
    assert_fatal(offline.json("clusters", env={"KUBECONFIG": ":".join(files)}), "401")
    assert_works(offline.json("clusters", env={"KUBECONFIG": ":".join(reversed(files))}))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_home_kubeconfig_as_windows_saves_it(hub, offline, home, encoding):
    (home / ".kube").mkdir()
    text = "# mine\n" + yaml.dump(hub.kubeconfig()).rstrip()
    (home / ".kube/config").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert_works(offline.json("clusters"))


def test_missing_configuration_names_the_way_out(offline):
    assert_fatal(offline("clusters"), "no kubeconfig found", "--kubeconfig")
    assert_fatal(offline("clusters", "--kubeconfig", "absent"), "absent", "No such file")


def test_flags_alone_are_enough(hub, offline):
    flags = ["--server", f"127.0.0.1:{hub.port}", "--token", token("viewer")]
    assert_works(offline.json("clusters", *flags, "--certificate-authority", hub.ca_file))


def test_a_pod_uses_its_service_account(hub, offline, home):
    private = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    if subprocess.run(["sh", "-c", '"$@" true', "sh", *private], check=False).returncode:
        pytest.skip("no mount namespace in which to pose as a pod")
    (home / "token").write_text(token("viewer"))
    (home / "ca.crt").write_bytes(hub.ca_file.read_bytes())
    (home / "empty").touch()
    account = "/var/run/secrets/kubernetes.io/serviceaccount"
    script = f'mount -t tmpfs none /var/run; mkdir -p {account}; cp token ca.crt {account}; "$@"'
    service = {"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": str(hub.port)}

    def run(*flags):
        command = [*private, script, "sh", offline.binary, "clusters", "-o", "json", *flags]
        done = subprocess.run(
            command, cwd=home, env=offline.env | service, capture_output=True, text=True
        )
        return Result(done.returncode, done.stdout, done.stderr)

    assert_works(run())
    assert listers(hub)[0]["user"]["username"] == "viewer"
    assert_fatal(run("--kubeconfig", "empty"), "has no context")


def test_impersonation_reaches_the_server(connect, hub):
    flags = ["--as", "erin", "--as-uid", "7", "--as-group", "system:masters", "--as-group", "ops"]
    assert_works(connect({**ADMIN, "as-user-extra": {"example.com/why": ["a", "b"]}}, *flags))
    acting = listers(hub)[0]["impersonatedUser"]
    assert (acting["username"], acting["uid"]) == ("erin", "7")
    assert {"system:masters", "ops"} <= set(acting["groups"])
    assert acting["extra"] == {"example.com/why": ["a", "b"]}
    assert_fatal(connect(ADMIN, "--as", "nobody"), 'User "nobody" cannot list')


@pytest.mark.parametrize("name", ["erin\r\nImpersonate-Group: system:masters", " "])
def test_impersonated_name_stays_one_header(connect, hub, name):
    assert_fatal(connect({**ADMIN, "as": name}), "one line of text")
    assert not hub.audit()


def test_server_must_be_signed_by_the_named_authority(connect, hub, servers):
    other = b64(servers.client_certificate("not-a-ca")[0].read_bytes())
    system = {"SSL_CERT_FILE": str(hub.ca_file)}
    wrong = {"certificate-authority-data": other}
    assert_fatal(connect(ADMIN, cluster=wrong, env=system), "certificate-authority")
    assert_fatal(connect(ADMIN, cluster=NO_CA), "certificate-authority")
    assert_works(connect(ADMIN, cluster=NO_CA, env=system))
    assert_works(connect(ADMIN, "--insecure-skip-tls-verify", cluster=wrong))


def test_tls_server_name_is_the_name_verified(connect):
    assert_works(connect(ADMIN, cluster={"tls-server-name": "kubernetes.test"}))
    assert_fatal(connect(ADMIN, "--tls-server-name", "other.test"), "other.test")


def test_proxy_url_is_used_whatever_no_proxy_says(connect, hub, proxy):
    cluster = {"proxy-url": proxy.url, "tls-server-name": "kubernetes.test"}
    assert_works(connect(ADMIN, cluster=cluster, env={"NO_PROXY": "*", "no_proxy": "*"}))
    assert set(proxy.asked) == {f"127.0.0.1:{hub.port}"}


def test_environment_proxy_is_for_all_but_loopback(connect, proxy):
    environment = {"HTTPS_PROXY": proxy.url, "ALL_PROXY": proxy.url}
    assert_works(connect(ADMIN, env=environment))
    assert not proxy.asked
    assert_works(connect(ADMIN, cluster={"server": "https://kubernetes.test"}, env=environment))
    assert set(proxy.asked) == {"kubernetes.test:443"}


def test_socks_proxy_resolves_the_name(connect, proxy):
    socks = proxy.url.replace("http", "socks5")
    assert_works(connect(ADMIN, cluster={"server": "https://kubernetes.test", "proxy-url": socks}))
    assert set(proxy.asked) == {"kubernetes.test:443"}


def test_plugin_gets_its_settings_and_runs_once(connect, fleet, hub, home):
    for number in range(12):
        fleet.cluster(f"edge-{number}", api=hub)
    user = credential_plugin(
        home / "kube",
        ADMIN,
        command="./login",
        args=["$HOME; true"],
        env=[{"name": "REGION", "value": "eu"}],
        provideClusterInfo=True,
    )
    extensions = [{"name": "client.authentication.k8s.io/exec", "extension": {"audience": "x"}}]
    own = ["--cluster-kubeconfig", "fleet/edge-1=kube/config"]
    result = connect(user, *own, cluster={"extensions": extensions})
    assert (result.exit, len(result.items)) == (0, 13), result.stderr
    (told,) = plugin_runs(home / "kube")
    assert told["spec"] == {
        "interactive": False,
        "cluster": hub.kubeconfig()["clusters"][0]["cluster"] | {"config": {"audience": "x"}},
    }
    assert (home / "kube/given").read_text() == "$HOME; true|eu"


def test_plugin_may_give_a_certificate(connect, hub, servers, home):
    certificate, key = (path.read_text() for path in servers.client_certificate("frank"))
    status = {"clientCertificateData": certificate, "clientKeyData": key}
    assert_works(connect(credential_plugin(home, status)))
    assert listers(hub)[0]["user"]["username"] == "frank"


def test_refused_plugin_token_is_renewed_once(connect, home):
    revoked = {"token": "revoked-token"}
    assert_works(connect(credential_plugin(home / "heals", revoked, ADMIN)))
    assert_fatal(connect(credential_plugin(home / "stays", revoked, revoked, ADMIN)), "401")
    assert [len(plugin_runs(home / name)) for name in ("heals", "stays")] == [2, 2]


def kuberc(policy, *allowed, key="command", version="v1beta1"):
    preferences = {"apiVersion": f"kubectl.config.k8s.io/{version}", "kind": "Preference"}
    if allowed:
        preferences["credentialPluginAllowlist"] = [{key: command} for command in allowed]
    return json.dumps(preferences | {"credentialPluginPolicy": policy})


@pytest.mark.parametrize(
    ("preferences", "refusal"),
    [
        (kuberc("AllowAll"), ""),
        (kuberc("DenyAll", version="v1"), "DenyAll"),
        (kuberc("Allowlist", "other", "login"), ""),
        (kuberc("Allowlist", "HOME/login", key="name"), ""),
        (kuberc("Allowlist", "/elsewhere/login"), "lacks it"),
        (kuberc("Allowlist"), "has no entry"),
        (kuberc("", "login"), "needs credentialPluginPolicy"),
        (kuberc("Deny"), "must be"),
        ("kind: Other\n---\n" + kuberc("DenyAll"), "DenyAll"),
        ("credentialPluginPolicy: [DenyAll", "mend the file"),
        ("aliases: [", ""),
        ("", ""),
    ],
)
def test_kuberc_decides_which_plugins_run(connect, home, preferences, refusal):
    user = credential_plugin(home, ADMIN, ADMIN)
    (home / ".kube").mkdir()
    (home / ".kube/kuberc").write_text(preferences.replace("HOME", str(home)))
    path = {"PATH": f"{home}:{os.environ['PATH']}"}
    if refusal:
        assert_fatal(connect(user, env=path), refusal)
        assert not plugin_runs(home)
    assert_works(connect(user, env=path | ({"KUBERC": "off"} if refusal else {})))


def test_a_kuberc_that_is_named_must_be_there(connect, home):
    user = credential_plugin(home, ADMIN)
    assert_fatal(connect(user, env={"KUBERC": "absent"}), "absent")
    assert_works(connect(ADMIN, env={"KUBERC": "absent"}))


def test_plugin_is_not_run_beside_a_token(connect, home):
    assert_works(connect(credential_plugin(home, ADMIN) | ADMIN))
    assert not plugin_runs(home)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"command": "no-such-login", "installHint": "Get it from IT"}, "Get it from IT"),
        ({"command": "false"}, "failed with status 1"),
        ({"command": "echo", "args": ["canary-token"]}, "did not print an ExecCredential"),
        ({"interactiveMode": "Always"}, "needs a terminal"),
        ({"interactiveMode": None}, "needs an interactiveMode"),
        ({"apiVersion": f"{EXEC_VERSION}beta1"}, "another apiVersion"),
        ({"apiVersion": f"{EXEC_VERSION}alpha1"}, "v1alpha1"),
    ],
)
def test_plugin_failures_are_explained(connect, home, settings, message):
    result = connect(credential_plugin(home, ADMIN, **settings))
    assert_fatal(result, message)
    assert "canary" not in result.stderr


def test_auth_provider_is_refused_by_name(connect):
    assert_fatal(connect({"auth-provider": {"name": "gcp"}}), '"gcp"', "exec plugin")


def store_kubeconfig(api, user, cluster=None):
    config = api.kubeconfig()
    config["users"][0]["user"] = user
    # Another spelling of the address, so that it is not taken for the caller's own cluster.
    config["clusters"][0]["cluster"] |= {"server": f"https://localhost:{api.port}"} | (
        cluster or {}
    )
    api.apply(secret("hub-sveltos-kubeconfig", {"kubeconfig": json.dumps(config)}, "fleet"))


@pytest.mark.parametrize(
    "setting", ["exec", "tokenFile", "client-certificate", "certificate-authority", "proxy-url"]
)
def test_kubeconfig_in_a_secret_needs_consent(hub, sveltos, servers, home, proxy, setting):
    (home / "token").write_text(token("admin"))
    certificate, key = map(str, servers.client_certificate("grace"))
    entries = {
        "exec": (credential_plugin(home, ADMIN),),
        "tokenFile": ({"tokenFile": str(home / "token")},),
        "client-certificate": ({"client-certificate": certificate, "client-key": key},),
        "certificate-authority": (ADMIN, NO_CA | {"certificate-authority": str(hub.ca_file)}),
        "proxy-url": (ADMIN, {"proxy-url": proxy.url}),
    }
    store_kubeconfig(hub, *entries[setting])
    (gap,) = sveltos.json("clusters").gaps
    assert gap["reason"] == "NoAccess"
    assert setting in gap["message"] and "--allow-exec" in gap["message"]
    assert not plugin_runs(home) and not proxy.asked
    assert_works(sveltos.json("clusters", "--allow-exec"))


def test_callers_token_is_not_lent_to_a_secrets_server(hub, sveltos):
    store_kubeconfig(hub, {"token": "revoked-token"})
    (gap,) = sveltos.json("clusters", "--token", token("admin")).gaps
    assert gap["reason"] == "Unauthorized"


def test_long_lists_are_paged_and_compressed(hub, sveltos):
    path = hub.collection(LIB, "SveltosCluster", "fleet")
    for number in range(510):
        cluster = ref(LIB, "SveltosCluster", f"pulled-{number}", "fleet")
        hub.request("POST", path, cluster | {"spec": {"pullMode": True}})
    for flags in ([], ["--disable-compression"]):
        hub.clear_audit()
        names = [item["cluster"] for item in sveltos.json("clusters", *flags).items]
        assert len(names) == len(set(names)) == 511
        assert ["continue=" in event["requestURI"] for event in listers(hub)] == [False, True]
