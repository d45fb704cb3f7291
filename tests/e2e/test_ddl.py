"""Runs what `limno ddl` prints in each engine, and compares the rows with those in the files."""

import duckdb
import pyarrow
import pyarrow.parquet
import pytest
from rigs.ddl import CASES, as_text, lake_files, query, statements
from rigs.limno import Limno, write_files

DATABASE = "ddl_copy"
EXPECTED = {table: case[1:] for table, case in CASES.items()} | {
    "columnar": (["id", ("place", "city"), "y"], [(1, "Oslo", "2023"), (2, "Lima", "2024")]),
    "by_hand": (["n", "word"], [(1, "one"), (2, "two")]),
    "logs": (["clientip", "verb"], [("10.0.0.1", "GET"), ("10.0.0.2", "PUT")]),
}


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    line = '{} - - [31/Jan/2024:12:00:05 +0000] "{} /a HTTP/1.1" 200 5\n'
    log = line.format("10.0.0.1", "GET") + line.format("10.0.0.2", "PUT")
    lake = write_files(tmp_path_factory.mktemp("lake"), lake_files() | {"logs/access.log": log})
    for number, city, year in EXPECTED["columnar"][1]:
        (lake / f"columnar/y={year}").mkdir(parents=True)
        rows = pyarrow.Table.from_pylist([{"ID": number, "place": {"city": city}}])
        pyarrow.parquet.write_table(rows, lake / f"columnar/y={year}/a.parquet")
    limno = Limno(tmp_path_factory.mktemp("home"))
    limno.crawl(*lake.iterdir(), database=DATABASE)
    storage = {
        "Columns": [{"Name": "n", "Type": "int", "Comment": "it's ${a}"}, {"Name": "word", "Type": "string"}],
        "Location": f"file://{write_files(tmp_path_factory.mktemp('by_hand'), {'a': '1=one', 'b': '2=two'})}",
        "InputFormat": "org.apache.hadoop.mapred.TextInputFormat",
        "OutputFormat": "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
        "SerdeInfo": {
            "SerializationLibrary": "org.apache.hadoop.hive.serde2.RegexSerDe",
            "Parameters": {"input.regex": r"(\d+)=(\w+)"},
        },
    }
    with limno.serve() as server:
        table = {"Name": "by_hand", "Description": "two\nlines;\n", "StorageDescriptor": storage}
        server.glue.create_table(DatabaseName=DATABASE, TableInput=table)
    return limno


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    from pyspark.sql import SparkSession

    folder = tmp_path_factory.mktemp("spark")
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.extraJavaOptions": f"-XX:TieredStopAtLevel=1 -Dderby.system.home={folder}",
        "spark.hadoop.javax.jdo.option.ConnectionURL": "jdbc:derby:memory:ddl;create=true",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "1",
        "spark.sql.warehouse.dir": str(folder),
    }
    session = SparkSession.builder.master("local[1]").config(map=settings).enableHiveSupport().getOrCreate()
    yield session
    session.stop()


def check(crawled, dialect, run, quote='"', refused=()):
    printed = crawled.run("ddl", DATABASE, "--dialect", dialect, status=1 if refused else 0)
    for statement in statements(printed.stdout):
        run(statement)
    assert all(f"-- Left out {DATABASE}.{table}:" in printed.stdout for table in refused)
    wanted = {table: case for table, case in EXPECTED.items() if table not in refused}
    found = {table: as_text(run(query(DATABASE, table, columns, quote))) for table, (columns, _) in wanted.items()}
    assert found == {table: as_text(rows) for table, (_, rows) in wanted.items()}


def test_duckdb(crawled):
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    check(crawled, "duckdb", lambda sql: connection.execute(sql).fetchall(), refused=["logs"])


def test_trino(crawled, trino):
    check(crawled, "trino", trino.query, refused=["mixed"])


def test_spark(crawled, spark):
    check(crawled, "spark", lambda sql: spark.sql(sql).collect(), quote="`")
