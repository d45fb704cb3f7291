import datetime as dt
import gzip
import io
import json
import re
import resource
import signal
import subprocess
from decimal import Decimal

import pyarrow as pa
import pyarrow.orc as orc
import pyarrow.parquet as pq
import pytest
from cases.repairs import CASES, ONE, THREE, TWO, columnar, lines, parquet
from rigs.limno import PROGRAM, ROOT, write_files
from rigs.process import environment

TRAIL = {"eventVersion": "1.08", "eventTime": "2024-05-01T09:00:00Z", "eventSource": "s3.amazonaws.com"}


def rows_by_folder(output):
    """{folder: the rows of its Parquet or ORC files}"""
    rows = {}
    for file in sorted(output.rglob("part-*")):
        table = pq.ParquetFile(file).read() if file.suffix == ".parquet" else orc.read_table(file)
        rows.setdefault(str(file.parent.relative_to(output)), []).extend(table.to_pylist())
    return rows


def rejects(output):
    files = sorted(output.glob("_repair/_rejects-*"))
    return [json.loads(line) for file in files for line in file.read_text().splitlines()]


def snapshot(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture
def output(tmp_path):
    return tmp_path / "clean"


@pytest.fixture
def repair(limno, lake, output):
    def run(files, *options):
        report = limno.json("repair", write_files(lake, files), "--output", output, *options)
        assert report["rows"]["in"] == report["rows"]["out"] + report["rows"]["rejected"]
        return report

    return run


def assert_crawls_cleanly(limno, location, tables):
    for rules in ("auto", "glue"):
        assert limno.crawl(location, "--rules", rules, database=rules)["findings"] == []
        assert len(limno.tables(rules)) == tables, rules


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_the_copy_has_every_row_and_crawls_cleanly(limno, lake, output, repair, files, expected):
    before = snapshot(write_files(lake, files))
    report = repair({})
    assert report["findings"] == []
    assert rows_by_folder(output) == expected
    assert report["rows"]["out"] == sum(map(len, expected.values()))
    assert snapshot(lake) == before
    assert_crawls_cleanly(limno, output, len({folder.split("/")[0] for folder in expected}))


def test_cloudtrail_gives_a_row_an_event(limno, output, repair):
    events = [TRAIL | {"userIdentity": {"type": "Root", "brandNew": 1}}, TRAIL | {"requestParameters": {"k": [1]}}]
    packed = gzip.compress(json.dumps({"Records": events}).encode())
    repair({"AWSLogs/000000000000/CloudTrail/eu-west-1/2024/05/01/a.json.gz": packed})
    [[first, second]] = rows_by_folder(output).values()
    assert json.loads(first["useridentity"]) == events[0]["userIdentity"]
    assert second["requestparameters"] == '{"k":[1]}'
    assert_crawls_cleanly(limno, output, 1)


def test_classifiers_and_exclusions_apply(limno, output, repair):
    (limno.folder / "path.json").write_text(json.dumps({"JsonClassifier": {"JsonPath": "$.page.items[*]"}}))
    files = {"t/a.json": json.dumps({"n": [2], "page": {"items": [ONE, TWO]}}), "t/notes.txt": "x"}
    report = repair(files, "--classifier-file", "path.json", "--exclude", "**.txt")
    assert rows_by_folder(output) == {"t": [ONE, TWO]}
    assert report["passed_over"] == 1


TYPED = {
    "b": [True, None],
    "i8": pa.array([-128, None], pa.int8()),
    "f": pa.array([0.1, None], pa.float32()),
    "dec": pa.array([Decimal("-0.00000005"), None], pa.decimal128(20, 8)),
    "raw": [b"\xff\x00", None],
    "day": [dt.date(1969, 12, 31), None],
    "at": [dt.datetime(1970, 1, 1, 0, 0, 0, 5), None],
    "list": [[{"a": 1}, None], None],
    "map": pa.array([[(1, [2.5])], None], pa.map_(pa.int32(), pa.list_(pa.float64()))),
}


@pytest.mark.parametrize(("write", "format"), [(pq.write_table, "orc"), (orc.write_table, "parquet")])
def test_every_type_survives(limno, output, repair, write, format):
    repair({"t/a": columnar(write, TYPED), "t/b": columnar(write, pa.table(TYPED)[:0])}, "--format", format)
    assert rows_by_folder(output) == {"t": pa.table(TYPED).to_pylist()}
    assert_crawls_cleanly(limno, output, 1)


@pytest.mark.parametrize(("format", "kept"), [("parquet", 3), ("orc", 2)])
def test_orc_takes_no_fraction_before_1970(output, repair, format, kept):
    times = [
        dt.datetime(1969, 12, 31, 23, 59, 58),
        dt.datetime(1970, 1, 1, 0, 0, 0, 5),
        dt.datetime(1969, 1, 1, 0, 0, 0, 5),
    ]
    repair({"t/a": parquet({"at": [[time] for time in times]})}, "--format", format)
    assert rows_by_folder(output) == {"t": [{"at": [time]} for time in times[:kept]]}
    assert ["before 1970" in reject["reason"] for reject in rejects(output)] == [True] * (3 - kept)


def test_no_digit_of_a_timestamp_is_lost(output, repair):
    fine = pa.array([-1, 1_700_000_000_123_456_789], pa.timestamp("ns"))
    far = pa.array([dt.datetime(9999, 12, 31, 1, 2, 3, 4)])
    int96 = {"use_deprecated_int96_timestamps": True}
    repair({"t/a": parquet({"at": fine}), "t/b": parquet({"at": fine}, **int96), "t/c": parquet({"at": far}, **int96)})
    copied = [pq.read_table(file)["at"].combine_chunks() for file in sorted(output.rglob("part-*"))]
    assert copied == [fine, fine, far]


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("csv", 'id,v,n\n1,"a,""b""",2.0\n2,,0.5\n'),
        ("json", '{"id":1,"v":"a,\\"b\\"","n":2.0}\n{"id":2,"v":null,"n":0.5}\n'),
    ],
)
def test_text_formats(limno, output, repair, format, text):
    repair({"t/a.json": json.dumps([{"id": 1, "v": 'a,"b"', "n": 2}, {"n": 0.5, "id": 2}])}, "--format", format)
    assert (output / f"t/part-00000.{format}").read_text() == text
    assert_crawls_cleanly(limno, output, 1)


