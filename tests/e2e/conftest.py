"""One Limno, MinIO and Trino serve all of these tests, since Trino takes long to start. Use a database of your own."""

import pytest
from rigs.limno import Limno
from rigs.trino import Trino


@pytest.fixture(scope="session")
def shared_limno(tmp_path_factory, minio):
    return Limno(tmp_path_factory.mktemp("limno"), env=minio.env)


@pytest.fixture(scope="session")
def shared_server(shared_limno):
    with shared_limno.serve() as running:
        yield running


@pytest.fixture(scope="session")
def trino(tmp_path_factory, shared_server, minio):
    settings = {
        "hive": {},
        "iceberg": {"iceberg.register-table-procedure.enabled": "true"},
        "delta_lake": {"delta.register-table-procedure.enabled": "true", "delta.enable-non-concurrent-writes": "true"},
    }
    with Trino(tmp_path_factory.mktemp("trino"), shared_server.url, minio.url, list(settings), settings) as running:
        yield running
