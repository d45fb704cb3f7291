"""The rows of each format but CSV and JSON, as `limno repair` copies them."""

import datetime as dt
import gzip
import json
import struct
import uuid
from decimal import Decimal

import pyarrow as pa
import pyarrow.orc as orc
import pyarrow.parquet as pq
import pytest
from cases.repairs import columnar, parquet
from rigs.encoders import AVRO_CODECS, Raw, avro, avro_record, bson, sized, xlsx, zigzag
from rigs.limno import write_files


class Copy:
    def __init__(self, report, output):
        self.findings = str(report["findings"])
        self.tables = {}
        for file in sorted(output.rglob("part-*")):
            self.tables.setdefault(file.parent.name, []).extend(pq.ParquetFile(file).read().to_pylist())
        files = sorted(output.glob("_repair/_rejects-*"))
        self.rejects = [json.loads(line) for file in files for line in file.read_text().splitlines()]

    @property
    def rows(self):
        [rows] = self.tables.values()
        return rows


@pytest.fixture
def copy(limno, lake, tmp_path):
    def run(files, *options):
        files = files if isinstance(files, dict) else {"t/file": files}
        output = tmp_path / "clean"
        return Copy(limno.json("repair", write_files(lake, files), "--output", output, *options, status=None), output)

    return run


def typed(rows):
    """1, 1.0 and True are equal in Python, but their spellings are not."""
    return [{name: repr(value) for name, value in row.items()} for row in rows]


def logical(stored, name, **more):
    return {"type": stored, "logicalType": name, **more}


NOON = dt.datetime(2024, 1, 2, 12)
NOON_SECONDS = 1_704_196_800
KEY = uuid.UUID("00112233-4455-6677-8899-aabbccddeeff")
ION_BINARY = bytes.fromhex("e00100ea ee8f8183dc87ba 8161 8162 8163 8164 8165")  # Names the symbols a to e.
AVRO_NODE = avro_record("node", next=["null", "node"])
APACHE = '1.2.3.4 - - [10/Oct/2024:13:55:36 +0000] "GET /a HTTP/1.1" 200 {}\n'

