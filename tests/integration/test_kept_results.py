"""What a crawl found is kept, and every way to ask for it gives the crawl's own answer."""

import contextlib
import shutil
import sqlite3

import pytest
from botocore.exceptions import ClientError
from cases.catalogs import ROWS, edit
from cases.edits import about
from rigs.glue import raw_call
from rigs.limno import write_files

LOOSE = [f"t/loose{number}.csv" for number in range(8)]
READ = {"t/d=1/a.csv": ROWS, "t/d=1/b.csv": "id,name\n2,Bo\n3,Cy\n", "t/d=2/a.csv": ROWS}
# Enough partitions that the loose files are the odd ones.
READ |= {f"t/d={day}/{name}.csv": ROWS for day in range(3, 9) for name in "ab"}
OTHERS = {"t/d=1/_SUCCESS": "", "prices/a.json": '{"price":1.5}\n', "clean/a.json": '{"word":"x"}\n'}


@pytest.fixture
def report(limno, lake, server):
    """Of a crawl that finds eight loose files in t, and an edit that the data contradicts in prices."""
    limno.crawl(write_files(lake, READ | dict.fromkeys(LOOSE, ROWS) | OTHERS))
    edit(server, lambda table: table["StorageDescriptor"]["Columns"][0].update(Type="int"), "prices")
    report = limno.crawl(lake)
    assert summary(report["findings"]) == [("prices", "edit_conflict"), ("t", "loose_files")]
    return report


def summary(findings):
    return sorted((finding["table"], finding["code"]) for finding in findings)


def as_reported(findings):
    """In a fixed order, and without what a crawl's report leaves out."""
    return [
        {name: value for name, value in finding.items() if name != "database"}
        | {"files": {name: finding["files"][name] for name in ("count", "examples")}}
        for finding in sorted(findings, key=lambda it: (it["table"] or "", it["code"]))
    ]


def of_table(report, table):
    return as_reported(finding for finding in report["findings"] if finding["table"] == table)


def ask(server, operation, **request):
    status, reply = raw_call(server.url, operation, request, "Limno")
    assert status == 200, reply
    return reply


@pytest.mark.parametrize("table", ["t", "prices", "clean"])
def test_an_explanation_has_the_findings_that_the_crawl_reported(limno, lake, server, report, table):
    expected = of_table(report, table)
    assert as_reported(limno.json("explain", table)["findings"]) == expected
    assert as_reported(ask(server, "Explain", **about(table))["Explanation"]["findings"]) == expected
    assert as_reported(ask(server, "GetLakeFolder", Path=f"file://{lake}/{table}/")["Findings"]) == expected


def test_the_map_of_a_lake_has_all_findings_and_marks_all_their_files(lake, server, report):
    assert as_reported(ask(server, "GetLakeFolder", Path=f"file://{lake}/")["Findings"]) == as_reported(
        report["findings"]
    )
    entries = ask(server, "GetLakeFolder", Path=f"file://{lake}/t/")["Folder"]["entries"]
    assert [f"t/{entry['name']}" for entry in entries if entry["odd"]] == LOOSE


def test_each_file_of_a_finding_is_explained_by_it(limno, lake, server, report):
    for path in LOOSE:
        assert as_reported(limno.json("explain", lake / path)["findings"]) == of_table(report, "t"), path
    explanation = ask(server, "Explain", Path=f"file://{lake}/{LOOSE[-1]}")["Explanation"]
    assert as_reported(explanation["findings"]) == of_table(report, "t")
    assert "loose_files" in limno.run("explain", lake / LOOSE[-1]).stdout
    assert limno.json("explain", lake / "t/d=2/a.csv")["findings"] == []


@pytest.mark.parametrize(
    "files",
    [
        {"shop/orders/a.csv": ROWS, "shop/people/a.csv": "who,age\nAsh,4\n"},
        {"sales/eu/a.csv": ROWS, "sales/us/a.csv": ROWS, "stock/d=1/a.json": '{"item":"cup"}'},
        {"pay/m=1/a.csv": "id,net,tax\n1,2,3\n", "pay/m=2/a.csv": "id,tax,net\n1,2,3\n"},
    ],
    ids=["split", "joined", "second table"],
)
def test_the_reasons_stay_those_of_the_crawl_that_made_the_table(limno, lake, server, files):
    def reasons():
        return {name: limno.json("explain", name)["reasons"] for name in limno.tables()}

    limno.crawl(write_files(lake, files))
    first = reasons()
    assert all(first.values()) and "keeps its root" not in str(first)
    limno.crawl(lake)
    assert reasons() == first
    limno.crawl(write_files(lake, {path.replace("/a.", "/b."): text for path, text in files.items()}))
    assert reasons() == first
    assert {name: ask(server, "Explain", **about(name))["Explanation"]["reasons"] for name in first} == first
    assert "keeps its root" not in str(limno.json("explain", lake)["reasons"])


def test_findings_are_listed_with_all_their_files_and_without_the_lake(limno, lake, report):
    shutil.rmtree(lake)
    found = limno.json("findings")
    assert as_reported(found) == as_reported(report["findings"])
    assert {finding["database"] for finding in found} == {"db"}
    (loose,) = limno.json("findings", "db.t")
    assert loose in found
    assert sorted(loose["files"]["all"]) == [f"file://{lake}/{path}" for path in LOOSE]
    assert summary(limno.json("findings", "prices")) == [("prices", "edit_conflict")]
    assert limno.json("findings", "clean") == []

    everything, one = limno.run("findings").stdout, limno.run("findings", "t").stdout
    assert "loose_files" in everything and "edit_conflict" in everything
    assert "loose_files" in one and "edit_conflict" not in one


