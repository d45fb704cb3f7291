"""Crawls that meet a writer halfway, a person's versions, and tables that someone declared."""

import shutil

import pytest
from cases.catalogs import ROWS, TEXT_STORAGE, columns, create_by_hand, edit, values
from cases.edits import about, actions, edit_partition, get_distinct, get_partition, set_distinct, tables_with
from cases.files import csv, jsonl, parquet, parquet_of
from rigs.glue import columns as column_list
from rigs.limno import Limno, write_files

LAKE = {"t/d=1/a.csv": ROWS, "t/d=2/a.csv": ROWS, "u/a.json": '{"a":1}'}
REWRITTEN = {"t/d=2/b.csv": "id,name\n2,Bo\n3,Cy\n"}
BEHAVIORS = pytest.mark.parametrize("behavior", ["deprecate", "delete"])


def annotate(glue):
    """Gives the partition d=2 an edit of each kind, and statistics."""

    def change(partition):
        partition["Parameters"]["checked"] = "yes"
        partition["StorageDescriptor"]["SerdeInfo"]["Parameters"]["serialization.null.format"] = "-"
        partition["StorageDescriptor"]["Columns"][0]["Comment"] = "the key"

    edit_partition(glue, change, ["2"])
    set_distinct(glue, 7, ["2"])


def assert_annotated_and_current(glue):
    partition = get_partition(glue, ["2"])
    storage = partition["StorageDescriptor"]
    assert partition.get("Parameters") == {"checked": "yes"}
    assert storage["SerdeInfo"]["Parameters"]["serialization.null.format"] == "-"
    assert storage["Columns"][0]["Comment"] == "the key"
    assert get_distinct(glue, ["2"]) == 7
    assert storage["Parameters"]["recordCount"] == "2"


@BEHAVIORS
@pytest.mark.parametrize("left", ["_temporary/", "_temporary/0/part-0.csv", "part-0.csv"])
def test_a_partition_that_is_being_written_is_kept_as_it_is(limno, lake, server, left, behavior):
    limno.crawl(write_files(lake, LAKE))
    annotate(server.glue)
    before = limno.partitions("t")
    (lake / "t/d=2/a.csv").unlink()
    if left.endswith("/"):
        (lake / "t/d=2" / left).mkdir()
    else:
        write_files(lake / "t/d=2", {left: ROWS if "/" in left else ""})
    limno.crawl(lake, "--delete-behavior", behavior)
    assert limno.partitions("t") == before
    assert get_distinct(server.glue, ["2"]) == 7

    shutil.rmtree(lake / "t/d=2")
    limno.crawl(write_files(lake, REWRITTEN), "--delete-behavior", behavior)
    assert_annotated_and_current(server.glue)


@pytest.mark.parametrize("left", [{"t/d=2/_temporary/0/part-0.csv": ROWS}, {"t/d=2/part-0.csv": ""}])
def test_a_partition_that_is_being_written_on_s3_is_kept(tmp_path, minio, left):
    limno, bucket = Limno(tmp_path, env=minio.env), minio.new_bucket(LAKE)
    limno.crawl(f"s3://{bucket}/")
    before = limno.partitions("t")
    minio.s3.delete_object(Bucket=bucket, Key="t/d=2/a.csv")
    minio.put(bucket, left)
    limno.crawl(f"s3://{bucket}/")
    assert limno.partitions("t") == before


def test_a_table_whose_only_partition_is_being_written_is_not_deleted(limno, lake):
    limno.crawl(write_files(lake, {"t/d=2/a.csv": ROWS, "u/a.json": '{"a":1}'}))
    before = limno.partitions("t")
    (lake / "t/d=2/a.csv").unlink()
    limno.crawl(write_files(lake, {"t/d=2/_temporary/0/a.csv": ROWS}), "--delete-behavior", "delete")
    assert (list(limno.tables()), limno.partitions("t")) == (["t", "u"], before)


