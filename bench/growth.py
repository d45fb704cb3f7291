"""Work that has no peer, at a quarter of its size and at full size, to show what grows faster than its input."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from rigs.limno import Limno

from bench import lakes
from bench.harness import Bench, Benchmark, Generator, Run, agree, best_of
from bench.load import call, peak_megabytes, send
from bench.report import Row, at_most

# Four times the input, and some room for noise and for sorting.
MAX_GROWTH = 5


@dataclass(frozen=True)
class Lake:
    generate: Generator
    size: int
    unit: str = "files"

    def at_both_sizes(self, bench: Bench) -> Iterator[tuple[Path, int]]:
        size = bench.scaled(self.size, 16)
        for count in (size // 4, size):
            yield bench.input(self.generate, count), count


LAKES = {
    "orc": Lake(lakes.orc, 8_000),
    "avro": Lake(lakes.avro, 8_000),
    "xml": Lake(lakes.xml, 800),
    "logs": Lake(lakes.access_logs, 800),
    "bzip2": Lake(lakes.bzip2, 800),
    "wide": Lake(lakes.wide, 5_008, "columns"),
    "drifting": Lake(lakes.drifting, 8_000),
    "one_folder": Lake(lakes.one_folder, 1_000_000),
    "tables": Lake(lakes.tables, 50_000, "tables"),
    "parquet": Lake(lakes.parquet, 20_000),
}


def growth(bench: Bench, name: str, measure: Callable[[Path, int], Run], who: str = "Limno") -> Iterator[Row]:
    lake = LAKES[name]
    (small, quarter), (large, whole) = ((count, measure(folder, count)) for folder, count in lake.at_both_sizes(bench))
    ratio = whole.seconds / quarter.seconds
    yield Row(f"{small:,} {lake.unit}", who, quarter.seconds, quarter.megabytes)
    result = f"{ratio:.1f}x the time of a quarter"
    yield Row(f"{large:,} {lake.unit}", who, whole.seconds, whole.megabytes, result, at_most(ratio, MAX_GROWTH))


def crawl_growth(bench: Bench, name: str, columns: int | None, *options: object) -> Iterator[Row]:
    """Crawls a lake that is one table; of so many columns, if they are given."""

    def measure(lake: Path, files: int) -> Run:
        run = best_of(lambda: bench.limno("crawl", lake, *options))
        tables = run.json()["tables"]
        agree("files in each table", [table["files"] for table in tables], [files])
        agree("columns", tables[0]["columns"], columns or tables[0]["columns"])
        return run

    return growth(bench, name, measure)


def orc(bench: Bench) -> Iterator[Row]:
    """ORC files of 30 columns."""
    return crawl_growth(bench, "orc", 30)


def avro(bench: Bench) -> Iterator[Row]:
    """Avro files of 30 fields."""
    return crawl_growth(bench, "avro", 30)


def xml(bench: Bench) -> Iterator[Row]:
    """XML files of 500 records."""
    return crawl_growth(bench, "xml", 10)


def logs(bench: Bench) -> Iterator[Row]:
    """Apache access logs of 1,000 lines, with the built-in classifier."""
    return crawl_growth(bench, "logs", None)


def grok(bench: Bench) -> Iterator[Row]:
    """The same logs, with a custom Grok pattern."""
    pattern = r"%{IP:client} - %{NOTSPACE:user} \[%{HTTPDATE:time}\] %{QS:request} %{INT:status:int} %{GREEDYDATA:rest}"
    definition = bench.new_file()
    definition.write_text(json.dumps({"GrokClassifier": {"Classification": "access", "GrokPattern": pattern}}))
    return crawl_growth(bench, "logs", 6, "--classifier-file", definition)


def bzip2(bench: Bench) -> Iterator[Row]:
    """CSV files of 1,000 rows in bzip2."""
    return crawl_growth(bench, "bzip2", 10)


def drifting(bench: Bench) -> Iterator[Row]:
    """JSON files that each have a schema of their own."""
    return crawl_growth(bench, "drifting", None)


def one_folder(bench: Bench) -> Iterator[Row]:
    """One folder of small Parquet files (hard links)."""
    return crawl_growth(bench, "one_folder", 10)


def wide(bench: Bench) -> Iterator[Row]:
    """Three very wide tables of 40 files, in Parquet, CSV and JSON."""

    def measure(lake: Path, columns: int) -> Run:
        run = best_of(lambda: bench.limno("crawl", lake))
        agree("columns", [table["columns"] for table in run.json()["tables"]], [columns] * 3)
        return run

    return growth(bench, "wide", measure)


def tables(bench: Bench) -> Iterator[Row]:
    """A lake of many small tables."""

    def measure(lake: Path, count: int) -> Run:
        run = best_of(lambda: bench.limno("crawl", lake))
        agree("tables", len(run.json()["tables"]), count)
        return run

    return growth(bench, "tables", measure)


def search(bench: Bench) -> Iterator[Row]:
    """SearchTables for a word that only one table has; the median."""

    def measure(lake: Path, _: int) -> Run:
        limno = Limno(bench.new_file())
        limno.run("crawl", lake)
        with limno.serve() as server:
            found = server.glue.search_tables(SearchText="bbbbc")["TableList"]
            agree("tables found", [table["Name"] for table in found], ["table_bbbbc"])
            calls = send(server.port, [call("SearchTables", SearchText="bbbbc")] * 9)
            return Run(calls.median, 0, peak_megabytes(server), server.log)

    return growth(bench, "tables", measure)


def explain(bench: Bench) -> Iterator[Row]:
    """`limno explain` for the Parquet lake's table."""

    def measure(lake: Path, _: int) -> Run:
        catalog = bench.new_file()
        bench.limno("crawl", lake, catalog=catalog)
        return best_of(lambda: bench.limno("explain", "default.events", catalog=catalog))

    return growth(bench, "parquet", measure)


def doctor(bench: Bench) -> Iterator[Row]:
    """`limno doctor` on the Parquet lake, on the drifting one, and on the many tables."""
    for name in ("parquet", "drifting", "tables"):
        yield from growth(bench, name, lambda lake, _: best_of(lambda: bench.limno("doctor", lake)), f"Limno, {name}")


def generate_inputs(bench: Bench) -> None:
    for lake in LAKES.values():
        list(lake.at_both_sizes(bench))


BENCHMARKS: list[Benchmark] = [
    *(orc, avro, xml, logs, grok, bzip2, wide, drifting, one_folder),
    *(tables, search, explain, doctor),
]