# name: (a file, its rows)
FILES = {
    "xml": (
        """<shop><order id="1"><on>2024-01-02</on><tag>a</tag><tag>b &amp; c</tag><sum unit="EUR">1.5</sum></order>
           <order id="2"><on/><tag><![CDATA[<d>]]></tag><sum>NA</sum></order></shop>""",
        [
            {"_id": 1, "on": NOON.date(), "tag": ["a", "b & c"], "sum": {"_unit": "EUR", "_VALUE": 1.5}},
            {"_id": 2, "on": None, "tag": ["<d>"], "sum": {"_unit": None, "_VALUE": None}},
        ],
    ),
    "xml_documents": ("<r><a>1</a></r>\n<r><A>2</A></r>", [{"a": 1}, {"a": 2}]),
    "xml_shift_jis": (
        "<?xml version='1.0' encoding='Shift_JIS'?><r><a>東京表</a></r>".encode("shift_jis"),
        [{"a": "東京表"}],
    ),
    "xml_utf16": ("<?xml version='1.0'?><r><a>é</a></r>".encode("utf-16"), [{"a": "é"}]),
    "bson": (
        bson(
            {
                "id": (0x07, bytes(range(12))),
                "at": (0x09, struct.pack("<q", -1)),
                "sum": (0x13, struct.pack("<QQ", 1250, 1 << 63 | (6176 - 2) << 49)),
                "inner": {"on": True, "list": [1.5, None], "raw": b"\xff", "text": "é"},
            }
        ),
        [
            {
                "id": "000102030405060708090a0b",
                "at": dt.datetime(1969, 12, 31, 23, 59, 59, 999_000),
                "sum": Decimal("-12.50"),
                "inner": {"on": True, "list": [1.5, None], "raw": b"\xff", "text": "é"},
            }
        ],
    ),
    "ion_text": (
        r"""$ion_1_0 order::{n: -0x1F, d: 15d-1, f: 1e0, at: 2024-01-02T13:30:00.25+01:30, day: 2024T,
            s: '''a\n''' '''\u00e9\ud83d\ude00''', blob: {{ /w== }}, clob: {{"\xff"}}, op: (+ a), no: null.int}""",
        [
            {
                "n": -31,
                "d": Decimal("1.5"),
                "f": 1.0,
                "at": NOON.replace(microsecond=250_000),
                "day": dt.datetime(2024, 1, 1),
                "s": "a\né😀",
                "blob": b"\xff",
                "clob": b"\xff",
                "op": ["+", "a"],
                "no": None,
            }
        ],
    ),
    "ion_binary": (
        ION_BINARY + bytes.fromhex("de99 8a3107 8b53c284e2 8c6a800fe881828c8080c105 8d710a 8e11"),
        [{"a": -7, "b": Decimal("-12.50"), "c": NOON.replace(microsecond=500_000), "d": "a", "e": True}],
    ),
    "python": (
        str({"on": True, "n": None, "x": 1.5, "at": (1, 2), "s": "it's\t\\"}) + "\n" + str({"on": False, "n": 3}),
        [
            {"on": True, "n": None, "x": 1.5, "at": [1, 2], "s": "it's\t\\"},
            {"on": False, "n": 3, "x": None, "at": None, "s": None},
        ],
    ),
    "avro_logical_types": (
        avro(
            avro_record(
                day=logical("int", "date"),
                at=logical("long", "local-timestamp-millis"),
                time=logical("int", "time-millis"),
                fixed=logical("fixed", "decimal", size=2, precision=4, scale=2) | {"name": "money"},
                wide=logical("bytes", "decimal", precision=50, scale=1),
                key=logical("fixed", "uuid", size=16) | {"name": "key"},
            ),
            [
                zigzag(-1)
                + zigzag(NOON_SECONDS * 1000)
                + zigzag(3_723_004)
                + (-256).to_bytes(2, signed=True)
                + sized((10**45).to_bytes(20))
                + KEY.bytes
            ],
        ),
        [
            {
                "day": dt.date(1969, 12, 31),
                "at": NOON,
                "time": "01:02:03.004",
                "fixed": Decimal("-2.56"),
                "wide": f"{10**44}.0",
                "key": str(KEY),
            }
        ],
    ),
    "avro_nested_types": (
        avro(
            avro_record(
                size={"type": "enum", "name": "size", "symbols": ["S", "L"]},
                either=["null", "long", "string"],
                counts={"type": "map", "values": {"type": "array", "items": "int"}},
                empty=avro_record("empty"),
                chain=AVRO_NODE,
            ),
            [b"\2" + b"\2\x0e" + b"\2" + sized("k") + b"\3\4\2\4\0\0" + b"\2\2\0"],
        ),
        [
            {
                "size": "L",
                "either": "7",
                "counts": [("k", [1, 2])],
                "empty": "{}",
                "chain": {"next": '{"next":{"next":null}}'},
            }
        ],
    ),
    "avro_bare_values": (avro("long", [zigzag(1), zigzag(2)]), [{"value": 1}, {"value": 2}]),
    "avro_nullable_rows": (avro(["null", avro_record(n="int")], [b"\2\2", b"\0"]), [{"n": 1}, {"n": None}]),
    "parquet_types_that_hive_lacks": (
        parquet(
            {
                "big": pa.array([2**64 - 1], pa.uint64()),
                "bigs": pa.array([[2**63]], pa.list_(pa.uint64())),
                "small": pa.array([2**32 - 1], pa.uint32()),
                "time": pa.array([dt.time(1, 2, 3)], pa.time32("ms")),
                "half": pa.array([1.5], pa.float16()),
                "key": pa.array([KEY.bytes], pa.uuid()),
                "wide": pa.array([Decimal(10**45)], pa.decimal256(50, 0)),
            },
            store_schema=False,
        ),
        [
            {
                "big": Decimal(2**64 - 1),
                "bigs": [Decimal(2**63)],
                "small": 2**32 - 1,
                "time": "01:02:03",
                "half": 1.5,
                "key": str(KEY),
                "wide": str(10**45),
            }
        ],
    ),
    "orc_instant": (columnar(orc.write_table, {"at": pa.array([NOON], pa.timestamp("us", "UTC"))}), [{"at": NOON}]),
    "orc_empty_struct": (
        columnar(orc.write_table, {"n": [1], "e": pa.array([{}], pa.struct([]))}),
        [{"n": 1, "e": "{}"}],
    ),
    "stack_trace": (
        "2024-01-02 12:00:00 ERROR failed\n  at main\n\n2024-01-02 12:00:01 INFO fine\n",
        [
            {"timestamp": "2024-01-02 12:00:00", "context": None, "level": "ERROR", "message": "failed\n  at main"},
            {"timestamp": "2024-01-02 12:00:01", "context": None, "level": "INFO", "message": "fine"},
        ],
    ),
    "log_in_windows_1252": (
        "2024-01-02 12:00:00 INFO café\n".encode("cp1252"),
        [{"timestamp": "2024-01-02 12:00:00", "context": None, "level": "INFO", "message": "café"}],
    ),
    "xlsx_types": (
        xlsx(
            {
                "Empty": [],
                "Orders": [
                    ["Id", "Price", "Paid", "Day", "At", "Zip"],
                    [1, 1.1, True, NOON.date(), NOON, "007"],
                    [],
                    [2, "NA", False, None, NOON.date()],
                ],
            }
        ),
        [
            {"id": 1, "price": 1.1, "paid": True, "day": NOON.date(), "at": NOON, "zip": "007"},
            {"id": 2, "price": None, "paid": False, "day": None, "at": NOON.replace(hour=0), "zip": None},
        ],
    ),
    "xlsx_kinds_of_cell": (
        xlsx(
            {
                "S": [
                    ["inline", "sum", "joined", "error", "time", "days", "early"],
                    [
                        Raw('t="inlineStr"><is><r><t>a_x000A_</t></r><r><t>b</t></r><rPh><t>guide</t></rPh></is>'),
                        Raw("><f>1+2</f><v>3</v>"),
                        Raw('t="str"><f>A1</f><v>x</v>'),
                        Raw('t="e"><v>#DIV/0!</v>'),
                        Raw('s="3"><v>0.5</v>'),
                        Raw('s="4"><v>2.5</v>'),
                        Raw('s="1"><v>1</v>'),
                    ],
                ]
            }
        ),
        [
            {
                "inline": "a\nb",
                "sum": 3,
                "joined": "x",
                "error": None,
                "time": "12:00:00",
                "days": 2.5,
                "early": dt.date(1900, 1, 1),
            }
        ],
    ),
    "xlsx_large_and_small_numbers": (xlsx({"S": [["x"], [1e21], [1e-7]]}), [{"x": 1e21}, {"x": 1e-7}]),
    "xlsx_dates_as_text": (xlsx({"S": [["day"], ["13/02/2024"]]}), [{"day": dt.date(2024, 2, 13)}]),
    "xlsx_1904": (xlsx({"S": [["day"], [Raw('s="1"><v>1</v>')]]}, 'date1904="1"'), [{"day": dt.date(1904, 1, 2)}]),
    "xlsx_without_header": (xlsx({"S": [["a", 1], ["b", 2]]}), [{"col0": "a", "col1": 1}, {"col0": "b", "col1": 2}]),
    "xlsx_years": (xlsx({"S": [["land", 2023, 2024], ["NO", 1, 2]]}), [{"land": "NO", "2023": 1, "2024": 2}]),
    "xlsx_unnamed_first_column": (xlsx({"S": [[None, "n"], [0, 5]]}), [{"col0": 0, "n": 5}]),
}


