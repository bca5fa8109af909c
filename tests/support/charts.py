"""Charts that the real helm deploys, in place of Sveltos' controller."""

import shutil
from pathlib import Path

import yaml

from .api import Object
from .fleet import Fleet
from .model import Cluster, Release
from .plugin import Plugin, Result
from .programs import output_of, require
from .proposals import edited, propose
from .sources import Files, FileServer


def data(name: str, text: str) -> str:
    """The template of a ConfigMap."""
    return f"apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}}}\ndata:\n  {text}\n"


SIZE = {"templates/size.yaml": data("size", "size: {{ .Values.size | default 1 | quote }}")}


def put_on_path(plugin: Plugin, program: str, folder: Path) -> None:
    """Makes `program` the plugin's helm."""
    require(program)
    folder.mkdir(exist_ok=True)
    (folder / "helm").symlink_to(str(shutil.which(program)))
    plugin.env["PATH"] = f"{folder}:{plugin.env['PATH']}"


class Chart:
    """The release shop/app of one profile. `profile` is that as the management cluster has it."""

    def __init__(self, fleet: Fleet, server: FileServer, plugin: Plugin, folder: Path) -> None:
        require("helm")
        self.fleet, self.server, self.plugin, self.folder = fleet, server, plugin, folder
        self.profile: Object = {}
        self.program = "helm"
        self.flags: list[str] = []  # further ones for helm
        folder.mkdir()

    def publish(self, version: str, files: Files) -> None:
        self.server.add_chart("app", version, files)

    def deploy(
        self,
        cluster: Cluster,
        version: str = "1.0.0",
        values: Object | None = None,
        entry: Object | None = None,
        **spec: object,
    ) -> None:
        """Installs or upgrades, and records that as Sveltos would."""
        archive, given = self.folder / "app.tgz", self.folder / "values.yaml"
        archive.write_bytes(self.server.files[f"/app-{version}.tgz"])
        given.write_text(yaml.dump(values or {}))
        skips = (entry or {}).get("options", {}).get("skipCRDs")
        output_of(
            self.program,
            *("upgrade", "--install", "app", archive, "--values", given, "--no-hooks"),
            *(
                "--namespace=shop",
                "--create-namespace",
                "--history-max=2",
                *(["--skip-crds"] if skips else []),
            ),
            *self.flags,
            env={"KUBECONFIG": str(cluster.api.kubeconfig_file()), "HOME": str(self.folder)},
        )
        release = Release("app", "shop", [], version, values or {}, by_helm=True)
        release.repository, release.entry = self.server.url, entry or {}
        clusters = self.profile.get("spec", {}).get("clusterRefs", [])
        profile = self.fleet.profile("app", release, clusterRefs=clusters, **spec)  # type: ignore[arg-type]
        self.fleet.deploy(profile, cluster)
        self.profile = self.fleet.api.get(profile.object)

    def propose(self, *arguments: str, **fields: object) -> Result:
        """`diff -f` of the profile with these fields in its helmCharts entry."""
        entry = self.profile["spec"]["helmCharts"][0] | fields
        return propose(self.plugin, [edited(self.profile, helmCharts=[entry])], *arguments)