def test_findings_of_no_table_and_of_other_databases_are_listed(limno, lake):
    write_files(lake, {"a/t/a.csv": ROWS, "a/papers/x.bin": b"\0\1\2\3" * 9, "b/t/a.csv": "id,n\n1,2\n\n3,4\n"})
    reported = {name: limno.crawl(lake / name, database=name)["findings"] for name in "ab"}
    assert [[finding["table"] for finding in findings] for findings in reported.values()] == [[None], ["t"]]
    found = limno.json("findings")
    for name, findings in reported.items():
        assert as_reported(it for it in found if it["database"] == name) == as_reported(findings)


def test_only_a_real_crawl_of_its_files_ends_a_finding(limno, lake, report):
    for path in LOOSE:
        (lake / path).unlink()
    limno.crawl(lake, "--dry-run")
    limno.crawl(lake / "clean")
    assert summary(limno.json("findings")) == summary(report["findings"])
    limno.crawl(lake)
    assert summary(limno.json("findings")) == [("prices", "edit_conflict")]


@pytest.mark.usefixtures("report")
def test_a_tables_files_are_listed_without_the_lake(limno, lake):
    shutil.rmtree(lake)
    listed = limno.json("files", "db.t")
    assert sorted(file["url"] for file in listed) == sorted(f"file://{lake}/{path}" for path in [*READ, *LOOSE])
    files = {file.pop("url").removeprefix(f"file://{lake}/"): file for file in listed}
    for path, text in READ.items():
        counts = {"bytes": len(text), "records": text.count("\n") - 1}
        assert files[path] == counts | {"partition": [path.split("/")[1][2:]], "in_table": True, "findings": []}
    for path in LOOSE:
        counts = {"bytes": len(ROWS), "records": 1}
        assert files[path] == counts | {"partition": [], "in_table": False, "findings": ["loose_files"]}

    text = limno.run("files", "t").stdout
    assert all(path.removeprefix("t/") in text for path in files) and "loose_files" in text


def test_a_file_that_is_read_shows_its_findings_too(limno, lake):
    limno.crawl(write_files(lake, {"t/a.csv": "id,n\n1,2\n3,4\n", "t/b.csv": "id,n\n1,2\n\n3,4\n"}))
    files = sorted(limno.json("files", "t"), key=lambda file: file["url"])
    found = [(file["partition"], file["in_table"], file["findings"]) for file in files]
    assert found == [([], True, []), ([], True, ["blank_lines"])]


@pytest.mark.parametrize("command", ["findings", "files"])
def test_a_table_that_does_not_exist_is_named(limno, lake, command):
    limno.crawl(write_files(lake, {"t/a.csv": ROWS}))
    assert "db.absent" in limno.run(command, "db.absent", status=1).stderr


def spoil(limno, table, rows, value="x'ff00ff'"):
    with contextlib.closing(sqlite3.connect(limno.catalog)) as database, database:
        assert database.execute(f"UPDATE {table} SET value = {value} WHERE {rows}").rowcount > 0


def said(done, tmp_path):
    """A path holds the test's name, which must not pass for the program's words."""
    return done.stderr.replace(str(tmp_path), "")


@pytest.mark.parametrize("value", ["x'ff00ff'", "substr(value, 1, length(value) / 2)"], ids=["garbage", "cut"])
@pytest.mark.parametrize("rows", ["true", "instr(key, CAST('orders' AS BLOB))"], ids=["all", "one table's"])
def test_damaged_memory_stops_a_crawl(limno, lake, tmp_path, rows, value):
    limno.crawl(write_files(lake, {"orders/d=1/a.csv": ROWS, "people/a.json": '{"a":1}'}))
    before = limno.tables(), limno.partitions("orders")
    spoil(limno, "limno_crawl_memory", rows, value)
    write_files(lake, {"orders/d=2/a.csv": "id,name,age\n1,Ash,4\n"})
    assert "damaged" in said(limno.run("crawl", lake, "--database", "db", status=1), tmp_path)
    assert (limno.tables(), limno.partitions("orders")) == before


@pytest.mark.parametrize("value", ["x'ff00ff'", "CAST('[]' AS BLOB)"], ids=["garbage", "another shape"])
def test_a_damaged_crawler_is_not_taken_for_absent(limno, lake, server, tmp_path, value):
    crawler = {"Name": "nightly", "Role": "role", "DatabaseName": "db", "Targets": {"S3Targets": [{"Path": str(lake)}]}}
    server.glue.create_crawler(**crawler)
    spoil(limno, "limno_definitions", "key = CAST('nightly' AS BLOB)", value)
    for call in (server.glue.get_crawler, server.glue.start_crawler):
        with pytest.raises(ClientError, match="damaged") as caught:
            call(Name="nightly")
        assert caught.value.response["Error"]["Code"] != "EntityNotFoundException"
    with pytest.raises(ClientError):
        server.glue.create_crawler(**crawler)
    assert "damaged" in said(limno.run("export", "dump.jsonl", status=1), tmp_path)