@pytest.mark.parametrize(("file", "rows"), FILES.values(), ids=FILES)
def test_the_copy_has_every_value(copy, file, rows):
    made = copy(file)
    assert made.findings == "[]"
    assert typed(made.rows) == typed(rows)


def numbered_avro(numbers, codec):
    records = [zigzag(n) + sized(f"row {n}") for n in numbers]
    return avro(avro_record(n="long", text="string"), records[:10], [], records[10:], codec=codec)


LONG_FILES = {
    "xml": lambda numbers: f"<rows>{''.join(f'<row><n>{n}</n><text>row {n}</text></row>' for n in numbers)}</rows>",
    "bson": lambda numbers: gzip.compress(b"".join(bson({"n": n, "text": f"row {n}"}) for n in numbers)),
    "ion": lambda numbers: "".join(f"{{n: {n}, text: '''row ''' '''{n}'''}}\n" for n in numbers),
    "xlsx": lambda numbers: xlsx({"S": [["n", "text"], *([n, f"row {n}"] for n in numbers)]}),
} | {f"avro_{codec}": lambda numbers, codec=codec: numbered_avro(numbers, codec) for codec in AVRO_CODECS}


@pytest.mark.parametrize("write", LONG_FILES.values(), ids=LONG_FILES)
def test_a_file_of_many_pieces_keeps_its_rows_in_order(copy, write):
    numbers = range(50_000)
    assert copy(write(numbers)).rows == [{"n": n, "text": f"row {n}"} for n in numbers]