@pytest.mark.parametrize(
    ("type", "kept", "rejected"),
    [
        ("bigint", {"1e3": 1000, "2.0": 2, '"007"': 7, "true": 1}, ["1.5", "9223372036854775808", '"x"', "[1]"]),
        ("tinyint", {"-128": -128}, ["128"]),
        ("double", {"0.1": 0.1, '" 2 "': 2.0}, ["9007199254740993", "1e999", "0.12345678901234567890"]),
        ("float", {"0.5": 0.5}, ["16777217"]),
        ("decimal(4,2)", {"-1.5": Decimal("-1.50"), "5e-2": Decimal("0.05")}, ["1.005", "100"]),
        ("boolean", {"1": True, '"FALSE"': False}, ["2"]),
        ("date", {'"2024-01-02 00:00:00"': dt.date(2024, 1, 2)}, ['"2024-01-02 00:00:01"', '"01/02/2024"', "20240102"]),
        ("array<int>", {"1": [1], '["2",null]': [2, None]}, ['["x"]']),
        ("map<int,int>", {'{"1":1,"2":1}': [(1, 1), (2, 1)]}, ['{"1":1,"1":2}', '{"1":1,"2":2,"01":3}']),
        ("struct<a:int>", {'{"A":1}': {"a": 1}, '{"a":1,"a":2}': {"a": 2}}, ['{"a":1,"b":2}']),
    ],
)
def test_a_value_is_cast_only_if_it_stays_the_same(output, repair, type, kept, rejected):
    repair({"t/a.json": "".join(f'{{"x":{value}}}\n' for value in [*kept, *rejected])}, "--type", f"X={type}")
    assert rows_by_folder(output) == {"t": [{"x": value} for value in kept.values()]}
    assert [reject["record"] for reject in rejects(output)] == [f'{{"x":{value}}}' for value in rejected]


