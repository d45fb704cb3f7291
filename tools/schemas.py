"""The columns that a file or table should have, worked out without Limno and spelled as Hive types."""

import gzip
import io
import json
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet

Columns = list[tuple[str, str]]

# Hive has no unsigned, time-of-day or UUID types: such columns are declared as what is stored.
ARROW_TYPES = {
    "null": "int", "bool": "boolean", "int8": "tinyint", "int16": "smallint", "int32": "int", "int64": "bigint",
    "uint8": "smallint", "uint16": "int", "uint32": "bigint", "uint64": "bigint", "halffloat": "binary",
    "date32": "date", "date64": "date", "time32": "int", "time64": "bigint", "duration": "bigint",
    "large_string": "string", "string_view": "string",
    "large_binary": "binary", "binary_view": "binary", "fixed_size_binary": "binary",
}  # fmt: skip
JSON_TYPES = {
    "byte": "tinyint", "short": "smallint", "integer": "int", "long": "bigint", "bytes": "binary", "fixed": "binary",
    "enum": "string", "uuid": "string", "time": "string", "null": "string",
}  # fmt: skip


def struct(fields: Iterable[tuple[str, str]]) -> str:
    return "struct<" + ",".join(f"{name}:{kind}" for name, kind in fields) + ">"


def arrow_type(kind: Any) -> str:
    if isinstance(kind, pa.BaseExtensionType):
        return arrow_type(kind.storage_type)
    if pa.types.is_dictionary(kind):
        return arrow_type(kind.value_type)
    if pa.types.is_decimal(kind):
        return f"decimal({kind.precision},{kind.scale})" if kind.precision <= 38 else "binary"
    if pa.types.is_map(kind):
        return f"map<{arrow_type(kind.key_type)},{arrow_type(kind.item_type)}>"
    if pa.types.is_struct(kind):
        return struct(arrow_columns(kind))
    if pa.types.is_union(kind):
        return "uniontype<" + ",".join(arrow_type(field.type) for field in kind) + ">"
    if pa.types.is_nested(kind):
        return f"array<{arrow_type(kind.value_type)}>"
    name = str(kind).split("[")[0]
    return ARROW_TYPES.get(name, name)


def arrow_columns(fields: Any) -> Columns:
    return [(field.name, arrow_type(field.type)) for field in fields]


def json_type(kind: Any, named: dict[str, str]) -> str:
    """A type of an Avro, Iceberg or Delta schema; the three differ in little but their keys."""
    if isinstance(kind, str):
        name = kind.replace(" ", "").split("[")[0]
        return named.get(name.split(".")[-1]) or JSON_TYPES.get(name, re.sub("^(timestamp).*", r"\1", name))
    if isinstance(kind, list):
        members = [json_type(member, named) for member in kind if member != "null"]
        return members[0] if len(members) == 1 else "uniontype<" + ",".join(members) + ">"

    def part(*keys: str) -> str:
        return json_type(next(kind[key] for key in keys if key in kind), named)

    logical = kind.get("logicalType", "")
    if logical == "decimal":
        result = f"decimal({kind['precision']},{kind.get('scale', 0)})"
    elif logical == "date" or "timestamp" in logical:
        result = "date" if logical == "date" else "timestamp"
    elif "fields" in kind:
        result = struct(json_columns(kind, named))
    elif kind["type"] in ("array", "list"):
        result = f"array<{part('items', 'element', 'elementType')}>"
    elif kind["type"] == "map":
        key = "string" if "values" in kind else part("key", "keyType")
        result = f"map<{key},{part('values', 'value', 'valueType')}>"
    else:
        result = part("type")
    if "name" in kind:
        named[kind["name"].split(".")[-1]] = result
    return result


def json_columns(schema: Any, named: dict[str, str]) -> Columns:
    return [(field["name"], json_type(field["type"], named)) for field in schema["fields"]]


def parquet(path: Path) -> Columns:
    return arrow_columns(pyarrow.parquet.read_schema(path))


def orc(path: Path) -> Columns:
    return arrow_columns(pyarrow.orc.ORCFile(path).schema)


def avro(path: Path) -> Columns:
    stream = io.BytesIO(path.read_bytes())

    def number() -> int:
        value = shift = 0
        while (byte := stream.read(1)[0]) & 0x80:
            value, shift = value | (byte & 0x7F) << shift, shift + 7
        value |= byte << shift
        return (value >> 1) ^ -(value & 1)

    if stream.read(4) != b"Obj\x01":
        raise ValueError("not an Avro container")
    count = number()
    if count < 0:
        number()
    metadata = {stream.read(number()): stream.read(number()) for _ in range(abs(count))}
    return json_columns(json.loads(metadata[b"avro.schema"]), {})


def iceberg(root: Path) -> Columns:
    files = [path.read_bytes() for path in root.glob("metadata/[!.]*.metadata.json*")]
    versions = [json.loads(gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data) for data in files]
    newest = max(versions, key=lambda version: (version["last-updated-ms"], len(version.get("metadata-log", []))))
    current = [schema for schema in newest.get("schemas", []) if schema["schema-id"] == newest["current-schema-id"]]
    return json_columns(current[0] if current else newest["schema"], {})


def delta(root: Path) -> Columns:
    for path in sorted(root.glob("_delta_log/[0-9]*"), reverse=True):
        if path.suffix == ".parquet":
            actions = pyarrow.parquet.read_table(path).to_pylist()
        elif path.suffix == ".json":
            actions = [json.loads(line) for line in path.read_text().splitlines() if line.strip()]
        else:
            continue
        for action in reversed(actions):
            if action.get("metaData"):
                return json_columns(json.loads(action["metaData"]["schemaString"]), {})
    raise ValueError("the log has no metaData action")


def hudi(root: Path) -> Columns:
    """From the newest base file, which has the schema of the commit that wrote it."""
    files = [path for path in root.rglob("[!.]*.parquet") if ".hoodie" not in path.parts]
    return parquet(max(files, key=lambda path: path.stem.rsplit("_")[-1]))


FILE_READERS: dict[str, Callable[[Path], Columns]] = {"parquet": parquet, "orc": orc, "avro": avro}
# Each with the folder that marks a table's root.
TABLE_READERS: dict[str, tuple[Callable[[Path], Columns], str]] = {
    "iceberg": (iceberg, "metadata"),
    "delta": (delta, "_delta_log"),
    "hudi": (hudi, ".hoodie"),
}
