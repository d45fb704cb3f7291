"""Reads CSV and JSON files with Python's own parsers, as a second opinion on what they hold."""

import bz2
import csv
import gzip
import io
import json
import lzma
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

Row = dict[str, Any]

UNPACKERS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": gzip.decompress,
    ".bz2": bz2.decompress,
    ".xz": lzma.decompress,
}
DELIMITED = {".csv", ".tsv", ".psv"}
JSON = {".json", ".jsonl", ".ndjson"}
# Digits with a leading zero are a code.
NUMBER = re.compile(r"[+-]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][+-]?\d+)?")
SPACE = re.compile(r"\s*")
SNIFFED_CHARACTERS = 100_000


def extension(path: Path) -> str:
    return (path.with_suffix("") if path.suffix.lower() in UNPACKERS else path).suffix.lower()


def data_files(lake: Path) -> list[Path]:
    def is_hidden(path: Path) -> bool:
        return any(part[0] in "._" for part in path.relative_to(lake).parts)

    files = (path for path in lake.rglob("*") if extension(path) in DELIMITED | JSON and path.is_file())
    return sorted(path for path in files if not is_hidden(path))


def text_of(path: Path) -> str:
    content = UNPACKERS.get(path.suffix.lower(), bytes)(path.read_bytes())
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        return content.decode("utf-16")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("latin-1")


def cells_of(text: str, delimiter: str) -> list[list[str]]:
    csv.field_size_limit(len(text) + 1)
    lines = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=delimiter != "\t")
    return [cells for cells in lines if len(cells) > 1 or "".join(cells).strip()]


def delimited_rows(text: str) -> list[Row]:
    def regularity(delimiter: str) -> tuple[int, int]:
        widths = Counter(len(cells) for cells in cells_of(text[:SNIFFED_CHARACTERS], delimiter))
        return max(((lines, width) for width, lines in widths.items() if width > 1), default=(0, 0))

    lines = cells_of(text, max(",;\t|", key=regularity))
    if not lines:
        return []
    # Numbers name columns too, such as years, but then no cell of that line has a fraction or repeats.
    numbers = [cell for cell in lines[0] if NUMBER.fullmatch(cell)]
    is_data = len(set(numbers)) < len(numbers) or any("." in cell for cell in numbers) or lines[0][0] in numbers
    header = [] if is_data else lines.pop(0)
    names = [f"{place}:{name}" for place, name in enumerate(header + [""] * max(map(len, lines), default=0), 1)]
    return [dict(zip(names, cells, strict=False)) for cells in lines]


def is_list_of_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def json_rows(text: str) -> list[Row]:
    documents, place, decoder = [], 0, json.JSONDecoder()
    while (space := SPACE.match(text, place)) and space.end() < len(text):
        document, place = decoder.raw_decode(text, space.end())
        documents.append(document)
    if len(documents) == 1 and isinstance(documents[0], dict):
        lists = [value for value in documents[0].values() if is_list_of_records(value)]
        documents = lists if len(lists) == 1 else documents
    items = [item for document in documents for item in (document if isinstance(document, list) else [document])]
    return [item if isinstance(item, dict) else {"value": item} for item in items]


def read(path: Path) -> list[Row]:
    """Raises ValueError if Python cannot parse the file."""
    try:
        return (json_rows if extension(path) in JSON else delimited_rows)(text_of(path))
    except (csv.Error, OSError, EOFError, lzma.LZMAError) as error:
        raise ValueError(error) from error
