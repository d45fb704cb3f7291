"""The tests of a module share one server, and keep apart by having a database each."""

import uuid

import pytest
from rigs.glue import columns
from rigs.limno import Limno


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def catalog_server(request, tmp_path_factory):
    catalog = None
    if request.param == "postgresql":
        postgres = request.getfixturevalue("postgres")
        catalog = postgres.url(postgres.new_database())
    limno = Limno(tmp_path_factory.mktemp("limno"), catalog)
    with limno.serve("--allow-local", tmp_path_factory.getbasetemp()) as running:
        yield running


@pytest.fixture
def glue(catalog_server):
    return catalog_server.glue


@pytest.fixture
def name():
    return f"n{uuid.uuid4().hex[:10]}"


@pytest.fixture
def db(glue, name):
    glue.create_database(DatabaseInput={"Name": name})
    return name


@pytest.fixture
def make_table(glue, db):
    """Makes a table with these keys and partitions, and returns the members that name it in a request."""

    def make(keys="", partitions=(), name="t", **members):
        storage = {"Columns": columns("id:bigint"), "Location": f"s3://lake/{name}/"}
        definition = {"Name": name, "StorageDescriptor": storage, "PartitionKeys": columns(keys), **members}
        glue.create_table(DatabaseName=db, TableInput=definition)
        table = {"DatabaseName": db, "TableName": name}
        inputs = [
            {"Values": values, "StorageDescriptor": storage | {"Location": storage["Location"] + "/".join(values)}}
            for values in map(list, partitions)
        ]
        for start in range(0, len(inputs), 100):
            assert glue.batch_create_partition(**table, PartitionInputList=inputs[start : start + 100])["Errors"] == []
        return table

    return make
