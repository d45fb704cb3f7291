import os

import pytest
from rigs.limno import Limno
from rigs.minio import Minio
from rigs.postgres import Postgres
from rigs.process import seal_environment

seal_environment()


@pytest.fixture(scope="session", autouse=True)
def sanitizer_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sanitizer")
    for name in ("ASAN_OPTIONS", "TSAN_OPTIONS", "UBSAN_OPTIONS"):
        os.environ[name] = f"{os.environ.get(name, '')} log_path={folder}/report"
    yield folder
    fail_on_reports(folder)


def fail_on_reports(folder):
    reports = []
    for file in folder.iterdir():
        reports.append(file.read_text(errors="replace"))
        file.unlink()
    assert not reports, "\n".join(reports)


@pytest.fixture(autouse=True)
def no_sanitizer_report(sanitizer_folder):
    """A server's report, or that of a command which was meant to fail, would otherwise pass unseen."""
    yield
    fail_on_reports(sanitizer_folder)


@pytest.fixture
def limno(tmp_path):
    return Limno(tmp_path / "home")


@pytest.fixture
def lake(tmp_path):
    (tmp_path / "lake").mkdir()
    return tmp_path / "lake"


@pytest.fixture
def server(limno, lake):
    with limno.serve("--allow-local", lake) as running:
        yield running


@pytest.fixture(scope="session")
def minio(tmp_path_factory):
    with Minio(tmp_path_factory.mktemp("minio")) as running:
        yield running


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as running:
        yield running
