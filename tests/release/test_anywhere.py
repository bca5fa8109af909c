"""The packaged binaries need nothing of the machine that they run on."""

import json
import os
import platform
import shutil

import pytest
import yaml

from support.drifted import assert_scale_found, scale_by_hand
from support.programs import output_of, require

NATIVE, FOREIGN, EMULATOR = {
    "x86_64": ("amd64", "arm64", "qemu-aarch64"),
    "aarch64": ("arm64", "amd64", "qemu-x86_64"),
}[platform.machine()]
DRIFT = ("drift", "-o", "json")
FIPS_ONLY = """openssl_conf = init
[init]
providers = providers
alg_section = algorithms
[providers]
fips = fips
[fips]
activate = 1
[algorithms]
default_properties = fips=yes
"""


class Root:
    """A root directory that holds the binary and what a test puts there."""

    def __init__(self, folder, binary):
        self.folder = folder
        shutil.copy(binary, folder)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def drift(self, kubeconfig, exit=1):
        self.write("kubeconfig", json.dumps(kubeconfig))
        enter = ["chroot"] if os.geteuid() == 0 else ["unshare", "--map-root-user", "--root"]
        command = [shutil.which(enter[0]), *enter[1:], self.folder, "/kubectl-sveltos", *DRIFT]
        return output_of("env", "-i", *command, "--kubeconfig=/kubeconfig", exit=exit)


@pytest.fixture
def root(unpacked, home, fleet):
    scale_by_hand(fleet)
    return Root(home, unpacked[NATIVE] / "kubectl-sveltos")


def test_drift_from_an_empty_root(root, management):
    assert_scale_found(root.drift(management.kubeconfig()))


def test_nss_and_openssl_modules_of_the_host_are_ignored(root, management):
    root.write("etc/nsswitch.conf", "hosts: myhostname mdns4_minimal\n")
    root.write("etc/hosts", "127.0.0.1 kubernetes.test\n")
    root.write("usr/lib/ssl/openssl.cnf", FIPS_ONLY)
    kubeconfig = management.kubeconfig()
    kubeconfig["clusters"][0]["cluster"]["server"] = f"https://kubernetes.test:{management.port}"
    assert_scale_found(root.drift(kubeconfig))


@pytest.mark.parametrize(
    "bundle",
    ["etc/ssl/certs/ca-certificates.crt", "etc/pki/tls/certs/ca-bundle.crt", "etc/ssl/cert.pem"],
)
def test_ca_bundle_is_found_at_run_time(root, management, bundle):
    kubeconfig = management.kubeconfig()
    del kubeconfig["clusters"][0]["cluster"]["certificate-authority-data"]
    assert root.drift(kubeconfig, exit=2) == ""
    root.write(bundle, management.ca_file.read_text())
    assert_scale_found(root.drift(kubeconfig))


def test_drift_on_the_other_architecture(unpacked, fleet, sveltos):
    require(EMULATOR)
    scale_by_hand(fleet)
    command = (EMULATOR, "./kubectl-sveltos", *DRIFT)
    assert_scale_found(output_of(*command, cwd=unpacked[FOREIGN], env=sveltos.env, exit=1))


def test_binary_has_the_version_of_the_manifest(unpacked, dist):
    version = yaml.safe_load((dist / "sveltos.yaml").read_text())["spec"]["version"]
    assert version.removeprefix("v") in output_of(unpacked[NATIVE] / "kubectl-sveltos", "version")
