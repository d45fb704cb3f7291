"""JSON, and the formats that Trino has no SerDe for."""

import io
import json
import struct
import zipfile
from datetime import date, datetime

from cases.files import avro_of
from cases.repairs import lines
from cases.values.case import Case, Rows

RECORDS = [{"id": 1, "name": "Ann", "pay": 2.5}, {"id": 2, "name": "Bo", "pay": 4.0}]
STAFF = Rows("id name pay", *(record.values() for record in RECORDS))
SHEET = [list(RECORDS[0]), *(list(record.values()) for record in RECORDS)]
OFFICE = "http://schemas.openxmlformats.org"


def bson(record):
    def element(name, value):
        if isinstance(value, str):
            kind, body = b"\x02", struct.pack("<i", len(value) + 1) + value.encode() + b"\0"
        elif isinstance(value, dict):
            kind, body = b"\x03", bson(value)
        else:
            kind, body = (
                (b"\x01", struct.pack("<d", value)) if isinstance(value, float) else (b"\x12", struct.pack("<q", value))
            )
        return kind + name.encode() + b"\0" + body

    body = b"".join(element(name, value) for name, value in record.items())
    return struct.pack("<i", len(body) + 5) + body + b"\0"


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def worksheet(rows):
    def cell(place, value):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    def row(number, values):
        cells = "".join(cell(f"{letter}{number}", value) for letter, value in zip("ABCDEF", values, strict=False))
        return f'<row r="{number}">{cells}</row>'

    data = "".join(row(number, values) for number, values in enumerate(rows, 1))
    return f'<worksheet xmlns="{OFFICE}/spreadsheetml/2006/main"><sheetData>{data}</sheetData></worksheet>'


def relationships(kind, targets):
    kind = f"{OFFICE}/officeDocument/2006/relationships/{kind}"
    items = "".join(f'<Relationship Id="r{n}" Type="{kind}" Target="{it}"/>' for n, it in enumerate(targets, 1))
    return f'<Relationships xmlns="{OFFICE}/package/2006/relationships">{items}</Relationships>'


def xlsx(**sheets):
    parts = {f"worksheets/sheet{n}.xml": worksheet(rows) for n, rows in enumerate(sheets.values(), 1)}
    listed = "".join(f'<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>' for n, name in enumerate(sheets, 1))
    spaces = f'xmlns="{OFFICE}/spreadsheetml/2006/main" xmlns:r="{OFFICE}/officeDocument/2006/relationships"'
    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{OFFICE}/package/2006/content-types"/>',
            "_rels/.rels": relationships("officeDocument", ["xl/workbook.xml"]),
            "xl/workbook.xml": f"<workbook {spaces}><sheets>{listed}</sheets></workbook>",
            "xl/_rels/workbook.xml.rels": relationships("worksheet", parts),
            **{f"xl/{path}": text for path, text in parts.items()},
        }
    )


def json_case(name, text, rows, **options):
    return Case(f"json_{name}", {"t/a.json": text}, rows, **options)


def cup(name, *goals):
    return json.dumps({"name": name, "matches": [{"round": n, "goals": it} for n, it in enumerate(goals, 1)]}, indent=1)


