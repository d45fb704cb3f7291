"""Scores Limno's classifiers on a folder of public test files, and its delimiters beside DuckDB's.

The folder may hold parquet/, orc/, avro/, iceberg/, delta/, hudi/ and csv/. In csv/, each NAME-dialects.txt
annotates the files of NAME/, in the format of the CSVsniffer project.
"""

import argparse
import csv
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from tools import schemas
from tools.schemas import Columns

LIMNO = os.environ.get("LIMNO", str(Path(__file__).parents[1] / "build" / "limno"))
DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "vslash": "|", "colon": ":", "nsign": "#"}
# What Limno gives a single column, which reads the same under any delimiter that it lacks.
UNUSED_DELIMITER = "\x01"


@dataclass
class Score:
    name: str
    total: int = 0
    misses: list[str] = field(default_factory=list)

    def count(self, path: Path, found: object, expected: object) -> None:
        self.total += 1
        if found != expected:
            self.misses.append(f"{path.name}: expected {expected!r}, found {found!r}")


def crawl(path: Path) -> list[Any]:
    """The Glue TableInput of each table that Limno finds. A file is crawled apart from its siblings."""
    with tempfile.TemporaryDirectory() as scratch:
        if path.is_file():
            folder = Path(scratch, "sample")
            folder.mkdir()
            shutil.copyfile(path, folder / f"data{path.suffix}")
            path = folder
        command = [LIMNO, "crawl", str(path), "--dry-run", "--json", "--catalog", f"{scratch}/catalog.db"]
        output = subprocess.run(command, capture_output=True, check=False).stdout
    return [table["definition"] for table in json.loads(output or "{}").get("tables", [])]


def comparable(columns: Columns, ordered: bool) -> Columns:
    """Catalogs ignore case, Hive spells odd names with underscores, and Arrow reads char and varchar as string."""

    def plain(text: str) -> str:
        return re.sub(r"[^\w<>:,()]", "_", re.sub(r"\b(var)?char\(\d+\)", "string", text.lower()))

    result = []
    seen: Counter[str] = Counter()
    for spelled, kind in columns:
        name = plain(spelled.strip())
        seen[name] += 1  # Names that differ only in case are numbered.
        result.append((name if seen[name] == 1 else f"{name}_{seen[name]}", plain(kind)))
    return result if ordered else sorted(result)


def score_schema(score: Score, path: Path, expected: Columns) -> None:
    tables = crawl(path)
    columns = tables[0]["StorageDescriptor"]["Columns"] + tables[0].get("PartitionKeys", []) if tables else []
    # A table's partition columns move to the end.
    found = comparable([(column["Name"], column["Type"]) for column in columns], path.is_file())
    wanted = comparable(expected, path.is_file())
    if found != wanted and sorted(found) != sorted(wanted):
        found, wanted = [it for it in found if it not in wanted], [it for it in wanted if it not in found]
    score.count(path, found, wanted)


def score_files(folder: Path) -> Score:
    score = Score(folder.name)
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        try:
            expected = schemas.FILE_READERS[folder.name](path)
        except (pa.ArrowException, OSError, ValueError, KeyError, TypeError):
            continue  # Not a valid file of this format, so it has no right answer.
        score_schema(score, path, expected)
    return score


def unpack(folder: Path, into: Path) -> None:
    for archive in folder.glob("*.zip"):
        shutil.unpack_archive(archive, into / archive.name)
    for archive in folder.glob("*.tar*"):
        tar = into / "archive.tar"
        tar.write_bytes(pa.input_stream(str(archive)).read())
        shutil.unpack_archive(tar, into / archive.name, filter="data")


def score_tables(folder: Path) -> Score:
    score = Score(folder.name)
    read, marker = schemas.TABLE_READERS[folder.name]
    with tempfile.TemporaryDirectory() as scratch:
        unpack(folder, Path(scratch))
        for found in sorted([*folder.rglob(marker), *Path(scratch).rglob(marker)]):
            root = found.parent
            if found.is_dir() and not {"__MACOSX", ".hoodie"} & set(root.parts):
                score_schema(score, root, read(root))
    return score


def annotated_files(folder: Path) -> Iterator[tuple[Path, str]]:
    for annotations in sorted(folder.glob("*-dialects.txt")):
        lines = [line for line in annotations.read_text(errors="replace").splitlines() if not line.startswith("#")]
        for row in csv.DictReader(lines, delimiter="|", quoting=csv.QUOTE_NONE):
            path = folder / annotations.name.removesuffix("-dialects.txt") / row["file_name"]
            if path.is_file():
                yield path, DELIMITERS.get(row["fields_delimiter"], row["fields_delimiter"])


def limno_delimiter(path: Path) -> str | None:
    for table in crawl(path):
        parameters = table["StorageDescriptor"].get("SerdeInfo", {}).get("Parameters", {})
        delimiter: str | None = parameters.get("separatorChar", parameters.get("field.delim"))
        return "," if delimiter == UNUSED_DELIMITER and len(table["StorageDescriptor"]["Columns"]) == 1 else delimiter
    return None


def duckdb_delimiter(path: Path) -> str | None:
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copyfile(path, f"{scratch}/data.csv")  # DuckDB takes brackets in a name for a pattern.
        query = "SELECT Delimiter FROM sniff_csv(?, ignore_errors=true, strict_mode=false)"
        try:
            return str(duckdb.execute(query, [copy]).fetchall()[0][0])
        except (duckdb.Error, UnicodeError):
            return None


def score_delimiters(folder: Path) -> tuple[Score, Score]:
    ours, theirs = Score("csv"), Score(f"csv, by DuckDB {duckdb.__version__}")
    for path, delimiter in annotated_files(folder):
        ours.count(path, limno_delimiter(path), delimiter)
        theirs.count(path, duckdb_delimiter(path), delimiter)
    return ours, theirs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    scores = [score_files(folder / name) for name in schemas.FILE_READERS]
    scores += [score_tables(folder / name) for name in schemas.TABLE_READERS]
    ours, theirs = score_delimiters(folder / "csv")
    scores = [score for score in [*scores, ours] if score.total]
    if not scores:
        parser.error(f"{folder} holds no test files; see --help for the layout")
    for score in scores:
        for miss in score.misses:
            print(f"miss: {score.name}/{miss[:400]}")
    for score in [*scores, theirs] if theirs.total else scores:
        print(f"{score.name:24} {score.total - len(score.misses):4} of {score.total} right")
    return 0


if __name__ == "__main__":
    sys.exit(main())