def test_a_column_is_cast_to_its_common_type_only_on_request(output, repair):
    repair({"t/a.json": lines({"x": 5}, {"x": "6"}, {"x": True}, {"x": "Final"})}, "--type", "x=bigint")
    assert rows_by_folder(output) == {"t": [{"x": 5}, {"x": 6}, {"x": 1}]}
    assert [json.loads(reject["record"]) for reject in rejects(output)] == [{"x": "Final"}]


def test_rejects_say_where_they_came_from(limno, lake, output, repair):
    report = repair(
        {
            "t/a.csv": 'id,v\n1,"a\nb"\n2,b\n3,c,extra\n4,d\n5,e\n\nTotal,\n',
            "t/b.json": lines(ONE) + '{"id":2,"v":\n' + lines(THREE, ONE) + '{"id":',
            "t/c.parquet": parquet({"id": ["1", "D77"], "v": ["a", "b"]}),
        },
        "--type",
        "id=int",
    )
    assert report["rows"] == {"in": 13, "out": 9, "rejected": 4}
    assert [(r["file"], r.get("line"), r.get("row"), r["record"]) for r in rejects(output)] == [
        (f"file://{lake}/t/a.csv", 9, None, "Total,"),
        (f"file://{lake}/t/b.json", 2, None, '{"id":2,"v":'),
        (f"file://{lake}/t/b.json", 5, None, '{"id":'),
        (f"file://{lake}/t/c.parquet", None, 2, '{"id":"D77","v":"b"}'),
    ]
    assert_crawls_cleanly(limno, output, 1)


@pytest.mark.parametrize("kind", ["csv", "utf-16", "json", "parquet"])
def test_a_large_file_keeps_its_order_and_line_numbers(output, repair, kind):
    count, text = 30_000, "😀" * 40 + "\n."
    ids = [*map(str, range(count)), "x"]
    table = "id,v\r\n" + "".join(f'{n},"{text}"\r\n' for n in ids)
    file, place = {
        "csv": lambda: (table, 2 * count + 2),
        "utf-16": lambda: (table.encode("utf-16"), 2 * count + 2),
        "json": lambda: (json.dumps([{"id": n, "v": text} for n in ids], indent=1, ensure_ascii=False), 4 * count + 2),
        "parquet": lambda: (parquet({"id": ids, "v": [text] * len(ids)}, use_dictionary=False), count + 1),
    }[kind]()
    repair({"t/a": file}, "--type", "id=int")
    assert rows_by_folder(output) == {"t": [{"id": n, "v": text} for n in range(count)]}
    assert [reject.get("line") or reject["row"] for reject in rejects(output)] == [place]


def test_files_that_cannot_be_read_are_reported(limno, lake, output, repair):
    torn = bytearray(parquet({"id": [2], "v": ["b"]}))
    torn[4:40] = b"\xff" * 36
    files = {"t/a.csv": "id,v\n1,a\n", "t/b.parquet": bytes(torn), "t/c.png": b"\x89PNG\r\n\x1a\n\0\0\0\0"}
    report = repair(files | {"x/d.png": files["t/c.png"]})
    assert {finding["code"] for finding in report["findings"]} == {"not_copied"}
    assert set(re.findall(r"\w+\.(?:parquet|png)", str(report["findings"]))) == {"b.parquet", "c.png", "d.png"}
    assert rows_by_folder(output) == {"t": [ONE]}
    limno.run("repair", lake, "--output", "other", "--dry-run", "--strict", status=3)
    assert "no file can be copied" in limno.run("repair", lake / "x", "--output", "other", status=1).stderr


