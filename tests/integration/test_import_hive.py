import subprocess
from pathlib import Path

import pytest
from rigs.hive_fixture import MetastoreFixture, assert_imported

KINDS = ["databases", "tables", "partitions", "functions", "statistics"]
ORDERS = {"DatabaseName": "sales", "TableName": "orders"}


@pytest.fixture
def hive(postgres):
    return MetastoreFixture(postgres)


def counts(report, outcome):
    return [report[kind][outcome] for kind in KINDS]


def left_out(report, words):
    return next(entry["names"] for entry in report["left_out"] if words in entry["reason"])


def test_the_documented_example(limno, hive):
    dry = limno.run("import", "hive", hive.url, "--dry-run").stdout
    assert not Path(limno.catalog).exists()
    assert limno.run("import", "hive", hive.url, "--replace-location", "s3a://=s3://").stdout == dry
    assert dry in (Path(__file__).parents[2] / "docs" / "hive-migration.md").read_text()
    assert limno.tables("sales")["orders"]["StorageDescriptor"]["Location"] == "s3://lake/sales/orders"
    locations = [partition["StorageDescriptor"]["Location"] for partition in limno.partitions("sales.orders")]
    assert locations == ["s3://lake/sales/orders/1", "hdfs://old/2"]


@pytest.mark.parametrize(("version", "is_remote"), [("2.3.0", False), ("3.1.0", True), ("4.1.0", False)])
def test_everything_arrives_once(limno, server, postgres, version, is_remote):
    arguments = ["import", "hive", MetastoreFixture(postgres, version).url]
    arguments += ["--catalog", server.url] if is_remote else []
    report = limno.json(*arguments)
    assert (report["schema_version"], counts(report, "created")) == (version, [1, 2, 2, 1, 2])
    assert_imported(server.glue)
    assert counts(limno.json(*arguments, "--overwrite"), "unchanged") == [1, 2, 2, 1, 2]
    assert limno.tables("sales")["orders"]["VersionId"] == "0"


def test_catalogs_and_databases_are_chosen(limno, postgres):
    url = MetastoreFixture(postgres, "4.0.0").url
    report = limno.json("import", "hive", url, "--dry-run")
    assert (left_out(report, "other Hive catalogs"), left_out(report, "remote")) == (["spark.sales"], ["linked"])
    report = limno.json("import", "hive", url, "--hive-catalog", "spark", "--database", "Sales")
    assert counts(report, "created") == [1, 0, 0, 0, 0]
    assert "has no database sails" in limno.run("import", "hive", url, "--database", "sails", status=1).stderr


def test_nothing_is_overwritten_unasked(limno, server, hive):
    limno.run("import", "hive", hive.url)
    hive.sql("""UPDATE DBS SET DESC = 'new'; UPDATE TABLE_PARAMS SET PARAM_VALUE = 'new' WHERE TBL_ID = 1;
        UPDATE SDS SET LOCATION = 'hdfs://new' WHERE SD_ID = 4; UPDATE FUNCS SET CLASS_NAME = 'new';
        UPDATE PART_COL_STATS SET NUM_DISTINCTS = 9""")
    assert counts(limno.json("import", "hive", hive.url), "kept") == [1, 1, 1, 1, 1]
    assert counts(limno.json("import", "hive", hive.url, "--overwrite", "--dry-run"), "updated") == [1, 1, 1, 1, 1]
    assert_imported(server.glue)
    assert counts(limno.json("import", "hive", hive.url, "--overwrite"), "updated") == [1, 1, 1, 1, 1]
    assert counts(limno.json("import", "hive", hive.url), "unchanged") == [1, 2, 2, 1, 2]


def test_a_second_run_adds_what_is_missing_over_many_pages(limno, server, hive):
    limno.run("import", "hive", hive.url)
    server.glue.delete_column_statistics_for_table(**ORDERS, ColumnName="amount")
    hive.add_partitions(2500)
    assert counts(limno.json("import", "hive", hive.url), "created") == [0, 0, 2500, 0, 1]
    assert len(limno.partitions("sales.orders")) == 2502


def test_a_namesake_gets_no_partitions(limno, server, hive):
    server.glue.create_database(DatabaseInput={"Name": "sales"})
    keys = [{"Name": "day", "Type": "date"}, {"Name": "region", "Type": "string"}]
    table = {"Name": "orders", "PartitionKeys": keys, "StorageDescriptor": {"Location": "s3://elsewhere"}}
    server.glue.create_table(DatabaseName="sales", TableInput=table)
    assert left_out(limno.json("import", "hive", hive.url), "another location") == ["sales.orders"]
    assert limno.partitions("sales.orders") == []


