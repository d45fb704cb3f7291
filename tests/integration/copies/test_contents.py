"""What a copy holds, and where it lies."""

import json
import re

import pytest
from cases.copies import DAYS, DAYS_ROWS, quoted
from cases.crawling import codes
from cases.repairs import lines, parquet
from rigs.copies import Site, found, is_copied, reported, s3_site, types
from rigs.glue import refused
from rigs.limno import Limno
from rigs.places import Folder, Prefix, snapshot


def test_a_copy_has_the_tables_name_and_keys_and_names_its_source(site):
    site.lake.write(DAYS)
    source = snapshot(site.lake)
    copy = reported(site.crawl())["copy"]
    table = site.table()
    assert table["Parameters"]["limno.source"] == site.lake.url + "t/"
    assert list(types(table).items()) == [("id", "bigint"), ("amount", "bigint"), ("limno_file", "string")]
    assert "Parquet" in table["StorageDescriptor"]["SerdeInfo"]["SerializationLibrary"]
    assert "skip.header.line.count" not in json.dumps([table, site.limno.partitions("db.t")])
    assert site.select("id d limno_file") == [(1, "1", "d=1/a.csv"), (2, "1", "d=1/b.csv"), (3, "2", "d=2/a.csv")]

    assert len(site.parts()) == copy["files"] == copy["converted_files"] == 3
    for path in site.parts():
        assert re.fullmatch(r"db/t-[0-9a-f]{8}/d=[12]/limno-[0-9a-f]+/part-[0-9a-f]+\.parquet", path)
        assert (site.warehouse.url + path).startswith(copy["location"])
    assert snapshot(site.lake) == source


def test_only_the_parquet_partitions_that_need_it_are_copied(site):
    files = {f"t/d={n}/a.parquet": parquet({"id": [n], "v": ["x"]}) for n in (1, 2, 3)}
    report = site.crawl(files | {"t/d=3/b.parquet": parquet({"id": [4], "v": [2.5]})})
    assert site.select("id v limno_file") == [
        (1, "x", None),
        (2, "x", None),
        (3, "x", None),
        (4, "2.5", "d=3/b.parquet"),
    ]
    folders = site.folders()
    assert [folders["1",], folders["2",]] == [site.lake.url + "t/d=1/", site.lake.url + "t/d=2/"]
    assert files["t/d=3/a.parquet"] in site.data_files(folders["3",]).values()
    assert reported(report)["copy"]["converted_files"] == 1


def test_a_row_that_cannot_be_parsed_is_kept_and_is_an_error(hasty_site):
    site, cut_off = hasty_site, '{"id":2,"v":'
    report = site.crawl({"t/a.json": lines({"id": 1, "v": "a"}) + cut_off + "\n" + lines({"id": 3, "v": "c"})})
    assert site.select("id v") == [(1, "a"), (3, "c")]
    assert [(it["file"][-6:], it["line"], it["record"]) for it in site.rejects()] == [("a.json", 2, cut_off)]
    assert (codes(report, ["error"]), reported(report)["ready"]) == ({"rejected_rows"}, False)
    assert found(site.crawl(), "rejected_rows") == found(report, "rejected_rows")
    assert found(site.crawl({"t/b.json": lines({"id": 4, "v": "d"})}), "rejected_rows")
    site.crawl()
    assert len(site.rejects()) == 1

    assert not codes(site.crawl({"t/a.json": json.dumps([{"id": 1, "v": "a"}])}), ["error"])
    site.crawl()
    assert site.rejects() == []


@pytest.mark.parametrize("damage", ["footer", "pages"])
def test_a_damaged_file_is_an_error_and_the_others_are_read(local, damage):
    whole = parquet({"id": [9], "amount": ["90"]})
    torn = whole[:-9] if damage == "footer" else whole[:4] + b"\xff" * 36 + whole[40:]
    files = {"t/a.csv": quoted((1, 10)), "t/b.csv": quoted((2, "none")), "t/c.parquet": torn}
    if damage == "pages":
        # A file whose footer is sound is decoded only if its types differ from the table's.
        files["t/d.csv"] = quoted(("x", 30))
    for report in (local.crawl(files), local.crawl()):
        assert "c.parquet" in json.dumps([it for it in report["findings"] if it["severity"] == "error"])
        assert not reported(report)["ready"]
        assert len(local.rows()) == len(files) - 1