def test_a_dry_run_writes_nothing_and_reports_the_same(output, repair):
    dry = repair({"t/a.csv": "id,v\n1,a\nx,b\n2,c\n"}, "--type", "id=int", "--dry-run")
    assert not output.exists()
    real = repair({}, "--type", "id=int")
    assert dry | {"dry_run": False, "rejects": real["rejects"]} == real
    assert json.loads((output / "_repair/_report.json").read_text()) == real


def test_what_would_change_files_is_refused(limno, lake, output, repair):
    def refusal(location, *options, status=1):
        return limno.run("repair", lake, "--output", location, *options, status=status).stderr

    repair({"t/a.csv": "id,v\n1,a\n"})
    (limno.folder / "link").symlink_to(lake)
    before = snapshot(lake) | snapshot(output)
    for inside in (lake, lake / "clean", "link/clean"):
        assert "inside the source" in refusal(inside)
    assert "not empty" in refusal(output)
    assert "no file has a column named nope" in refusal("new", "--type", "nope=int")
    assert "partition key named d" in refusal("new", "--loose-partition", "d=1")
    assert "COLUMN=TYPE" in refusal("new", "--type", "id", status=2)
    assert snapshot(lake) | snapshot(output) == before
    assert not (limno.folder / "new").exists()


@pytest.mark.parametrize("format", ["parquet", "orc", "json"])
def test_a_run_that_could_not_finish_is_recognised(limno, lake, output, format):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    write_files(lake, {"t/a.csv": "id,v\n" + "".join(f"{n},v{n**3}\n" for n in range(5000))})
    command = ("repair", lake, "--output", output, "--format", format)
    assert "part-00000" in limno.run(*command, status=1, preexec_fn=limit_file_size).stderr
    assert [file.name for file in snapshot(output)] == ["_started.json"]
    assert "interrupted" in limno.run(*command, status=1).stderr


def test_lines_that_may_be_rows_are_rejected_rather_than_skipped(output, repair):
    repair({"t/a.csv": "id,n,v\n1,2,a\n# checked\n2,3,b\n#3,c\n3,3,c\n\nshop,city,zone\nx,y,z\n"})
    assert [row["id"] for row in rows_by_folder(output)["t"]] == [1, 2, 3]
    assert [reject["record"] for reject in rejects(output)] == ["#3,c", "shop,city,zone", "x,y,z"]


def test_s3(limno, minio):
    bucket = minio.new_bucket({"raw/t/d=1/a.csv": "id,v\n1,a\n", "raw/t/b.parquet": parquet({"v": ["b"], "id": [2]})})
    limno.env |= minio.env
    command = ("repair", f"s3://{bucket}/raw/t", "--output", f"s3://{bucket}/clean/t", "--loose-partition", "d=2")
    assert limno.json(*command)["rows"]["out"] == 2
    copied = minio.s3.get_object(Bucket=bucket, Key="clean/t/d=2/part-00000.parquet")["Body"].read()
    assert pq.read_table(io.BytesIO(copied)).to_pylist() == [TWO]
    assert_crawls_cleanly(limno, f"s3://{bucket}/clean/t", 1)
    assert "not empty" in limno.run(*command, status=1).stderr


def test_the_example_in_the_docs(tmp_path):
    example = re.search(r"```console\n(.*?)```", (ROOT / "docs/repair.md").read_text(), re.DOTALL)[1].splitlines()
    script = [f'limno() {{ "{PROGRAM}" "$@"; }}', *(line[2:] for line in example if line.startswith("$ "))]
    shown = "\n".join(line for line in example if not line.startswith("$ "))
    printed = subprocess.check_output(["bash", "-ec", "\n".join(script)], cwd=tmp_path, env=environment({}), text=True)
    assert re.fullmatch(".*".join(map(re.escape, shown.split("..."))), printed.strip(), re.DOTALL), printed