@pytest.mark.parametrize(
    ("file", "kept", "reason"),
    [
        ("<rows><row><n>1</n></row><row><n>2</n></row><row><n>3", [1, 2], "cut off"),
        (bson({"n": 1}) + bson({"n": 2})[:-3], [1], "cut off"),
        ("{n: 1}\n{n: 2}\n{n: 3 3}\n{n: 4}\n", [1, 2, 4], "not valid Ion"),
    ],
    ids=["xml", "bson", "ion"],
)
def test_damage_is_a_reject_and_the_other_rows_are_kept(copy, file, kept, reason):
    made = copy(file)
    assert made.rows == [{"n": n} for n in kept]
    assert [reason in reject["reason"] for reject in made.rejects] == [True]


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (avro(avro_record(n=["null", "int"]), [b"\x08"]), "record 1 does not fit"),
        (avro(avro_record(n="int"), [b"\2\2"]), "more than its records"),
        (avro(avro_record(n="int"), [b"\2"]).replace(b"\x08null", b"\x0edeflate"), "does not unpack"),
        (avro(avro_record(n={"type": "array", "items": "null"}), [zigzag(2**60) + b"\0"]), "of memory"),
        (avro(AVRO_NODE, [b"\2" * 5000 + b"\0"]), "levels deep"),
        (xlsx({"S": [["a"]]})[:-40], "workbook is damaged"),
        (xlsx({"S": [["a"]]}, parts={"xl/sharedStrings.xml": "<sst/>"}), "text that it lacks"),
        (xlsx({"S": [["a"]]}, parts={"xl/worksheets/0.xml": f"<a>{' ' * 40_000_000}</a>"}), "times its size"),
        (bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600), ".xls or another old Office format"),
    ],
    ids=["branch", "long_block", "codec", "endless_list", "endless_chain", "cut_off", "strings", "zip_bomb", "xls"],
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(copy, file, cause):
    made = copy({"good/a.csv": "id,v\n1,a\n", "bad/file": file})
    assert cause in made.findings
    assert made.rows == [{"id": 1, "v": "a"}]


def test_a_log_gives_typed_fields_and_rejects_other_lines(copy):
    made = copy(APACHE.format(5) + "torn\n\n" + APACHE.format("-"))
    assert [(row["request"], row["response"], row["bytes"]) for row in made.rows] == [("/a", 200, 5), ("/a", 200, None)]
    assert [(reject["line"], reject["record"]) for reject in made.rejects] == [(2, "torn")]


def test_a_log_whose_fields_change_puts_no_value_in_a_wrong_column(copy):
    made = copy("#Version: 1.0\n#Fields: c-ip sc-status\na 200\nb 404\n#Fields: sc-bytes s-port\n5 80\n")
    assert made.rows == [{"c_ip": "a", "sc_status": 200}, {"c_ip": "b", "sc_status": 404}]
    assert "5 80" in [reject["record"] for reject in made.rejects]


@pytest.mark.parametrize("pattern", ["%{WORD:who} .%{INT:n:int}.", r"%{WORD:who} (['|])%{INT:n:int}\2"])
def test_grok_gives_its_named_groups(copy, tmp_path, pattern):
    definition = {"GrokClassifier": {"Name": "own", "Classification": "own", "GrokPattern": pattern}}
    (tmp_path / "own.json").write_text(json.dumps(definition))
    made = copy("ann '1'\nbob |2|\n", "--classifier-file", tmp_path / "own.json")
    assert made.rows == [{"who": "ann", "n": 1}, {"who": "bob", "n": 2}]


def test_titles_and_notes_are_no_rows_of_a_sheet(copy):
    rows = [["Sales"], [], [None, "id", "city"], [None, 1, "Oslo"], [], [None, 2], [], [None, "Source: us"]]
    assert copy(xlsx({"S": rows})).rows == [{"id": 1, "city": "Oslo"}, {"id": 2, "city": None}]


SHOP = xlsx({"Orders": [["id", "sum"], [1, 2.5]], "People": [["name", "age"], ["Ann", 30], ["Bo", 4]]})


def test_each_sheet_is_a_table(copy):
    assert copy({"shop.xlsx": SHOP}).tables == {
        "shop_Orders": [{"id": 1, "sum": 2.5}],
        "shop_People": [{"name": "Ann", "age": 30}, {"name": "Bo", "age": 4}],
    }


def test_a_workbook_is_opened_again_only_when_it_changes(limno, lake):
    write_files(lake, {"shop.xlsx": SHOP, "shop.xlsx (1).csv": "k,v\n1,a\n"})
    limno.crawl(lake, status=None)
    assert {"shop_orders", "shop_people"} <= set(limno.tables())
    assert limno.crawl(lake, status=None)["objects"]["opened"] == 0

    write_files(lake, {"shop.xlsx": xlsx({"Orders": [["id", "sum"], [1, 2.5]], "Stock": [["item", "left"], ["a", 1]]})})
    assert limno.crawl(lake, status=None)["objects"]["opened"] == 1
    assert "shop_stock" in limno.tables()
