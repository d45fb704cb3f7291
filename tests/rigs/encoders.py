"""Small writers of BSON, Avro and .xlsx, which can also write what a library would refuse to."""

import bz2
import datetime as dt
import io
import json
import lzma
import struct
import zipfile
import zlib
from xml.sax.saxutils import escape

import pyarrow as pa


def bson(document):
    """A value that is a tuple is a type's number and its bytes."""
    body = b""
    for name, value in document.items():
        kind, payload = bson_value(value)
        body += bytes([kind]) + name.encode() + b"\0" + payload
    return struct.pack("<i", len(body) + 5) + body + b"\0"


def bson_value(value):
    match value:
        case None:
            return 0x0A, b""
        case bool():
            return 0x08, bytes([value])
        case int():
            return 0x12, struct.pack("<q", value)
        case float():
            return 0x01, struct.pack("<d", value)
        case str():
            return 0x02, struct.pack("<i", len(value.encode()) + 1) + value.encode() + b"\0"
        case bytes():
            return 0x05, struct.pack("<ib", len(value), 0) + value
        case dict():
            return 0x03, bson(value)
        case list():
            return 0x04, bson({str(index): item for index, item in enumerate(value)})
    return value


def zigzag(number):
    rest, encoded = (number << 1) ^ (number >> 63), b""
    while rest > 0x7F:
        rest, encoded = rest >> 7, encoded + bytes([rest & 0x7F | 0x80])
    return encoded + bytes([rest])


def sized(value):
    value = value.encode() if isinstance(value, str) else value
    return zigzag(len(value)) + value


AVRO_CODECS = {
    "null": lambda block: block,
    "deflate": lambda block: zlib.compress(block, wbits=-15),
    "snappy": lambda block: pa.compress(block, "snappy", asbytes=True) + struct.pack(">I", zlib.crc32(block)),
    "zstandard": lambda block: pa.compress(block, "zstd", asbytes=True),
    "bzip2": bz2.compress,
    "xz": lzma.compress,
}


def avro_record(name="row", /, **fields):
    return {"type": "record", "name": name, "fields": [{"name": key, "type": it} for key, it in fields.items()]}


def avro(schema, *blocks, codec="null"):
    """Each block is a list of encoded records."""
    sync = b"0123456789abcdef"
    header = sized("avro.schema") + sized(json.dumps(schema)) + sized("avro.codec") + sized(codec)
    packed = [zigzag(len(block)) + sized(AVRO_CODECS[codec](b"".join(block))) + sync for block in blocks]
    return b"Obj\1" + zigzag(2) + header + zigzag(0) + sync + b"".join(packed)


class Raw(str):
    """A cell's XML behind its reference."""


STYLES = (
    '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="dd/mm/yyyy\\ hh:mm"/>'
    '<numFmt numFmtId="165" formatCode="[Red]0.0 &quot;days&quot;"/></numFmts>'
    '<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/>'
    '<xf numFmtId="164"/><xf numFmtId="21"/><xf numFmtId="165"/></cellXfs></styleSheet>'
)


def cell_xml(value, strings):
    match value:
        case Raw():
            return value
        case str():
            return f't="s"><v>{strings.setdefault(value, len(strings))}</v>'
        case bool():
            return f't="b"><v>{value:d}</v>'
        case dt.datetime():
            return f's="2"><v>{(value - dt.datetime(1899, 12, 30)) / dt.timedelta(days=1)}</v>'
        case dt.date():
            return f's="1"><v>{(value - dt.date(1899, 12, 30)).days}</v>'
    return f"><v>{value:.17g}</v>"


def sheet_xml(rows, strings):
    xml = []
    for number, row in enumerate(rows, 1):
        cells = [(chr(ord("A") + index), value) for index, value in enumerate(row) if value is not None]
        inner = "".join(f'<c r="{letter}{number}" {cell_xml(value, strings)}</c>' for letter, value in cells)
        xml.append(f'<row r="{number}">{inner}</row>')
    return f"<worksheet><sheetData>{''.join(xml)}</sheetData></worksheet>"


def xlsx(sheets, properties="", parts=None):
    """A workbook of {name: rows}. `parts` replaces members of its archive."""
    strings = {}
    members = {"[Content_Types].xml": "<Types/>", "xl/styles.xml": STYLES}
    relations = [("styles", "styles", "styles.xml"), ("strings", "sharedStrings", "/xl/sharedStrings.xml")]
    for index, rows in enumerate(sheets.values()):
        members[f"xl/worksheets/{index}.xml"] = sheet_xml(rows, strings)
        relations.append((f"s{index}", "worksheet", f"worksheets/{index}.xml"))
    tabs = "".join(f'<sheet name="{name}" r:id="s{index}"/>' for index, name in enumerate(sheets))
    links = "".join(f'<Relationship Id="{id}" Type="t/{kind}" Target="{path}"/>' for id, kind, path in relations)
    members["xl/workbook.xml"] = f'<workbook xmlns:r="r"><workbookPr {properties}/><sheets>{tabs}</sheets></workbook>'
    members["xl/_rels/workbook.xml.rels"] = f"<Relationships>{links}</Relationships>"
    members["xl/sharedStrings.xml"] = f"<sst>{''.join(f'<si><t>{escape(it)}</t></si>' for it in strings)}</sst>"
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in (members | (parts or {})).items():
            archive.writestr(path, content)
    return packed.getvalue()
