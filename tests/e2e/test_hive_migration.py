"""Spark fills a real Hive Metastore, Limno imports it, and Trino reads the same rows through Limno."""

import json
import subprocess
import sys

import pytest
from rigs.hive import HiveMetastore
from rigs.process import environment

STATEMENTS = [
    "CREATE DATABASE moved COMMENT 'from Hive'",
    "USE moved",
    """CREATE TABLE orders (id bigint COMMENT 'the key', total decimal(9,2), tags array<string>)
        PARTITIONED BY (day string, region string) STORED AS PARQUET""",
    "INSERT INTO orders PARTITION (day='2024-05-01', region='a/b') VALUES (1, 9.5, array('x')), (2, NULL, array())",
    "INSERT INTO orders PARTITION (day='2024-05-02', region='eu') VALUES (3, -1.25, NULL)",
    "CREATE TABLE notes (id int, note string) ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' STORED AS TEXTFILE",
    "INSERT INTO notes VALUES (1, 'größe, too'), (2, NULL)",
    "CREATE TABLE native USING orc PARTITIONED BY (part) AS SELECT id, id % 2 AS part FROM range(4)",
    "CREATE VIEW big AS SELECT id FROM orders WHERE total > 0",
    "CREATE FUNCTION shout AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper'",
]
QUERIES = [
    "SELECT id, CAST(total AS varchar(20)), tags, day, region FROM moved.orders ORDER BY id",
    "SELECT * FROM moved.notes ORDER BY id",
    "SELECT * FROM moved.native ORDER BY id",
]
JOB = """
import json, sys
from pyspark.sql import SparkSession
settings, statements, queries = json.load(sys.stdin)
spark = SparkSession.builder.master("local[1]").config(map=settings).enableHiveSupport().getOrCreate()
for statement in statements:
    spark.sql(statement)
print(json.dumps([spark.sql(query).collect() for query in queries]))
"""


@pytest.fixture(scope="module")
def filled(tmp_path_factory, postgres):
    """The metastore, stopped again, and the rows that Spark read through it."""
    folder = tmp_path_factory.mktemp("hive")
    with HiveMetastore(folder, postgres) as metastore:
        settings = {
            "spark.hadoop.hive.metastore.uris": metastore.uri,
            "spark.sql.warehouse.dir": f"file://{metastore.warehouse}",
            "spark.sql.shuffle.partitions": "1",
            "spark.ui.enabled": "false",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -Dfile.encoding=UTF-8",
        }
        done = subprocess.run(
            [sys.executable, "-c", JOB],
            input=json.dumps([settings, STATEMENTS, QUERIES]),
            capture_output=True,
            text=True,
            cwd=folder,
            timeout=900,
            env=environment({"SPARK_LOCAL_IP": "127.0.0.1"}),
        )
    assert done.returncode == 0, done.stderr[-4000:]
    return metastore, json.loads(done.stdout.splitlines()[-1])


def import_moved(limno, postgres, metastore):
    return limno.json("import", "hive", postgres.url(metastore.database), "--database", "moved")


def test_all_that_spark_made_is_imported(filled, postgres, limno):
    report = import_moved(limno, postgres, filled[0])
    assert [report[kind]["created"] for kind in ("databases", "tables", "partitions", "functions")] == [1, 4, 4, 1]
    assert limno.tables("moved")["big"]["ViewOriginalText"] == "SELECT id FROM orders WHERE total > 0"
    assert import_moved(limno, postgres, filled[0])["partitions"]["unchanged"] == 4


def test_trino_reads_what_spark_wrote(filled, postgres, shared_limno, trino):
    metastore, rows = filled
    import_moved(shared_limno, postgres, metastore)
    assert [len(result) for result in rows] == [3, 2, 4]
    assert [trino.query(query) for query in QUERIES] == rows

    orders = metastore.warehouse / "moved.db" / "orders"
    (orders / "day=2024-05-03" / "region=us").mkdir(parents=True)
    written = next((orders / "day=2024-05-02" / "region=eu").glob("part-*"))
    (orders / "day=2024-05-03" / "region=us" / written.name).write_bytes(written.read_bytes())
    [table] = shared_limno.json("crawl", "--table", "moved.orders")["tables"]
    assert (table["partitions_added"], table["partitions_deleted"]) == (1, 0)
    assert trino.query(QUERIES[0] + ", day") == [*rows[0], [3, "-1.25", None, "2024-05-03", "us"]]
