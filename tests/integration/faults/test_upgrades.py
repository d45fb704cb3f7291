"""A catalog of each released format opens whole, in both stores."""

import contextlib
import json
import re
import sqlite3

import pytest
from rigs.formats import ENVIRONMENT, answer
from rigs.limno import ROOT, Limno

FORMATS = ROOT / "tests/store/formats"
VERSIONS = sorted(int(path.stem) for path in FORMATS.glob("*.sql"))


def in_postgres_dialect(script, version):
    script = re.sub(r"PRAGMA .*|WITHOUT ROWID", "", script).replace(" BLOB ", " BYTEA ")
    script = re.sub(r"X'(\w*)'", r"'\\x\1'", script)
    return f"{script} CREATE TABLE limno_format AS SELECT {version} AS version;"


def as_far_as(recorded, reply):
    """The reply without the members that were added since."""
    if isinstance(recorded, dict) and isinstance(reply, dict):
        return {name: as_far_as(recorded[name], value) for name, value in reply.items() if name in recorded}
    if isinstance(recorded, list) and isinstance(reply, list) and len(recorded) == len(reply):
        return list(map(as_far_as, recorded, reply))
    return reply


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_a_recorded_catalog_answers_as_it_did(tmp_path, postgres, store, version):
    script = (FORMATS / f"{version}.sql").read_text()
    assert set(re.findall(r'INSERT INTO "(\w+)"', script)) == set(re.findall(r"CREATE TABLE (\w+)", script))
    if store == "sqlite":
        limno = Limno(tmp_path, env=ENVIRONMENT)
        with contextlib.closing(sqlite3.connect(limno.catalog)) as catalog:
            catalog.executescript(script)
    else:
        database = postgres.new_database()
        postgres.sql(in_postgres_dialect(script, version), database)
        limno = Limno(tmp_path, postgres.url(database), ENVIRONMENT)

    with limno.serve("--no-auth", "--keep-logs", 36_500) as server:
        for target, request, recorded in json.loads((FORMATS / f"{version}.json").read_text()):
            assert as_far_as(recorded, answer(server, target, request)) == recorded, target
        server.glue.create_table(DatabaseName="db", TableInput={"Name": "new"})
    assert set(limno.tables()) == {"events", "new", "orders", "sales"}
    # There is no S3 here, so this comes from what the crawl remembered.
    assert "s3://lake/orders/" in limno.run("explain", "db.orders").stdout


def test_the_current_format_is_recorded(limno, lake):
    limno.crawl(lake)
    with contextlib.closing(sqlite3.connect(limno.catalog)) as catalog:
        (current,) = catalog.execute("PRAGMA user_version").fetchone()
    assert list(range(1, current + 1)) == VERSIONS
