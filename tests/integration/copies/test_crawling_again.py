"""Copies follow their sources, and people's edits."""

import contextlib
import shutil
import sqlite3

import pytest
from cases.catalogs import edit
from cases.copies import DAYS, DAYS_ROWS, PLAIN, quoted
from cases.edits import edit_partition, get_distinct, get_partition, set_distinct
from rigs.copies import NO_GRACE, is_copied, reported, types
from rigs.places import snapshot


def converted(report):
    return reported(report)["copy"]["converted_files"]


def test_an_unchanged_crawl_opens_and_writes_nothing(site):
    site.crawl(DAYS)
    before = site.table(), site.folders(), snapshot(site.warehouse)
    report = site.crawl()
    assert (report["objects"]["opened"], converted(report), reported(report)["action"]) == (0, 0, "unchanged")
    assert (site.table(), site.folders(), snapshot(site.warehouse)) == before


@pytest.mark.parametrize("replaced", [{}, {"t/d=2/a.csv": quoted((3, 300))}], ids=["new", "within a grace period"])
def test_an_unchanged_crawl_takes_no_write_lock(local, replaced):
    local.crawl(DAYS)
    local.crawl(replaced)
    with contextlib.closing(sqlite3.connect(local.limno.catalog, isolation_level=None)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert reported(local.limno.crawl(local.lake.url, timeout=20))["action"] == "unchanged"


def test_only_new_and_changed_files_are_converted(site):
    site.crawl(DAYS)
    untouched = site.folders()["2",]
    assert converted(site.crawl({"t/d=1/c.csv": quoted((4, 40)), "t/d=3/a.csv": quoted((5, 50))})) == 2
    assert converted(site.crawl({"t/d=1/a.csv": quoted((1, 100))})) == 1
    assert site.select("id amount") == [(1, 100), (2, 20), (3, 30), (4, 40), (5, 50)]
    assert site.folders()["2",] == untouched


def test_a_new_column_converts_no_old_file(site):
    site.crawl(DAYS)
    assert converted(site.crawl({"t/d=2/b.csv": 'id,amount,tax\n"4","40","1.5"\n'})) == 1
    assert site.select("id amount tax") == [(1, 10, None), (2, 20, None), (3, 30, None), (4, 40, 1.5)]
    assert list(types(site.table()))[-1] == "limno_file"


def test_the_rows_of_a_deleted_file_go(site):
    site.crawl(DAYS)
    site.lake.delete("t/d=1/b.csv")
    assert converted(site.crawl()) == 0
    assert site.select("id amount") == [(1, 10), (3, 30)]
    site.lake.delete("t/d=2")
    site.crawl()
    assert (site.select("id amount"), list(site.folders())) == ([(1, 10)], [("1",)])


def test_a_type_widens_in_every_file_and_narrows_again(site):
    site.crawl(DAYS)
    site.crawl({"t/d=3/a.csv": quoted((4, "unpaid"))})
    assert site.select("id amount") == [(1, "10"), (2, "20"), (3, "30"), (4, "unpaid")]
    site.lake.delete("t/d=3")
    site.crawl()
    assert site.select("id amount") == DAYS_ROWS


@pytest.mark.parametrize("files", [DAYS, {"t/a.csv": quoted((1, 10))}], ids=["partitioned", "flat"])
def test_a_folder_that_a_query_may_be_reading_stays_as_it_is(site, files):
    site.crawl(files)
    before = {location: site.data_files(location) for location in site.folders().values()}
    site.crawl({path.replace("a.csv", "z.csv"): quoted((8, 8)) for path in files})
    site.crawl({next(iter(files)): quoted((1, 1.5))})
    site.crawl()
    assert not set(site.folders().values()) & set(before)
    assert {location: site.data_files(location) for location in before} == before


def test_replaced_folders_go_after_the_grace_period(hasty_site):
    hasty_site.crawl(DAYS)
    hasty_site.crawl({"t/d=1/a.csv": quoted((1, 1.5))})
    hasty_site.crawl()
    assert (len(hasty_site.parts()), hasty_site.unused_parts()) == (3, [])
    assert hasty_site.select("id amount") == [(1, 1.5), (2, 20.0), (3, 30.0)]


def test_a_table_whose_source_was_mended_keeps_its_copy(local):
    local.crawl({"t/a.csv": quoted((7, 1.5))})
    local.crawl({"t/a.csv": PLAIN})
    assert local.select("id amount limno_file") == [(1, 2.5, "a.csv"), (2, 4.0, "a.csv")]


def test_a_table_that_is_deleted_with_its_source_frees_its_copy(local):
    local.limno.env |= NO_GRACE
    local.crawl(DAYS | {"plain/a.csv": "city,tills\nOslo,3\n"})
    local.lake.delete("t")
    for _ in range(2):
        local.crawl({}, "--delete-behavior", "delete")
    assert (list(local.limno.tables()), local.parts()) == (["plain"], [])


def test_a_deprecated_table_returns_no_rows_of_its_deleted_source(local):
    local.crawl(DAYS | {"plain/a.csv": "city,tills\nOslo,3\n"})
    local.lake.delete("t")
    local.crawl()
    assert [local.data_files(location) for location in local.folders().values() if local.data_files(location)] == []


def test_a_crawl_of_one_table_reads_its_source(local):
    local.crawl(DAYS)
    local.lake.write({"t/d=3/a.csv": quoted((4, 40))})
    local.limno.crawl("--table", "db.t")
    assert local.select("id amount") == [*DAYS_ROWS, (4, 40)]


def test_a_crawl_of_the_tables_own_folder_finds_the_same_copy(local):
    local.crawl(DAYS)
    assert converted(local.limno.crawl(local.lake.url + "t")) == 0
    assert (list(local.limno.tables()), local.select("id amount")) == (["t"], DAYS_ROWS)


def test_new_folders_only_adds_to_a_copy(local):
    local.crawl(DAYS)
    local.crawl({"t/d=3/a.csv": quoted((4, 40))}, "--new-folders-only")
    assert local.select("id amount") == [*DAYS_ROWS, (4, 40)]


def test_a_warehouse_that_was_deleted_is_filled_again(local):
    local.crawl(DAYS)
    shutil.rmtree(local.warehouse.path)
    local.crawl()
    assert local.select("id amount") == DAYS_ROWS


def test_a_copy_moves_to_a_new_warehouse(local, tmp_path):
    local.crawl(DAYS)
    local.crawl(warehouse=tmp_path / "new")
    assert all(location.startswith(f"file://{tmp_path}/new/") for location in local.folders().values())
    assert local.select("id amount") == DAYS_ROWS


@pytest.mark.parametrize(
    ("change", "column", "values"),
    [
        ({"Name": "total"}, "total", [10, 20, 30, 40]),
        ({"Type": "string"}, "amount", ["10", "20", "30", "40"]),
        ({"Type": "double"}, "amount", [10.0, 20.0, 30.0, 40.0]),
    ],
    ids=["rename", "string", "double"],
)
def test_the_next_copy_honours_an_edited_column(local, change, column, values):
    local.crawl(DAYS)
    with local.limno.serve() as server:
        edit(server, lambda table: table["StorageDescriptor"]["Columns"][1].update(change))
    local.crawl()
    assert [value for _, value in local.select(f"id {column}")] == values[:3]
    local.crawl({"t/d=3/a.csv": quoted((4, 40))})
    assert [value for _, value in local.select(f"id {column}")] == values
    assert types(local.table()) == {"id": "bigint", column: change.get("Type", "bigint"), "limno_file": "string"}


def test_edits_and_statistics_follow_a_table_to_its_copy_and_back(local):
    local.crawl({"t/d=1/a.csv": PLAIN, "t/d=2/a.csv": PLAIN})
    with local.limno.serve() as server:
        edit(server, lambda table: table["StorageDescriptor"]["Columns"][0].update(Comment="the key"))
        edit_partition(server.glue, lambda partition: partition["Parameters"].update(checked="yes"), ["2"])
        set_distinct(server.glue, 7, ["2"])
        for copy in ("always", "never"):
            local.crawl(copy=copy)
            assert is_copied(local.table()) == (copy == "always")
            assert local.table()["StorageDescriptor"]["Columns"][0]["Comment"] == "the key"
            assert get_partition(server.glue, ["2"])["Parameters"]["checked"] == "yes"
            assert get_distinct(server.glue, ["2"]) == 7