@BEHAVIORS
@pytest.mark.parametrize("folder", ["empty", "gone"])
@pytest.mark.parametrize("catalog", ["local", "remote"])
def test_a_partitions_edits_come_back_with_its_data(limno, lake, server, tmp_path, catalog, folder, behavior):
    crawler = limno if catalog == "local" else Limno(tmp_path / "client", server.url)
    crawler.crawl(write_files(lake, LAKE))
    annotate(server.glue)
    (lake / "t/d=2/a.csv").unlink()
    if folder == "gone":
        (lake / "t/d=2").rmdir()
    # The second crawl has no partition to look at, and must not forget it.
    for files in ({}, {"t/d=1/b.csv": ROWS}):
        crawler.crawl(write_files(lake, files), "--delete-behavior", behavior)
        assert values(limno) == ["1"]

    crawler.crawl(write_files(lake, REWRITTEN), "--delete-behavior", behavior)
    assert_annotated_and_current(server.glue)
    assert actions(crawler.crawl(lake))["t"] == "unchanged"


def test_the_edits_of_an_absent_partition_are_in_a_dump(limno, lake, server, tmp_path):
    limno.crawl(write_files(lake, LAKE))
    annotate(server.glue)
    shutil.rmtree(lake / "t/d=2")
    limno.crawl(lake)
    limno.run("export", tmp_path / "dump.jsonl")
    restored = Limno(tmp_path / "restored")
    restored.run("import", "dump", tmp_path / "dump.jsonl")
    assert values(restored) == ["1"]
    restored.crawl(write_files(lake, REWRITTEN))
    with restored.serve() as second:
        assert_annotated_and_current(second.glue)


def test_an_edit_that_was_taken_back_does_not_return(limno, lake, server):
    def vanish_and_return():
        shutil.rmtree(lake / "t/d=2")
        limno.crawl(lake)
        limno.crawl(write_files(lake, REWRITTEN))

    limno.crawl(write_files(lake, LAKE))
    annotate(server.glue)
    vanish_and_return()
    assert_annotated_and_current(server.glue)
    edit_partition(server.glue, lambda partition: partition["Parameters"].clear(), ["2"])
    server.glue.delete_column_statistics_for_partition(**about("t"), PartitionValues=["2"], ColumnName="id")
    vanish_and_return()
    assert not get_partition(server.glue, ["2"]).get("Parameters")
    assert get_distinct(server.glue, ["2"]) is None


@pytest.mark.parametrize(
    ("usual", "rare", "kept"),
    [
        (("t/a.json", '{"id":1,"n":2}'), ("t/b.json", '{"id":1,"n":2,"secret":"x"}'), "id:bigint n:bigint"),
        (("t/a.json", '{"s":{"a":1}}'), ("t/b.json", '{"s":{"a":1,"secret":"x"}}'), "s:struct<a:bigint>"),
        (
            ("t/d=1/a.parquet", parquet_of([{"id": 1, "n": 2}]).text),
            ("t/d=2/a.parquet", parquet_of([{"id": 1, "n": 2, "secret": "x"}]).text),
            "id:bigint n:bigint",
        ),
    ],
    ids=["column", "field", "partition"],
)
def test_a_dropped_column_stays_dropped_when_its_files_vanish_and_return(limno, lake, server, usual, rare, kept):
    limno.crawl(write_files(lake, dict([usual, rare])))
    assert "secret" in columns(limno.tables()["t"])
    edit(server, lambda table: table["StorageDescriptor"].update(Columns=column_list(kept)))
    (lake / rare[0]).unlink()
    limno.crawl(lake)
    limno.crawl(write_files(lake, dict([rare])))
    assert columns(limno.tables()["t"]) == kept