CASES = [
    json_case("pretty_printed", "\n".join(json.dumps(record, indent=2) for record in RECORDS), STAFF),
    json_case("array", json.dumps(RECORDS), STAFF),
    json_case("pretty_array", json.dumps(RECORDS, indent=2), STAFF),
    json_case("without_line_breaks", "".join(map(json.dumps, RECORDS)), STAFF),
    json_case("blank_lines", "\n\n".join(map(json.dumps, RECORDS)) + "\n\n", STAFF),
    json_case("numbers_and_words", json.dumps([{"x": 1}, {"x": "Final"}]), Rows("x", ["1"], ["Final"])),
    json_case("an_object_among_numbers", json.dumps([{"x": 1}, {"x": {"y": 2}}]), Rows("x", ["1"], ['{"y":2}'])),
    json_case(
        "nested",
        json.dumps([{"at": {"x": 1, "tags": ["a"]}}, {"at": {"x": 2.5, "day": "2024-02-13"}}]),
        Rows("at", [{"x": 1.0, "tags": ["a"]}], [{"x": 2.5, "day": date(2024, 2, 13)}]),
    ),
    json_case(
        "a_hidden_fraction_and_key",
        lines(*({"qty": 2.5, "note": "x"} if n == 150_000 else {"qty": 3} for n in range(170_000))),
        Rows("qty note", (2.5, "x"), *[(3.0, None)] * 169_999),
    ),
    json_case(
        "a_line_that_is_cut_off",
        lines(RECORDS[0]) + '{"id":7,"name":\n' + lines(RECORDS[1]),
        STAFF,
        errors="rejected_rows",
    ),
    json_case("wrapped_list", json.dumps({"data": RECORDS}, indent=2), STAFF),
    json_case(
        "wrapped_list_before_its_name",
        json.dumps({"matches": [{"goals": 3}, {"goals": 0}], "name": "Cup"}, indent=2),
        Rows("name goals", ("Cup", 3), ("Cup", 0)),
    ),
    Case(
        "json_wrapped_lists",
        {"t/a.json": cup("Cup", 3, 0), "t/b.json": cup("Shield", 1, 2)},
        Rows("name round goals", ("Cup", 1, 3), ("Cup", 2, 0), ("Shield", 1, 1), ("Shield", 2, 2)),
    ),
    json_case(
        "lines_with_lists_stay_a_row_each",
        lines({"id": 1, "items": [{"n": 1}, {"n": 2}]}, {"id": 2, "items": [{"n": 3}]}),
        Rows("id items", (1, [{"n": 1}, {"n": 2}]), (2, [{"n": 3}])),
    ),
    Case(
        "xml_elements",
        {
            "t/a.xml": "<staff>\n<person><id>1</id><name>Ann</name><pay>2.5</pay></person>\n"
            "<person><id>2</id><name>Bo</name><pay>4</pay></person>\n</staff>"
        },
        STAFF,
    ),
    Case(
        "xml_attributes_and_entities",
        {"t/a.xml": '<r><row id="1"><v>a &amp; b</v></row><row id="2"><v><![CDATA[<c>]]></v></row></r>'},
        Rows("_id v", (1, "a & b"), (2, "<c>")),
    ),
    Case("bson_flat", {"t/a.bson": b"".join(map(bson, RECORDS))}, STAFF),
    Case(
        "bson_nested", {"t/a.bson": bson({"at": {"x": 1}}) + bson({"at": {"x": 2}})}, Rows("at", [{"x": 1}], [{"x": 2}])
    ),
    Case("ion_flat", {"t/a.ion": '$ion_1_0 {id:1,name:"Ann",pay:2.5e0}\n{id:2,name:Bo,pay:4e0}\n'}, STAFF),
    Case(
        "ion_times",
        {"t/a.ion": "$ion_1_0 {id:1,at:2024-01-02T03:04:05+02:00}\n{id:2,at:null.timestamp}\n"},
        Rows("id at", (1, datetime(2024, 1, 2, 1, 4, 5)), (2, None)),
    ),
    Case(
        "avro_times_in_two_units",
        {
            f"t/{name}.avro": avro_of({"type": "long", "logicalType": f"timestamp-{unit}"}, stored, None).text
            for name, unit, stored in [("a", "millis", 1_000), ("b", "micros", 2_000_000)]
        },
        Rows("n", [datetime(1970, 1, 1, 0, 0, 1)], [datetime(1970, 1, 1, 0, 0, 2)]),
    ),
    Case("xlsx_one_sheet", {"t/a.xlsx": xlsx(Sheet1=SHEET)}, STAFF),
    Case(
        "xlsx_two_sheets",
        {"book/book.xlsx": xlsx(staff=SHEET, shops=[["city", "tills"], ["Oslo", 3], ["Rome", 5]])},
        {"*staff": STAFF, "*shops": Rows("city tills", ("Oslo", 3), ("Rome", 5))},
    ),
]