def test_what_the_catalog_refuses_is_named_and_the_rest_arrives(limno, hive):
    hive.sql("""UPDATE SDS SET INPUT_FORMAT = repeat('x', 200) WHERE SD_ID IN (2, 3);
        INSERT INTO PARTITIONS VALUES (3, 1, NULL, 0)""")
    report = limno.json("import", "hive", hive.url, "--dry-run", status=1)
    assert report | {"dry_run": False} == limno.json("import", "hive", hive.url, status=1)
    assert (counts(report, "refused"), counts(report, "created")) == ([0, 1, 2, 0, 0], [1, 1, 1, 1, 1])
    assert left_out(report, "tables that the catalog refuses")[0].startswith("sales.recent: ")


def test_comments_are_shortened_on_request(limno, hive):
    hive.sql("UPDATE PARTITION_KEYS SET PKEY_COMMENT = 'a' || chr(10) || 'b'")
    assert left_out(limno.json("import", "hive", hive.url, "--short-comments"), "shortened") == ["sales.orders"]
    orders = limno.tables("sales")["orders"]
    assert orders["StorageDescriptor"]["Columns"][1]["Comment"] == "x" * 255
    assert orders["PartitionKeys"][0]["Comment"] == "a b"


def test_statistics_of_every_type(limno, server, hive):
    types = ["boolean", "date", "float", "varchar(9)", "binary", "timestamp"]
    rows = (f"(1, 'c{i}', '{it}', 1, 2, 3, 4, 5, 6.5, 7, -1, 1, 0.5, 'Infinity')" for i, it in enumerate(types))
    hive.sql(f"INSERT INTO TAB_COL_STATS VALUES {', '.join(rows)}")
    limno.run("import", "hive", hive.url)
    reply = server.glue.get_column_statistics_for_table(**ORDERS, ColumnNames=[f"c{i}" for i in range(len(types))])
    data = {name: value for it in reply["ColumnStatisticsList"] for name, value in it["StatisticsData"].items()}
    counted, sized = {"NumberOfNulls": 2, "NumberOfDistinctValues": 3}, {"MaximumLength": 7, "AverageLength": 6.5}
    assert data["BooleanColumnStatisticsData"] == {"NumberOfNulls": 2, "NumberOfTrues": 4, "NumberOfFalses": 5}
    assert data["DateColumnStatisticsData"]["MaximumValue"].timestamp() == 86400
    assert data["DoubleColumnStatisticsData"] == counted | {"MinimumValue": 0.5}
    assert data["StringColumnStatisticsData"] == counted | sized
    assert data["BinaryColumnStatisticsData"] == sized | {"NumberOfNulls": 2}
    assert data["LongColumnStatisticsData"] == counted | {"MinimumValue": -1, "MaximumValue": 1}


def test_text_in_large_objects_and_a_schema_of_its_own(limno, server, hive):
    for table, column in [
        ("COLUMNS_V2", "TYPE_NAME"),
        ("PARTITION_PARAMS", "PARAM_VALUE"),
        ("TBLS", "VIEW_ORIGINAL_TEXT"),
    ]:
        hive.sql(f"UPDATE {table} SET {column} = lo_from_bytea(0, convert_to({column}, 'utf8'))")
    hive.sql("ALTER SCHEMA public RENAME TO hive")
    assert "no Hive metastore here" in limno.run("import", "hive", hive.url, status=1).stderr
    limno.run("import", "hive", f"jdbc:{hive.url}?currentSchema=hive")
    assert_imported(server.glue)


def test_a_locked_table_times_out(limno, hive):
    with subprocess.Popen(["psql", "-XAtq", hive.url], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdin.write(b'BEGIN; LOCK "SDS"; SELECT 1;\n')
        holder.stdin.flush()
        holder.stdout.readline()
        message = limno.run("import", "hive", f"{hive.url}?socketTimeout=1", status=1).stderr
    assert "sent nothing for 1 second" in message
    assert counts(limno.json("import", "hive", hive.url), "created") == [0, 2, 2, 0, 2]


def test_other_sources_are_refused(limno, hive):
    hive.sql("UPDATE VERSION SET SCHEMA_VERSION = '5.0.0'")
    assert "version 5.0.0" in limno.run("import", "hive", hive.url, status=1).stderr
    assert "thrift URLs are not supported" in limno.run("import", "hive", "thrift://127.0.0.1:1", status=1).stderr
    assert not Path(limno.catalog).exists()
