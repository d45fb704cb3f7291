"""Messy lakes, and the rows that a repaired copy holds."""

import bz2
import datetime as dt
import gzip
import io
import json
from decimal import Decimal

import pyarrow as pa
import pyarrow.orc as orc
import pyarrow.parquet as pq

DEFAULT = "__HIVE_DEFAULT_PARTITION__"


def columnar(write, columns, **options):
    sink = io.BytesIO()
    write(pa.table(columns), sink, **options)
    return sink.getvalue()


def parquet(columns, **options):
    return columnar(pq.write_table, columns, **options)


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


ONE, TWO, THREE = ({"id": n, "v": v} for n, v in enumerate("abc", 1))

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
        {"t/d=2": [{"x": "2"}], "t/d=3": [{"x": "3"}], "t/d=4": [{"x": "true"}]},
    ),
    "mixed types in one file": (
        {"t/a.json": lines({"a": {"x": 5}}, {"a": {"x": 6}}, {"a": {"x": 7}}, {"a": {"x": "8"}}, {"a": {"x": False}})},
        {"t": [{"a": {"x": x}} for x in ("5", "6", "7", "8", "false")]},
    ),
    "a final among rounds": (
        {f"t/{n}.csv": f"id,round\n{n},{n}\n" for n in range(1, 6)} | {"t/6.csv": "id,round\n6,Final\n"},
        {"t": [{"id": n, "round": name} for n, name in enumerate([*"12345", "Final"], 1)]},
    ),
    "years of two lengths": (
        {"t/a.csv": "id,day\n1,10/13/1998\n", "t/b.csv": "id,day\n2,10/14/1998\n", "t/c.csv": "id,day\n3,10/15/98\n"},
        {"t": [{"id": n, "day": dt.date(1998, 10, 12 + n)} for n in (1, 2, 3)]},
    ),
    "empty text among numbers": (
        {"t/a.csv": 'id,n\n1,5\n2,""\n', "t/b.json": lines({"id": 3, "n": 7}, {"id": 4, "n": ""})},
        {"t": [{"id": n, "n": value} for n, value in enumerate([5, None, 7, None], 1)]},
    ),
    "an object beside a number": (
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
        {"t": [{"u": 2**32 - 1, "h": 1.5}]},
    ),
    "a title": (
        {"t/a.csv": "Export of 2024-05-01\nid;v\n1;a\n\n2;b\nid;v\n3;c\n"},
        {"t": [ONE, TWO, THREE]},
    ),
    "padding below the rows": (
        {"t/a.csv": "id;v\r\n1;a\r\n2;b\r\n;\r\n;\r\n", "t/b.csv": "id,v\r\n3,c\r\n1,a\r\n\x1a"},
        {"t": [ONE, TWO, THREE, ONE]},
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
                {"id": 1, "p": 1234.5, "d": dt.date(2024, 2, 13), "e": dt.date(2024, 2, 1)},
                {"id": 2, "p": 1000.0, "d": dt.date(2024, 3, 1), "e": dt.date(2024, 3, 1)},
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
    "documents that wrap their records": (
        {
            "t/y=1/cup.json": json.dumps({"name": "A", "matches": [ONE, TWO]}, indent=2),
            "t/y=2/cup.json": json.dumps({"name": "B", "matches": [THREE]}),
            "t/y=2/next.json": json.dumps({"name": "C", "matches": []}),
        },
        {"t/y=1": [ONE | {"name": "A"}, TWO | {"name": "A"}], "t/y=2": [THREE | {"name": "B"}]},
    ),
    "a lone line among JSON Lines": (
        {"t/a.json": lines({"u": "A", "seen": [ONE, TWO]}), "t/b.json": lines(*[{"u": "B", "seen": [THREE]}] * 2)},
        {"t": [{"u": "A", "seen": [ONE, TWO]}] + [{"u": "B", "seen": [THREE]}] * 2},
    ),
    "orders with their items": (
        {f"t/{n}.json": json.dumps({"id": n, "items": [ONE, TWO]}, indent=2) for n in (1, 2)},
        {"t": [{"id": n, "items": [ONE, TWO]} for n in (1, 2)]},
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
        {"t": [{"cost": "1.5", "u": None}, {"cost": "2", "u": None}, {"cost": "3", "u": "k"}]},
    ),
    "a column named like a key": (
        {"sales/dt=1/a.parquet": parquet({"id": [1], "DT": ["2"]})},
        {"sales/dt=1": [{"id": 1, "dt_in_file": "2"}]},
    ),
}
