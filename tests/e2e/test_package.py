"""Each way of installing Limno, outside the checkout, gives a program that crawls and serves."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pyarrow
import pyarrow.orc
import pytest
import rigs.limno
from rigs.limno import ROOT, write_files


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(ROOT / "dev", "package", folder)
    return folder


def from_archive(request, prefix):
    prefix.mkdir()
    (archive,) = request.getfixturevalue("dist").glob("limno-*.tar.gz")
    run("tar", "--extract", "--strip-components=1", "--file", archive, "--directory", prefix)


def from_conda_package(request, prefix):
    installer = next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda", ROOT / ".env/micromamba"])))
    channels = ["--override-channels", "-c", (request.getfixturevalue("dist") / "conda").as_uri(), "-c", "conda-forge"]
    run(installer, "create", "--yes", "--quiet", "--prefix", prefix, *channels, "limno")


def from_git(_, prefix):
    clone = prefix.with_name("clone")
    run("git", "clone", "--quiet", ROOT.as_uri(), clone)
    # With the same toolchain and compiler cache, the build takes seconds.
    (clone / ".env").symlink_to((ROOT / ".env").resolve())
    run("./dev", "build", cwd=clone)
    run("./dev", "run", "cmake", "--install", "build", "--prefix", prefix, cwd=clone)
    shutil.rmtree(clone)


@pytest.mark.parametrize("install", [from_archive, from_conda_package, from_git])
def test_an_installed_limno_crawls_and_serves(request, monkeypatch, tmp_path, limno, lake, install):
    prefix = tmp_path / "installed"
    install(request, prefix)
    monkeypatch.setattr(rigs.limno, "PROGRAM", prefix / "bin/limno")
    limno.env |= {"PATH": os.defpath, "LD_LIBRARY_PATH": None}
    write_files(lake, {"people/part.csv": "id,name\n1,ann\n2,bob\n", "readings/_SUCCESS": ""})
    pyarrow.orc.write_table(pyarrow.table({"depth": [1.5]}), lake / "readings/part.orc")

    assert limno.run("--version").stdout.split()[1] in (ROOT / "src/base/version.h").read_text()
    assert [table["classification"] for table in limno.crawl(lake)["tables"]] == ["csv", "orc"]
    with limno.serve("--allow-local", lake) as server:
        server.glue.create_crawler(Name="c", Role="r", DatabaseName="api", Targets={"S3Targets": [{"Path": str(lake)}]})
        assert server.run_crawler("c")["Status"] == "SUCCEEDED"
        table = server.glue.get_table(DatabaseName="api", Name="readings")["Table"]
        assert table["StorageDescriptor"]["Columns"] == [{"Name": "depth", "Type": "double"}]
        loaded = Path(f"/proc/{server.process.pid}/maps").read_text()
    assert str(prefix / "lib/limno/limno-arrow.so") in loaded
    assert (str((ROOT / ".env/build").resolve()) in loaded) == (install is from_git)
    (mysql_client,) = set(re.findall(r"/.*/libmariadb.*", loaded))
    assert Path(mysql_client).with_name("plugin").joinpath("caching_sha2_password.so").exists()
    assert "complete " in (prefix / "share/bash-completion/completions/limno").read_text()
    assert (prefix / "share/limno/limno.service").exists() and (prefix / "share/licenses/limno/LICENSE").exists()