def test_tables_of_one_name_in_two_databases_have_a_copy_each(local):
    local.crawl(DAYS)
    local.limno.crawl(local.lake.url, database="other")
    assert sorted(path.split("/")[0] for path in local.parts()) == ["db"] * 3 + ["other"] * 3


@pytest.mark.parametrize("told_by", ["option", "environment", "relative path"])
def test_the_warehouse_is_where_it_is_told_to_be(local, told_by):
    local.warehouse = Folder(local.limno.folder / "clean")
    if told_by == "environment":
        local.limno.env["LIMNO_WAREHOUSE"] = local.warehouse.path
    else:
        local.warehouse_options = ["--warehouse", local.warehouse.url if told_by == "option" else "clean"]
    local.crawl(DAYS)
    assert (len(local.parts()), local.unused_parts(), local.select("id amount")) == (3, [], DAYS_ROWS)


def test_no_bucket_is_written_to_unasked(tmp_path, minio):
    site = s3_site(tmp_path, minio)
    options, site.warehouse_options = site.warehouse_options, ()
    report = site.crawl(DAYS | {"plain/a.csv": "city,tills\nOslo,3\n"})
    assert (report["summary"]["copied"], report["summary"]["need_warehouse"]) == (0, 1)
    assert (len(site.lake.paths()), list(site.limno.folder.glob("*.warehouse"))) == (4, [])
    assert "--warehouse" in site.limno.run("crawl", site.lake.url, "--database", "db").stdout.splitlines()[-1]
    assert site.crawl({}, *options)["summary"]["need_warehouse"] == 0
    assert site.select("id amount") == DAYS_ROWS


def test_a_crawl_that_is_not_told_the_warehouse_again_keeps_the_table_right(tmp_path, minio):
    site = s3_site(tmp_path, minio)
    site.crawl(DAYS)
    site.warehouse_options = ()
    site.crawl({"t/d=3/a.csv": quoted((4, 40))})
    assert site.select("id amount") == [*DAYS_ROWS, (4, 40)]


def test_a_catalog_that_is_no_file_has_no_warehouse_of_its_own(tmp_path, postgres, local):
    limno = Limno(tmp_path / "client", postgres.url(postgres.new_database()), copies=True)
    site = Site(limno, local.lake, Folder(tmp_path / "clean"))
    assert site.crawl(DAYS)["summary"]["need_warehouse"] == 1
    assert not is_copied(site.table())
    site.crawl(warehouse=site.warehouse.url)
    assert site.select("id amount") == DAYS_ROWS


def test_a_local_lake_can_be_copied_to_a_bucket(tmp_path, minio, local):
    site = s3_site(tmp_path / "s3", minio, lake=local.lake)
    site.crawl({"t/a.parquet": parquet({"id": [1], "amount": [10]}), "t/b.csv": quoted((2, 20))})
    site.lake = site.warehouse
    assert site.select("id amount") == [(1, 10), (2, 20)]


def test_a_stored_crawler_may_name_its_own_warehouse_within_the_servers_bounds(tmp_path, minio):
    def create(warehouse):
        configuration = json.dumps({"Version": 1.0, "Limno": {"Warehouse": warehouse}})
        targets = {"S3Targets": [{"Path": site.lake.url}]}
        server.glue.create_crawler(Name="c", Role="r", DatabaseName="db", Targets=targets, Configuration=configuration)

    site = s3_site(tmp_path, minio)
    site.lake.write(DAYS)
    with site.limno.serve("--allow-bucket", site.lake.bucket, "--allow-bucket", site.warehouse.bucket) as server:
        for outside in (Prefix(minio, f"s3://{minio.new_bucket()}"), Folder(tmp_path / "elsewhere")):
            with refused("InvalidInput"):
                create(outside.url)
        create(site.warehouse.url)
        assert server.run_crawler("c")["Status"] == "SUCCEEDED"
    assert (len(site.parts()), site.select("id amount")) == (3, DAYS_ROWS)
