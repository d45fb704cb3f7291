import bz2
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
from rigs.limno import PROGRAM, ROOT, write_files
from rigs.process import environment

DEFAULT = "__HIVE_DEFAULT_PARTITION__"


def columnar(write, columns, **options):
    sink = io.BytesIO()
    write(pa.table(columns), sink, **options)
    return sink.getvalue()


def parquet(columns, **options):
    return columnar(pq.write_table, columns, **options)


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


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


ONE, TWO, THREE = ({"id": n, "v": v} for n, v in enumerate("abc", 1))
TRAIL = {"eventVersion": "1.08", "eventTime": "2024-05-01T09:00:00Z", "eventSource": "s3.amazonaws.com"}

# name: (files, {folder of the copy: rows})
CASES = {
    "loose files": (
        {"t/dt=1/f.csv": "id,v\n1,a\n", "t/f4.csv": "id,v\n2,b\n", "t/f5.csv": "id,v\n3,c\n"},
        {"t/dt=1": [ONE], f"t/dt={DEFAULT}": [TWO, THREE]},
    ),
    "loose files keep the keys that they have": (
        {"t/2024/05/a.csv": "id,v\n1,a\n", "t/2024/b.csv": "id,v\n2,b\n"},
        {"t/year=2024/month=05": [ONE], f"t/year=2024/month={DEFAULT}": [TWO]},
    ),
    "unreached and duplicate folders": (
        {"t/d=a%2Fb/a.csv": "id,v\n1,a\n", "t/d=a%2fb/a.csv": "id,v\n2,b\n", "t/d=a%2fb/7/a.csv": "id,v\n3,c\n"},
        {"t/d=a%2Fb": [ONE, TWO, THREE]},
    ),
    "a file without its header": (
        {"t/d=1/a.csv": "id,v\n1,a\n", "t/d=1/b.csv": "2,b\n", "t/d=2/b.csv": "3,c\n"},
        {"t/d=1": [ONE, TWO], "t/d=2": [THREE]},
    ),
    "formats, delimiters and codecs in one folder": (
        {
            "t/a.csv.gz": gzip.compress(b"id;v\n1;a\n"),
            "t/b.csv": bz2.compress(b"id\tv\r\n2\tb\r\n"),
            "t/c.parquet": parquet({"v": ["c"], "ID": pa.array([3], pa.int16())}),
            "t/d.orc": columnar(orc.write_table, {"id": [1], "v": ["a"]}),
            "t/e.json": lines(TWO),
        },
        {"t": [ONE, TWO, THREE, ONE, TWO]},
    ),
    "a boolean among numbers": (
        {**{f"t/d={d}/a.json": lines({"x": d}) for d in (2, 3)}, "t/d=4/a.json": lines({"x": True})},
        {"t/d=2": [{"x": 2}], "t/d=3": [{"x": 3}], "t/d=4": [{"x": 1}]},
    ),
    "mixed types in one file": (
        {"t/a.json": lines({"a": {"x": 5}}, {"a": {"x": 6}}, {"a": {"x": 7}}, {"a": {"x": "8"}}, {"a": {"x": False}})},
        {"t": [{"a": {"x": x}} for x in (5, 6, 7, 8, 0)]},
    ),
    "a tie is text": (
        {"t/d=1/a.json": lines({"x": 1}), "t/d=2/a.json": lines({"x": {"y": [1.50, None]}})},
        {"t/d=1": [{"x": "1"}], "t/d=2": [{"x": '{"y":[1.5,null]}'}]},
    ),
    "columns that drift": (
        {"t/year=2017/a.json": lines({"A": 1}), "t/year=2018/a.json": lines({"C": 3})},
        {"t/year=2017": [{"a": 1, "c": None}], "t/year=2018": [{"a": None, "c": 3}]},
    ),
    "reordered columns": (
        {"pay/m=1/a.csv": "id,net,tax\n1,9,2\n", "pay/m=2/a.csv": "id,tax,net\n2,3,8\n"},
        {"pay/m=1": [{"id": 1, "net": 9, "tax": 2}], "pay/m=2": [{"id": 2, "net": 8, "tax": 3}]},
    ),
    "unrelated files": (
        {"exports/customers.csv": "id,v\n1,a\n", "exports/orders.csv": "no,total,shop\n7,1.5,x\n"},
        {"customers": [ONE], "orders": [{"no": 7, "total": 1.5, "shop": "x"}]},
    ),
    "a stray file among many": (
        {**{f"t/{n}.csv": "id,v\n1,a\n" for n in "abcd"}, "t/notes.json": lines({"note": "x"}), "t/README": "Hello"},
        {"t": [ONE] * 4, "notes/notes": [{"note": "x"}]},
    ),
    "stray files among partitions": (
        {"t/d=1/a.csv": "id,v\n1,a\n", "t/d=2/a.csv": "id,v\n2,b\n", "t/d=2/x.json": lines({"note": 1})}
        | {"t/shops.csv": "k,label,z\n1,a,3\n"},
        {"t/d=1": [ONE], "t/d=2": [TWO], "x/d=2": [{"note": 1}], "shops": [{"k": 1, "label": "a", "z": 3}]},
    ),
    "tables of one name": (
        {"prod/t/a.csv": "id,v\n1,a\n", "dev/t/a.csv": "no,w\n1,2\n"},
        {"prod_t": [ONE], "dev_t": [{"no": 1, "w": 2}]},
    ),
    "types that Hive lacks": (
        {"t/a": parquet({"u": pa.array([2**32 - 1], pa.uint32()), "h": pa.array([1.5]).cast(pa.float16())})},
        {"t": [{"u": 2**32 - 1, "h": b"\x00\x3e"}]},
    ),
    "a title": (
        {"t/a.csv": "Export of 2024-05-01\nid;v\n1;a\n\n2;b\nid;v\n3;c\n"},
        {"t": [ONE, TWO, THREE]},
    ),
    "quotes and line breaks": (
        {"t/a.csv": 'id,v\n1,"first\nsecond"\n2,"say ""no"", twice"\n3,\n4,""\n'},
        {"t": [{"id": n, "v": v} for n, v in enumerate(["first\nsecond", 'say "no", twice', None, ""], 1)]},
    ),
    "encodings": (
        {
            "t/a.csv": "id,v\n1,café\n".encode("cp1252"),
            "t/b.csv": "id,v\n1,café\n".encode("utf-16"),
            "t/c.json": '{"id":1,"v":"café"}'.encode("utf-16"),
            "t/d.json": '{"id":1,"v":"café"}'.encode("cp1252"),
        },
        {"t": [{"id": 1, "v": "café"}] * 4},
    ),
    "a late text among numbers": (
        {"t/a.csv": "ref,n\n" + "1001,1\n" * 20_000 + "D77,1\n" + "1001,1\n" * 20_000},
        {"t": [{"ref": "1001", "n": 1}] * 20_000 + [{"ref": "D77", "n": 1}] + [{"ref": "1001", "n": 1}] * 20_000},
    ),
    "digits that no number keeps": (
        {"t/a.csv": "zip,card,n,p\n00420,40000000000000000011,1,0.12345678901234567890\n"},
        {"t": [{"zip": "00420", "card": "40000000000000000011", "n": 1, "p": Decimal("0.12345678901234567890")}]},
    ),
    "numbers and dates as people write them": (
        {"t/a.csv": "id;p;d;e\n1;1.234,5;13/02/2024;01/02/2024\n2;1.000;01/03/2024;01/03/2024\n3;NA;;\n"},
        {
            "t": [
                {"id": 1, "p": 1234.5, "d": dt.date(2024, 2, 13), "e": "01/02/2024"},
                {"id": 2, "p": 1000.0, "d": dt.date(2024, 3, 1), "e": "01/03/2024"},
                {"id": 3, "p": None, "d": None, "e": None},
            ]
        },
    ),
    "times": (
        {
            "t/a.csv": 'id,at\n1,2024-01-02T03:04:05.5+02:00\n1,"Mar 1, 1960 12:30 AM"\n1,9999-12-31\n',
            "t/b.json": lines({"id": 1, "at": "2024-02-29"}),
        },
        {
            "t": [
                {"id": 1, "at": dt.datetime(*time)}
                for time in [(2024, 1, 2, 1, 4, 5, 500_000), (1960, 3, 1, 0, 30), (9999, 12, 31), (2024, 2, 29)]
            ]
        },
    ),
    "layouts of JSON": (
        {"t/a.json": '[\n{"id":1,"v":"a"},\n{"id":2,"v":"b"}\n]', "t/b.json": '{"id":3,"v":"c"}{"v":"a","id":1}'}
        | {"t/c.json": json.dumps(TWO, indent=2), "t/d.json": "[]"},
        {"t": [ONE, TWO, THREE, ONE, TWO]},
    ),
    "maps": (
        {"t/a.json": lines(*({"tags": {f"k{n}": "v"}} for n in range(200)))},
        {"t": [{"tags": [(f"k{n}", "v")]} for n in range(200)]},
    ),
    "structs that differ": (
        {"t/day=1/a.json": lines({"c": [{"svc": "s", "a-b": "r"}]}), "t/day=2/a.json": lines({"c": [{"SVC": "t"}]})},
        {"t/day=1": [{"c": [{"svc": "s", "a_b": "r"}]}], "t/day=2": [{"c": [{"svc": "t", "a_b": None}]}]},
    ),
    "Parquet types that differ in one folder": (
        {
            "t/a.parquet": parquet({"cost": [1.5], "u": pa.nulls(1)}),
            "t/b.parquet": parquet({"cost": pa.array([2], pa.int32()), "u": pa.nulls(1)}),
            "t/c.parquet": parquet({"cost": ["3"], "u": pa.array(["k"]).dictionary_encode()}),
        },
        {"t": [{"cost": 1.5, "u": None}, {"cost": 2.0, "u": None}, {"cost": 3.0, "u": "k"}]},
    ),
    "a column named like a key": (
        {"sales/dt=1/a.parquet": parquet({"id": [1], "DT": ["2"]})},
        {"sales/dt=1": [{"id": 1, "dt_in_file": "2"}]},
    ),
}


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
    "at": [dt.datetime(1969, 12, 31, 23, 59, 58, 5), None],
    "list": [[{"a": 1}, None], None],
    "map": pa.array([[(1, [2.5])], None], pa.map_(pa.int32(), pa.list_(pa.float64()))),
}


