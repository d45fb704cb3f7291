import base64
import json
import urllib.request

import pytest
from rigs.ddl import lake_files, statements
from rigs.docs import run_example
from rigs.limno import Limno, write_files


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    limno = Limno(tmp_path_factory.mktemp("home"))
    limno.crawl(*write_files(tmp_path_factory.mktemp("lake"), lake_files()).iterdir())
    return limno


def ddl(limno, name, dialect, **options):
    return limno.run("ddl", name, "--dialect", dialect, **options).stdout


def test_the_documented_example(limno):
    write_files(limno.folder / "lake", {"orders/y=1/a.csv": "id,n\n1,2\n", "users/a.json": '{"name":"a"}\n'})
    run_example(limno, "ddl.md")
    assert 'CREATE VIEW "shop"."orders"' in (limno.folder / "orders.sql").read_text()
    assert (limno.folder / "shop.sql").read_text().count("CREATE TABLE") == 2


@pytest.mark.parametrize(
    ("table", "dialect", "wanted"),
    [
        ("names", "athena", "`a``b` bigint"),
        ("names", "trino", '"x""y" bigint'),
        ("tabs", "athena", r"'field.delim' = '\011'"),
        ("tabs", "trino", r"textfile_field_separator = U&'\0009'"),
        ("tabs", "duckdb", "delim = chr(9)"),
        ("parts", "athena", r"""PARTITION (`k` = 'o\'k "q" `b` ; -- \\n')"""),
        ("parts", "trino", r"""ARRAY['o''k "q" `b` ; -- \n']"""),
        ("parts", "spark", r"`k` = '\044{env:HOME}'"),
        ("parts", "spark", "`k` = null"),
        ("plain", "athena", "'skip.header.line.count' = '1'"),
        ("events", "athena", "struct<`lat_n`:double,`tags`:array<string>>"),
    ],
)
def test_spelling(crawled, table, dialect, wanted):
    assert wanted in ddl(crawled, f"db.{table}", dialect)


def test_a_table_that_would_be_misread_is_left_out_and_the_rest_printed(crawled):
    done = crawled.run("ddl", "db", status=1)
    assert "db.mixed" in done.stderr and "limno repair" in done.stderr
    assert "-- Left out db.mixed" in done.stdout and "`db`.`mixed`" not in done.stdout
    assert "`db`.`plain`" in done.stdout
    assert "no such table" in crawled.run("ddl", "db.absent", status=1).stderr


def test_a_remote_catalog_gives_the_same_and_views_keep_their_dialect(limno, lake, server, tmp_path):
    limno.crawl(*write_files(lake, lake_files()).iterdir())
    encoded = base64.b64encode(json.dumps({"originalSql": "SELECT 1 AS a"}).encode()).decode()
    view = {"Name": "a_view", "TableType": "VIRTUAL_VIEW", "ViewOriginalText": f"/* Presto View: {encoded} */"}
    server.glue.create_table(DatabaseName="db", TableInput=view)
    script = ddl(Limno(tmp_path / "remote", server.url), "db", "trino", status=1)
    assert script == ddl(limno, "db", "trino", status=1)
    assert statements(script)[-1] == 'CREATE VIEW "db"."a_view" AS\nSELECT 1 AS a'
    assert "another dialect" in ddl(limno, "db.a_view", "spark", status=1)


@pytest.mark.parametrize("dialect", ["athena", "trino", "spark"])
def test_a_comment_as_hive_keeps_it(limno, lake, server, dialect):
    limno.crawl(write_files(lake, {"t/a.csv": "id,n\n1,2\n"}))
    storage = limno.tables()["t"]["StorageDescriptor"]
    table = {"Name": "t", "StorageDescriptor": storage, "Parameters": {"comment": "all orders"}}
    server.glue.update_table(DatabaseName="db", TableInput=table)
    assert "\nCOMMENT 'all orders'" in ddl(limno, "db.t", dialect)


def test_sparks_stand_in_for_a_table_is_left_out(limno, server):
    storage = {
        "Columns": [{"Name": "col", "Type": "array<string>"}],
        "Location": "s3://lake/t-__PLACEHOLDER__",
        "InputFormat": "org.apache.hadoop.mapred.SequenceFileInputFormat",
        "SerdeInfo": {"SerializationLibrary": "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"},
    }
    server.glue.create_database(DatabaseInput={"Name": "db"})
    table = {"Name": "t", "StorageDescriptor": storage, "Parameters": {"spark.sql.sources.provider": "csv"}}
    server.glue.create_table(DatabaseName="db", TableInput=table)
    for dialect in ("athena", "spark"):
        assert "-- Left out db.t: Spark keeps" in ddl(limno, "db.t", dialect, status=1)


@pytest.mark.parametrize(
    ("logical", "stored", "is_for_hive", "is_for_trino"),
    [("decimal", "bytes", True, True), ("decimal", "fixed", False, False), ("timestamp-micros", "long", False, True)],
)
def test_avro_types_that_a_serde_lacks(limno, server, logical, stored, is_for_hive, is_for_trino):
    items = {"type": "array", "items": {"type": stored, "logicalType": logical}}
    schema = {"type": "record", "name": "row", "fields": [{"name": "v", "type": ["null", items]}]}
    storage = {
        "Columns": [{"Name": "v", "Type": "array<string>"}],
        "Location": "s3://lake/t",
        "InputFormat": "org.apache.hadoop.hive.ql.io.avro.AvroContainerInputFormat",
        "SerdeInfo": {"SerializationLibrary": "org.apache.hadoop.hive.serde2.avro.AvroSerDe"},
    }
    server.glue.create_database(DatabaseInput={"Name": "db"})
    table = {"Name": "t", "StorageDescriptor": storage, "Parameters": {"avro.schema.literal": json.dumps(schema)}}
    server.glue.create_table(DatabaseName="db", TableInput=table)
    assert ("AvroSerDe" if is_for_hive else "AvroFileFormat") in ddl(limno, "db.t", "spark")
    assert ("CREATE TABLE" in ddl(limno, "db.t", "trino", status=None)) == is_for_trino


def test_the_operation_bounds_its_partitions(limno, lake):
    limno.crawl(write_files(lake / "t", {f"k={k}/a.csv": "id,n\n1,2\n" for k in range(205)}))
    with limno.serve("--no-auth") as server:

        def call(dialect):
            body = json.dumps({"DatabaseName": "db", "TableName": "t", "Dialect": dialect}).encode()
            headers = {"X-Amz-Target": "Limno.GetTableDdl", "Content-Type": "application/x-amz-json-1.1"}
            with urllib.request.urlopen(urllib.request.Request(server.url, body, headers)) as reply:
                return json.load(reply)["Statements"]

        assert sum(one.startswith("CALL") for one in call("trino")) == 200
        assert "more partitions" in call("trino")[-1]
        assert [one[:2] for one in call("duckdb")] == ["--"]
