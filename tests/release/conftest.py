"""The archives that krew/package made, unpacked outside the checkout."""

from pathlib import Path

import pytest

from support.plugin import ROOT
from support.programs import output_of


@pytest.fixture(scope="session")
def dist() -> Path:
    folder = ROOT / "build/dist"
    assert (folder / "sveltos.yaml").exists(), "run krew/package first"
    return folder


@pytest.fixture(scope="session")
def unpacked(dist: Path, tmp_path_factory: pytest.TempPathFactory) -> dict[str, Path]:
    """The folder of each Linux architecture."""
    folders = {arch: tmp_path_factory.mktemp(arch) for arch in ("amd64", "arm64")}
    for arch, folder in folders.items():
        (archive,) = dist.glob(f"*linux*{arch}*.tar.gz")
        output_of("tar", "-xzf", archive, cwd=folder)
    return folders