@pytest.mark.parametrize(("write", "format"), [(pq.write_table, "orc"), (orc.write_table, "parquet")])
def test_every_type_survives(limno, output, repair, write, format):
    repair({"t/a": columnar(write, TYPED), "t/b": columnar(write, pa.table(TYPED)[:0])}, "--format", format)
    assert rows_by_folder(output) == {"t": pa.table(TYPED).to_pylist()}
    assert_crawls_cleanly(limno, output, 1)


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
        ("struct<a:int>", {'{"A":1}': {"a": 1}}, ['{"a":1,"b":2}', '{"a":1,"a":2}']),
    ],
)
def test_a_value_is_cast_only_if_it_stays_the_same(output, repair, type, kept, rejected):
    repair({"t/a.json": "".join(f'{{"x":{value}}}\n' for value in [*kept, *rejected])}, "--type", f"X={type}")
    assert rows_by_folder(output) == {"t": [{"x": value} for value in kept.values()]}
    assert [reject["record"] for reject in rejects(output)] == [f'{{"x":{value}}}' for value in rejected]


def test_rejects_say_where_they_came_from(limno, lake, output, repair):
    report = repair(
        {
            "t/a.csv": 'id,v\n1,"a\nb"\n2,b\n3,c,extra\n4,d\n5,e\n\nTotal,\n',
            "t/b.json": lines(ONE) + '{"id":2,"v":\n' + lines(THREE, ONE) + '{"id":',
            "t/c.parquet": parquet({"id": ["1", "00420"], "v": ["a", "b"]}),
        }
    )
    assert report["rows"] == {"in": 13, "out": 8, "rejected": 5}
    assert [(r["file"], r.get("line"), r.get("row"), r["record"]) for r in rejects(output)] == [
        (f"file://{lake}/t/a.csv", 5, None, "3,c,extra"),
        (f"file://{lake}/t/a.csv", 9, None, "Total,"),
        (f"file://{lake}/t/b.json", 2, None, '{"id":2,"v":'),
        (f"file://{lake}/t/b.json", 5, None, '{"id":'),
        (f"file://{lake}/t/c.parquet", None, 2, '{"id":"00420","v":"b"}'),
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
    report = repair(files | {"x/a.xml": "<rows><row><k>1</k></row><row><k>2</k></row></rows>"})
    assert {finding["code"] for finding in report["findings"]} == {"not_copied"}
    assert set(re.findall(r"\w+\.(?:parquet|png|xml)", str(report["findings"]))) == {"b.parquet", "c.png", "a.xml"}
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
