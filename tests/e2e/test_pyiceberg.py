import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pyarrow as pa
import pytest
from pyiceberg.catalog import load_catalog
from pyiceberg.exceptions import CommitFailedException, NamespaceNotEmptyError, NoSuchTableError
from rigs.process import KEY, SECRET


@pytest.fixture
def catalog(shared_server, minio):
    properties = {"type": "glue", "glue.endpoint": shared_server.url, "s3.endpoint": minio.url}
    properties |= {"client.region": "us-east-1", "client.access-key-id": KEY, "client.secret-access-key": SECRET}
    return load_catalog("limno", warehouse=f"s3://{minio.new_bucket()}", **properties)


@pytest.fixture
def db(catalog):
    name = f"d{uuid.uuid4().hex[:8]}"
    catalog.create_namespace(name, {"comment": "events"})
    return name


def test_a_table_through_its_life(catalog, db):
    rows = pa.table({"id": [1, 2]})
    catalog.create_table((db, "t"), rows.schema).append(rows)
    table = catalog.rename_table((db, "t"), (db, "u"))
    with table.update_schema() as schema:
        schema.rename_column("id", "Key")
    assert catalog.load_table((db, "u")).scan().to_arrow().to_pydict() == {"Key": [1, 2]}
    catalog.update_namespace_properties(db, updates={"team": "a"})
    assert catalog.load_namespace_properties(db).items() >= {"team": "a", "comment": "events"}.items()
    with pytest.raises(NoSuchTableError):
        catalog.load_table((db, "t"))
    with pytest.raises(NamespaceNotEmptyError):
        catalog.drop_namespace(db)
    catalog.drop_table((db, "u"))
    catalog.drop_namespace(db)
    assert (db,) not in catalog.list_namespaces()


def test_eight_writers_lose_no_commit(catalog, db):
    catalog.create_table((db, "t"), pa.schema([("id", pa.int64())]))

    def write(writer):
        for row in range(writer * 3, writer * 3 + 3):
            while True:
                with suppress(CommitFailedException):
                    catalog.load_table((db, "t")).append(pa.table({"id": [row]}))
                    break

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(8)))
    table = catalog.load_table((db, "t"))
    assert (sorted(table.scan().to_arrow()["id"].to_pylist()), len(table.snapshots())) == (list(range(24)), 24)


def test_a_table_that_the_server_made(catalog, db, shared_server, minio):
    fields = [{"Id": 1, "Name": "id", "Type": "long", "Required": False}]
    fields += [{"Id": 2, "Name": "city", "Type": "string", "Required": False}]
    definition = {
        "Location": f"s3://{minio.new_bucket()}/t",
        "Schema": {"Type": "struct", "Fields": fields},
        "PartitionSpec": {"Fields": [{"SourceId": 2, "Transform": "identity", "Name": "city"}]},
        "Properties": {"owner": "ops"},
    }
    iceberg = {"MetadataOperation": "CREATE", "CreateIcebergTableInput": definition}
    shared_server.glue.create_table(DatabaseName=db, Name="t", OpenTableFormatInput={"IcebergInput": iceberg})
    catalog.load_table((db, "t")).append(pa.table({"id": [1, 2], "city": ["Alba", "Cael"]}))
    table = catalog.load_table((db, "t"))
    assert table.scan("city == 'Cael'").to_arrow().to_pylist() == [{"id": 2, "city": "Cael"}]
    assert (table.properties["owner"], len(list(table.scan().plan_files()))) == ("ops", 2)
