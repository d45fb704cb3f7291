"""Runs what `limno ddl` prints in each engine, and compares the rows with those in the files."""

import datetime
from decimal import Decimal

import duckdb
import pyarrow
import pyarrow.orc
import pyarrow.parquet
import pytest
from pyiceberg.avro.file import AvroOutputFile
from pyiceberg.io.pyarrow import PyArrowFileIO
from pyiceberg.schema import Schema
from pyiceberg.typedef import Record
from pyiceberg.types import DateType, DecimalType, ListType, LongType, NestedField, StringType, TimestampType
from rigs.ddl import CASES, NOON, as_text, crawl_in_place, lake_files, query, statements
from rigs.limno import Limno, write_files

DATABASE = "ddl_copy"
DAY, PRICE = datetime.date(2024, 1, 31), Decimal("2.50")
# The later file of these tables has one more column; and another order, except in ORC, which is read by position.
EARLIER = {"ID": 1, "day": DAY, "at": NOON, "price": PRICE, "tags": ["a"]}
LATER = {"note": "new", "price": PRICE, "ID": 2, "tags": ["b"], "day": DAY, "at": NOON}
YEARS = {"2023": EARLIER, "2024": LATER}
# Table: its format, and the columns that it lacks. Engines differ in which of Avro's types they read.
DRIFTING = {
    "in_parquet": ("parquet", []),
    "in_orc": ("orc", []),
    "avro_of_all_types": ("avro", []),
    "avro_with_times": ("avro", ["price"]),
    "avro_as_of_hive": ("avro", ["price", "at"]),
}


def drifting_rows(lacking):
    columns = [name for name in LATER if name not in [*lacking, "ID"]]
    return ["id", "y", *columns], [(row["ID"], year, *map(row.get, columns)) for year, row in YEARS.items()]


EXPECTED = {table: case[1:] for table, case in CASES.items()} | {
    "columnar": (["id", ("place", "city"), "y"], [(1, "Oslo", "2023"), (2, "Lima", "2024")]),
    **{table: drifting_rows(lacking) for table, (_, lacking) in DRIFTING.items()},
    "single": (["id", "n"], [(1, 2)]),
    "by_hand": (["n", "word"], [(1, "one"), (2, "two")]),
    "logs": (["clientip", "verb"], [("10.0.0.1", "GET"), ("10.0.0.2", "PUT")]),
}


def write_avro(row, path):
    types = {"ID": LongType(), "day": DateType(), "at": TimestampType(), "price": DecimalType(3, 2)}
    types |= {"tags": ListType(99, StringType()), "note": StringType()}
    schema = Schema(*(NestedField(number, name, types[name]) for number, name in enumerate(row, 1)))
    stored = [pyarrow.scalar(value).value if isinstance(value, datetime.date) else value for value in row.values()]
    with AvroOutputFile(PyArrowFileIO().new_output(str(path)), schema, "row") as file:
        file.write_block([Record(*stored)])


def write_drifting_tables(lake):
    writers = {
        "parquet": lambda row, path: pyarrow.parquet.write_table(pyarrow.Table.from_pylist([row]), path),
        "orc": lambda row, path: pyarrow.orc.write_table(pyarrow.Table.from_pylist([row]), path),
        "avro": write_avro,
    }
    for table, (format, lacking) in DRIFTING.items():
        for year, row in YEARS.items():
            ordered = EARLIER | row if format == "orc" else row
            (lake / f"{table}/y={year}").mkdir(parents=True)
            written = {name: value for name, value in ordered.items() if name not in lacking}
            writers[format](written, lake / f"{table}/y={year}/a.{format}")


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    line = '{} - - [31/Jan/2024:12:00:05 +0000] "{} /a HTTP/1.1" 200 5\n'
    log = line.format("10.0.0.1", "GET") + line.format("10.0.0.2", "PUT")
    lake = write_files(tmp_path_factory.mktemp("lake"), lake_files() | {"logs/access.log": log})
    for number, city, year in EXPECTED["columnar"][1]:
        (lake / f"columnar/y={year}").mkdir(parents=True)
        rows = pyarrow.Table.from_pylist([{"ID": number, "place": {"city": city}}])
        pyarrow.parquet.write_table(rows, lake / f"columnar/y={year}/a.parquet")
    write_drifting_tables(lake)
    limno = Limno(tmp_path_factory.mktemp("home"))
    shared = write_files(tmp_path_factory.mktemp("shared"), {"single.csv": "id,n\n1,2\n", "other.csv": "id,n\n3,4\n"})
    crawl_in_place(limno, *lake.iterdir(), shared / "single.csv", database=DATABASE)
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


def check(crawled, dialect, run, quote='"', refused=(), not_run=()):
    printed = crawled.run("ddl", DATABASE, "--dialect", dialect, status=1 if refused else 0)
    for statement in statements(printed.stdout) * 2:
        if not any(table in statement for table in not_run):
            run(statement)
    assert all(f"-- Left out {DATABASE}.{table}:" in printed.stdout for table in refused)
    wanted = {table: case for table, case in EXPECTED.items() if table not in [*refused, *not_run]}
    found = {table: as_text(run(query(DATABASE, table, columns, quote))) for table, (columns, _) in wanted.items()}
    assert found == {table: as_text(rows) for table, (_, rows) in wanted.items()}


def test_duckdb(crawled):
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    # Avro needs an extension that DuckDB would download.
    check(
        crawled,
        "duckdb",
        lambda sql: connection.execute(sql).fetchall(),
        refused=["logs", "in_orc"],
        not_run=[table for table in DRIFTING if "avro" in table],
    )


def test_trino(crawled, trino):
    check(crawled, "trino", trino.query, refused=["gaps", "single", "mixed", "avro_of_all_types"])


def test_trino_stops_before_it_drops_another_table(limno, lake, trino):
    crawl_in_place(limno, write_files(lake / "t", {"k=1/a.csv": "id,n\n1,2\n"}), database="ddl_taken")
    script = statements(limno.run("ddl", "ddl_taken", "--dialect", "trino").stdout)
    trino.query(script[0])
    location = write_files(lake / "other", {"a": "7\n"})
    trino.query(f"CREATE TABLE ddl_taken.t (x int) WITH (external_location = 'file://{location}', format = 'TEXTFILE')")
    with pytest.raises(Exception, match="limno_ddl"):
        for statement in script:
            trino.query(statement)
    assert trino.query("SELECT * FROM ddl_taken.t") == [[7]]


def test_spark(crawled, spark):
    check(crawled, "spark", lambda sql: spark.sql(sql).collect(), quote="`")


@pytest.mark.parametrize(("connector", "partitioning"), [("iceberg", "partitioning"), ("delta_lake", "partitioned_by")])
def test_trino_registers_a_table_format(limno, trino, minio, connector, partitioning):
    database, location = f"ddl_{connector}", f"s3://{minio.new_bucket()}/orders"
    for statement in (
        f"CREATE SCHEMA {database}_source",
        f"CREATE TABLE {database}_source.t WITH (location = '{location}', {partitioning} = ARRAY['k']) "
        "AS SELECT * FROM (VALUES (1, 'a'), (2, 'a'), (3, 'b')) t(id, k)",
        f"DELETE FROM {database}_source.t WHERE id = 2",
    ):
        trino.query(statement, connector)
    limno.crawl(location, database=database, env=minio.env)
    for statement in statements(limno.run("ddl", database, "--dialect", "trino").stdout):
        trino.query(statement.replace("CALL delta.", "CALL delta_lake."))
    assert trino.query(f"SELECT * FROM {database}.orders ORDER BY 1", connector) == [[1, "a"], [3, "b"]]
