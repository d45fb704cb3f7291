"""Encodings and compression that engines do not undo."""

import bz2
import gzip
import json
import lzma

from cases.repairs import lines
from cases.values.case import Case, Rows
from cases.values.documents import zipped

TEXT = "id,name\n1,café\n2,Müller\n"
JSON = '{"id":1,"name":"café"}\n{"id":2,"name":"Müller"}\n'
NAMES = Rows("id name", (1, "café"), (2, "Müller"))
JAPANESE = "id,name\n1,東京都\n2,大阪府\n"


def delivery(*messages):
    """What CloudWatch Logs hands to Firehose, which compresses it once more."""
    events = [{"id": f"e{n}", "timestamp": n, "message": text} for n, text in messages]
    return gzip.compress(json.dumps({"messageType": "DATA_MESSAGE", "logEvents": events}).encode())


CASES = [
    Case("utf16", TEXT.encode("utf-16"), NAMES),
    Case("utf16_big_endian", ("\ufeff" + TEXT).encode("utf-16-be"), NAMES),
    Case("utf16_json", {"t/a.json": JSON.encode("utf-16")}, NAMES),
    Case("windows_1252", TEXT.encode("cp1252"), NAMES),
    Case("a_mark_before_a_quoted_name", ('"id"' + TEXT[2:]).encode("utf-8-sig"), NAMES),
    Case("mac_roman_as_told", TEXT.encode("mac-roman"), NAMES, options="--encoding macintosh"),
    Case(
        "shift_jis_as_told",
        JAPANESE.encode("shift-jis"),
        Rows("id name", (1, "東京都"), (2, "大阪府")),
        options="--encoding shift_jis",
    ),
    Case(
        "utf8_beside_the_encoding_that_was_told",
        {"t/a.csv": "id,name\n1,café\n", "t/b.csv": "id,name\n2,Müller\n".encode("mac-roman")},
        NAMES,
        options="--encoding macintosh",
    ),
    Case("zip", {"t/a.zip": zipped({"a.csv": TEXT})}, NAMES),
    Case("xz", {"t/a.csv.xz": lzma.compress(TEXT.encode())}, NAMES),
    Case("gzip_without_an_extension", {"t/a": gzip.compress(TEXT.encode())}, NAMES),
    Case("bzip2_named_gz", {"t/a.json.gz": bz2.compress(JSON.encode())}, NAMES),
    Case("plain_text_named_gz", {"t/a.csv.gz": TEXT}, NAMES),
    Case("gzip_inside_gzip", {"t/a.gz": gzip.compress(gzip.compress(JSON.encode()))}, NAMES),
    Case(
        "gzip_members_inside_gzip",
        {"t/a.gz": gzip.compress(b"".join(gzip.compress(lines({"id": n}).encode()) for n in (1, 2)))},
        Rows("id", [1], [2]),
    ),
    Case(
        "gzip_inside_gzip_from_cloudwatch",
        {"t/a.gz": gzip.compress(delivery((1, "up")) + delivery((2, "down")))},
        Rows(
            "messagetype logevents",
            ("DATA_MESSAGE", [{"id": "e1", "timestamp": 1, "message": "up"}]),
            ("DATA_MESSAGE", [{"id": "e2", "timestamp": 2, "message": "down"}]),
        ),
    ),
]