@pytest.mark.parametrize("catalog", ["local", "remote"])
@pytest.mark.parametrize("made_by", ["crawl", "person"])
def test_new_counts_replace_a_crawls_version_but_not_a_persons(limno, lake, server, tmp_path, catalog, made_by):
    def versions():
        return server.glue.get_table_versions(**about("t"))["TableVersions"]

    crawler = limno if catalog == "local" else Limno(tmp_path / "client", server.url)
    if made_by == "person":
        create_by_hand(server, "t", f"{lake}/t")
    crawler.crawl(write_files(lake, {"t/a.csv": ROWS}))
    edit(server, lambda table: table.update(Description="Checked"))
    before = versions()
    for count in ("2", "3"):
        crawler.crawl(write_files(lake, {f"t/{count}.csv": ROWS}))
        current, *earlier = versions()
        assert earlier == before
        assert (current["Table"]["Description"], current["Table"]["Parameters"]["objectCount"]) == ("Checked", count)


@pytest.mark.parametrize("option", [["--new-folders-only"], ["--delete-behavior", "log"]], ids=" ".join)
@pytest.mark.parametrize(("gone", "table"), [("t/d=2", "t"), ("t", "t"), ("u", "u")])
def test_what_is_kept_without_its_data_is_a_finding(limno, lake, option, gone, table):
    assert tables_with("missing_data", limno.crawl(write_files(lake, LAKE), *option)) == set()
    shutil.rmtree(lake / gone)
    for _ in range(2):
        report = limno.crawl(lake, *option)
        assert (list(limno.tables()), values(limno)) == (["t", "u"], ["1", "2"])
        assert tables_with("missing_data", report) == {table}
    assert tables_with("missing_data", limno.crawl(write_files(lake, LAKE), *option)) == set()


def test_what_goes_with_its_data_is_no_finding(limno, lake):
    limno.crawl(write_files(lake, LAKE))
    shutil.rmtree(lake / "t/d=2")
    shutil.rmtree(lake / "u")
    assert tables_with("missing_data", limno.crawl(lake, "--delete-behavior", "delete")) == set()


PARQUET = "org.apache.hadoop.hive.ql.io.parquet."
STORAGE = {
    csv: TEXT_STORAGE,
    jsonl: TEXT_STORAGE | {"SerdeInfo": {"SerializationLibrary": "org.openx.data.jsonserde.JsonSerDe"}},
    parquet: {
        "InputFormat": PARQUET + "MapredParquetInputFormat",
        "OutputFormat": PARQUET + "MapredParquetOutputFormat",
        "SerdeInfo": {"SerializationLibrary": PARQUET + "serde.ParquetHiveSerDe"},
    },
}


@pytest.mark.parametrize("target", ["location", "table"])
@pytest.mark.parametrize(
    ("declared", "us"),
    [
        ("id:bigint amount:double vat:double", "id:int amount:float state"),
        ("id:bigint amount:double vat:double", "id:int state zip county clerk till"),
        ("id:bigint", "id:int amount:float state"),
    ],
)
@pytest.mark.parametrize("kind", STORAGE)
def test_a_declared_table_gets_folders_whose_columns_differ(limno, lake, server, kind, declared, us, target):
    files = {"eu": kind("id:int amount:float vat:float"), "us": kind(us)}
    write_files(lake, {f"sales/{region}/a.{data.format}": data.content(region) for region, data in files.items()})
    storage = STORAGE[kind] | {"Location": f"file://{lake}/sales/", "Columns": column_list(declared)}
    table = {"Name": "sales", "StorageDescriptor": storage, "PartitionKeys": column_list("region")}
    table["Parameters"] = {"skip.header.line.count": "1"} if kind is csv else {}
    server.glue.create_database(DatabaseInput={"Name": "db"})
    server.glue.create_table(DatabaseName="db", TableInput=table)

    arguments = [lake] if target == "location" else ["--table", "db.sales"]
    limno.crawl(*arguments)
    assert (list(limno.tables()), values(limno, "sales")) == (["sales"], ["eu", "us"])
    assert actions(limno.crawl(*arguments)) == {"sales": "unchanged"}
