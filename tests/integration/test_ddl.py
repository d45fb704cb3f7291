import base64
import json
import re
import urllib.request

import pytest
from rigs.ddl import crawl_in_place, lake_files, statements
from rigs.docs import run_example
from rigs.limno import Limno, write_files


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    limno = Limno(tmp_path_factory.mktemp("home"))
    crawl_in_place(limno, *write_files(tmp_path_factory.mktemp("lake"), lake_files()).iterdir())
    return limno


def ddl(limno, name, dialect, **options):
    return limno.run("ddl", name, "--dialect", dialect, **options).stdout


def test_the_documented_example(limno):
    write_files(limno.folder / "lake", {"orders/y=1/a.csv": "id,n\n1,2\n", "users/a.json": '{"name":"a"}\n'})
    run_example(limno, "ddl.md")
    assert 'CREATE OR REPLACE VIEW "shop"."orders"' in (limno.folder / "orders.sql").read_text()
    for table in ("orders", "users"):
        assert f'CREATE TABLE IF NOT EXISTS "shop"."{table}"' in (limno.folder / "shop.sql").read_text()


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
    assert "db.mixed" in done.stderr and "--warehouse" in done.stderr
    assert "-- Left out db.mixed" in done.stdout and "`db`.`mixed`" not in done.stdout
    assert "`db`.`plain`" in done.stdout
    assert "no such table" in crawled.run("ddl", "db.absent", status=1).stderr


ROWS = "id,n\n1,2\n"
DIALECTS = ["athena", "trino", "spark", "duckdb"]


@pytest.mark.parametrize(
    ("files", "code", "readers"),
    [
        ({"a.csv": ROWS, "README.md": "# About\n"}, "side_file", ["duckdb"]),
        ({"a.json": '{\n"id": 1\n}\n{\n"id": 2\n}\n'}, "json_layout", ["duckdb"]),
        ({"a.csv": "id,n\n1,2\n\n3,4\n"}, "blank_lines", ["spark", "duckdb"]),
        ({"k=1/a.csv": ROWS, "k=2/a.csv": ROWS, "loose.csv": ROWS}, "loose_files", []),
    ],
)
def test_findings_decide_which_dialects_get_a_table(limno, lake, files, code, readers):
    crawl_in_place(limno, write_files(lake / "t", files))
    for dialect in DIALECTS:
        script = ddl(limno, "db.t", dialect, status=0 if dialect in readers else 1)
        assert len(statements(script)) == (2 if dialect in readers else 1)
        assert (f"({code})" in script and "--warehouse" in script) == (dialect not in readers)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_everything_is_created_so_that_it_can_be_run_again(crawled, dialect):
    creations = [one for one in statements(ddl(crawled, "db", dialect, status=None)) if one.startswith("CREATE")]
    assert len(creations) > 5
    assert all(re.match(r"CREATE (OR REPLACE|[A-Z ]+ IF NOT EXISTS)", one) for one in creations)


def test_columns_that_stay_text_are_named(limno, lake):
    crawl_in_place(limno, write_files(lake / "t", {"a.csv": 'id,name\n1,"Ash, J"\n'}))
    assert "come as text in id." in ddl(limno, "db.t", "trino")
    assert "come as text" not in ddl(limno, "db.t", "duckdb")


def test_a_view_names_its_files_unless_they_are_too_many_or_unknown(limno, lake, tmp_path):
    crawl_in_place(limno, write_files(lake / "t", {"k=1/a.csv": ROWS, "k=2/a.csv": ROWS}))
    assert "k=1/a.csv'" in ddl(limno, "db.t", "duckdb")

    restored = Limno(tmp_path / "restored")
    restored.run("import", "dump", "-", input=limno.run("export", "-").stdout)
    assert "k=1/[!._]*'" in ddl(restored, "db.t", "duckdb")

    write_files(lake / "t", {f"k=1/{number}.csv": ROWS for number in range(10_000)} | {"k=2/README.md": "# About\n"})
    crawl_in_place(limno, lake / "t")
    assert re.findall(r"k=\d/([^']+)'", ddl(limno, "db.t", "duckdb")) == ["[!._]*", "a.csv"]


def test_a_remote_catalog_gives_the_same_and_views_keep_their_dialect(limno, lake, server, tmp_path):
    # Only the machine that crawled knows the findings, so these tables have none.
    files = {path: content for path, content in lake_files().items() if not path.startswith("gaps/")}
    crawl_in_place(limno, *write_files(lake, files).iterdir())
    encoded = base64.b64encode(json.dumps({"originalSql": "SELECT 1 AS a"}).encode()).decode()
    view = {"Name": "a_view", "TableType": "VIRTUAL_VIEW", "ViewOriginalText": f"/* Presto View: {encoded} */"}
    server.glue.create_table(DatabaseName="db", TableInput=view)
    script = ddl(Limno(tmp_path / "remote", server.url), "db", "trino", status=1)
    assert script == ddl(limno, "db", "trino", status=1)
    assert statements(script)[-1] == 'CREATE OR REPLACE VIEW "db"."a_view" AS\nSELECT 1 AS a'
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
