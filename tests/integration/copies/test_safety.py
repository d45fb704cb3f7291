"""A copy exposes nothing, is taken for no data, and Limno deletes only what it wrote."""

import json
import resource
import signal
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from cases.copies import DAYS, DAYS_ROWS, quoted
from cases.repairs import parquet
from rigs.copies import NO_GRACE, found, is_copied, local_site, reported
from rigs.places import snapshot
from rigs.process import wait_until


def others_can_read(file, top):
    folders = [folder for folder in file.parents if folder.is_relative_to(top)]
    return file.stat().st_mode & stat.S_IROTH and all(folder.stat().st_mode & stat.S_IXOTH for folder in folders)


def readable_copies(site):
    return [path for path in site.warehouse.paths() if others_can_read(site.warehouse.path / path, site.warehouse.path)]


@pytest.mark.parametrize(("private", "mode"), [("t/a.json", 0o600), ("t", 0o700), (".", 0o700)])
def test_a_copy_is_no_more_readable_than_its_source(local, private, mode):
    local.lake.write({"t/a.json": '{"pay":1}\n{"pay":\n{"pay":2}\n'})
    (local.lake.path / private).chmod(mode)
    local.crawl()
    assert local.parts() and local.rejects()
    assert [path for path in readable_copies(local) if path.startswith("db/")] == []


def test_a_copy_follows_a_source_that_is_made_private(local):
    local.crawl({"t/a.csv": quoted((1, 10))})
    (local.lake.path / "t/a.csv").chmod(0o600)
    local.crawl()
    assert set(local.parts()) & set(readable_copies(local)) == set()


def test_no_crawl_takes_a_warehouse_for_data(site, tmp_path):
    site.warehouse_options = ()
    for _ in range(3):
        site.crawl(DAYS, warehouse=site.lake.url + "clean/")
        assert (list(site.limno.tables()), site.select("id amount")) == (["t"], DAYS_ROWS)

    stranger = local_site(tmp_path / "stranger", site.limno.env | {"LIMNO_CATALOG": "other.db"}, site.lake)
    assert [table["name"] for table in stranger.crawl(copy="never")["tables"]] == ["t"]


def test_a_crawl_of_the_folder_that_holds_the_catalog(local):
    local.lake = local.lake.at(str(local.limno.folder))
    local.crawl(DAYS)
    assert reported(local.crawl())["action"] == "unchanged"
    assert (list(local.limno.tables()), local.select("id amount")) == (["t"], DAYS_ROWS)


def test_a_file_that_someone_else_put_there_is_kept_and_reported(hasty_site):
    site = hasty_site
    site.crawl(DAYS)
    foreign = {site.parts()[0].rpartition("/")[0] + "/mine.parquet": parquet({"id": [9], "amount": [90]})}
    site.warehouse.write(foreign)
    findings = found(site.crawl({"t/d=1/a.csv": quoted((1, 100))}), "foreign_file") + found(
        site.crawl(), "foreign_file"
    )
    assert {finding["severity"] for finding in findings} == {"warning"}
    assert "mine.parquet" in json.dumps(findings)
    for _ in range(2):
        site.crawl(copy="never")
    assert {path: site.warehouse.read(path) for path in site.parts()} == foreign


def test_freeing_a_copy_leaves_the_parquet_files_that_it_used(hasty_site):
    files = {f"t/d={n}/a.parquet": parquet({"id": [n], "v": ["x"]}) for n in (1, 2)}
    hasty_site.crawl(files | {"t/d=2/b.parquet": parquet({"id": [3], "v": [2.5]})})
    source = snapshot(hasty_site.lake)
    assert hasty_site.parts()
    for _ in range(2):
        hasty_site.crawl(copy="never")
    assert (hasty_site.parts(), snapshot(hasty_site.lake)) == ([], source)


@pytest.mark.parametrize("dropped", ["table", "tables", "database"])
def test_a_server_frees_the_copy_of_a_dropped_table(local, dropped):
    local.crawl(DAYS)
    assert local.parts()
    with local.limno.serve(env=NO_GRACE) as server:
        if dropped == "table":
            server.glue.delete_table(DatabaseName="db", Name="t")
        elif dropped == "tables":
            server.glue.batch_delete_table(DatabaseName="db", TablesToDelete=["t"])
        else:
            server.glue.delete_database(Name="db")
        wait_until(lambda: not list(local.warehouse.path.glob("db/*")), 30, "the copy to go")
    assert local.lake.paths() == sorted(DAYS)


def test_a_table_that_points_at_anothers_copy_frees_nothing(local):
    local.crawl(DAYS)
    table = {name: local.table()[name] for name in ("StorageDescriptor", "Parameters", "PartitionKeys")}
    with local.limno.serve(env=NO_GRACE) as server:
        server.glue.create_table(DatabaseName="db", TableInput=table | {"Name": "twin"})
        server.glue.delete_table(DatabaseName="db", Name="twin")
        local.limno.env |= NO_GRACE
        assert reported(local.crawl())["copy"]["converted_files"] == 0
    assert local.select("id amount") == DAYS_ROWS


def test_two_catalogs_can_share_a_warehouse(tmp_path):
    first = local_site(tmp_path / "first", NO_GRACE)
    second = local_site(tmp_path / "second", NO_GRACE, first.lake)
    first.crawl(DAYS)
    for copy in ("needed", "never", "never"):
        second.crawl(warehouse=first.warehouse.url, copy=copy)
        assert first.select("id amount") == DAYS_ROWS


def test_crawls_at_the_same_time_leave_one_whole_copy(local):
    local.crawl(DAYS)
    added = [(n, n) for n in range(4, 24)]
    local.lake.write({f"t/d={n % 4}/{n}.csv": quoted((n, amount)) for n, amount in added})
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: local.crawl(), range(3)))
    assert local.select("id amount") == DAYS_ROWS + added
    local.limno.env |= NO_GRACE
    for _ in range(2):
        local.crawl()
    assert (local.unused_parts(), local.select("id amount")) == ([], DAYS_ROWS + added)


def test_short_of_disk_a_table_stays_on_its_source_and_the_finding_says_why(local):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))

    local.lake.write({"t/a.csv": quoted(*((n, n**3) for n in range(200_000)))})
    report = local.limno.crawl(local.lake.url, preexec_fn=limit_file_size)
    assert [finding["table"] for finding in found(report, "copy_skipped")] == ["t"]
    assert not is_copied(local.table())
    assert [path for path in local.warehouse.paths() if "part-" in path] == []
    assert reported(local.crawl())["copy"]["converted_files"] == 1
