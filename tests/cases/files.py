import bz2
import datetime
import decimal
import gzip
import io
import json
import zlib
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet

TYPES = {
    "text": (pa.string(), lambda n: f"V{n} x"),
    "int": (pa.int64(), lambda n: n),
    "int32": (pa.int32(), lambda n: n),
    "float": (pa.float64(), lambda n: n + 0.5),
    "bool": (pa.bool_(), lambda n: n % 2 == 0),
    "date": (pa.date32(), lambda n: datetime.date(2020, 1, 1) + datetime.timedelta(n % 1000)),
    "money": (pa.decimal128(9, 2), lambda n: decimal.Decimal(n) + decimal.Decimal("0.25")),
    "comma": (pa.string(), lambda n: f"{n} Mill Rd, Alba"),
}


@dataclass
class Data:
    """A file whose rows are made from its path, so that no two cells of a lake are alike."""

    format: str
    columns: str  # "id:int name price:float"; the default type is text.
    header: bool = True
    separator: str = ","

    def fields(self):
        return [(*column.split(":"), "text")[:2] for column in self.columns.split()]

    def rows(self, path):
        def cell(name, kind, row):
            return TYPES[kind][1](zlib.crc32(f"{path} {name} {row}".encode()) % 900_000 + 100_000)

        return [{name: cell(name, kind, row) for name, kind in self.fields()} for row in range(3)]

    def content(self, path):
        rows = self.rows(path)
        if self.format in ("parquet", "orc"):
            table = pa.Table.from_pylist(rows, pa.schema([(name, TYPES[kind][0]) for name, kind in self.fields()]))
            out = io.BytesIO()
            (pyarrow.parquet if self.format == "parquet" else pyarrow.orc).write_table(table, out)
            return out.getvalue()
        if self.format == "json":
            lines = [json.dumps(row, default=str) for row in rows]
        else:
            cells = [list(rows[0])] * self.header + [[as_text(value) for value in row.values()] for row in rows]
            lines = [self.separator.join(f'"{c}"' if self.separator in c else c for c in row) for row in cells]
        return packed(path, "".join(line + "\n" for line in lines).encode())


@dataclass
class Text:
    """A file given literally, with the rows that a query should return for it."""

    text: str | bytes
    expected_rows: list = field(default_factory=list)

    def rows(self, _path):
        return self.expected_rows

    def content(self, path):
        return packed(path, self.text.encode()) if isinstance(self.text, str) else self.text


def as_text(value):
    return str(value).lower() if isinstance(value, bool) else str(value)


def packed(path, content):
    if path.lower().endswith((".gz", ".gzip")):
        return gzip.compress(content, mtime=0)
    if path.endswith(".deflate"):
        return zlib.compress(content)
    if path.endswith(".zst"):
        return pa.compress(content, "zstd", asbytes=True)
    return bz2.compress(content) if path.endswith(".bz2") else content


def csv(columns, **options):
    return Data("csv", columns, **options)


def jsonl(columns):
    return Data("json", columns)


def parquet(columns):
    return Data("parquet", columns)


def orc(columns):
    return Data("orc", columns)


def parquet_of(rows, schema=None):
    out = io.BytesIO()
    pyarrow.parquet.write_table(pa.Table.from_pylist(rows, schema), out)
    return Text(out.getvalue(), rows)


def orc_of(rows):
    out = io.BytesIO()
    pyarrow.orc.write_table(pa.Table.from_pylist(rows), out)
    return Text(out.getvalue(), rows)


def avro_of(field_type, stored, value, branch=None):
    """One record, whose field n holds a number or bytes that stand for the value."""

    def encoded(item):
        if isinstance(item, bytes):
            return encoded(len(item)) + item
        groups = [(2 * item >> shift) & 0x7F for shift in range(0, item.bit_length() + 1, 7)]
        return bytes([group | 0x80 for group in groups[:-1]] + groups[-1:])

    schema = json.dumps({"type": "record", "name": "R", "fields": [{"name": "n", "type": field_type}]}).encode()
    header = b"".join(map(encoded, [1, b"avro.schema", schema, 0]))
    sync = b"#" * 16
    record = encoded(stored) if branch is None else encoded(branch) + encoded(stored)
    return Text(b"Obj\x01" + header + sync + encoded(1) + encoded(record) + sync, [{"n": value}])


def expand(pattern):
    """a/{b,c} gives a/b and a/c."""
    if "{" not in pattern:
        return [pattern]
    before, rest = pattern.split("{", 1)
    choices, after = rest.split("}", 1)
    return [before + choice + tail for choice in choices.split(",") for tail in expand(after)]


@dataclass
class Case:
    name: str
    objects: dict  # By path, with {a,b} for several. Plain text stands for a file that holds no rows.
    # One line a table: NAME @LOCATION FORMAT (COLUMNS) KEYS: PARTITIONS. A part that is * is not compared.
    tables: str
    findings: str = ""  # The codes of all warnings and errors.
    options: str = ""
    target: str = ""
    # Why Trino 434 is no judge of this case, if it is not.
    not_for_trino: str = ""

    def files(self):
        described = {path: spec for pattern, spec in self.objects.items() for path in expand(pattern)}
        return {path: Text(spec) if isinstance(spec, str | bytes) else spec for path, spec in described.items()}

    def contents(self, prefix=""):
        return {prefix + path: spec.content(path) for path, spec in self.files().items()}

    def __str__(self):
        return self.name
