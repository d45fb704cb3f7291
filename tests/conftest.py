import pytest
from rigs.limno import Limno
from rigs.minio import Minio
from rigs.postgres import Postgres
from rigs.process import seal_environment

seal_environment()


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
