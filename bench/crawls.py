"""Crawls beside pyarrow, DuckDB and find. Limno is a whole process that writes a fresh catalog."""

import io
import itertools
import sys
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from rigs.minio import Minio
from rigs.process import Daemon, free_port, is_listening

from bench import lakes
from bench.harness import FOLDER, Bench, Benchmark, Run, agree, best_of
from bench.report import Row, at_most, beside

PARQUET_FILES, TEXT_FILES, MILLION = 20_000, 1_000, 1_000_000


def crawl_row(work: str, run: Run, files: int) -> Row:
    agree("files opened", run.json()["objects"]["opened"], files)
    return Row(work, "Limno", run.seconds, run.megabytes, f"{run.cpu_seconds / files * 1e6:,.0f} µs of CPU a file")


def peer_row(
    bench: Bench, own: Row, crawl: Run, peer: str, *source: str, goal: int | None, env: dict[str, str] | None = None
) -> Row:
    # Limno has warmed the cache.
    run = bench.time(sys.executable, FOLDER / "peers.py", peer, *source, env=env)
    (table,) = crawl.json()["tables"]
    columns = {column["Name"]: column["Type"] for column in table["definition"]["StorageDescriptor"]["Columns"]}
    agree(f"columns, beside {peer}", columns, run.json()["columns"])
    agree("partitions", table["partitions"], table["files"] // 4)
    return beside(own, f"{peer} {version(peer)}", run.json()["seconds"], run.megabytes, goal)


def against_peers(bench: Bench, lake: Path, files: int, file_format: str, goal: int) -> list[Row]:
    crawl = best_of(lambda: bench.limno("crawl", lake))
    rows = [crawl_row(f"{files:,} files", crawl, files)]
    for peer, its_goal in (("pyarrow", goal), ("duckdb", None)) if bench.with_peers else ():
        rows.append(peer_row(bench, rows[0], crawl, peer, file_format, str(lake / "events"), goal=its_goal))
    return rows


def parquet(bench: Bench) -> Iterator[Row]:
    """Parquet files of 30 columns, four in each partition."""
    files = bench.scaled(PARQUET_FILES)
    own, *peers = against_peers(bench, bench.input(lakes.parquet, files), files, "parquet", goal=10)
    yield replace(own, goal=at_most(own.megabytes or 0, 150, " MB"))
    yield from peers


def csv(bench: Bench) -> Iterator[Row]:
    """CSV files of 1,000 rows and 10 columns."""
    files = bench.scaled(TEXT_FILES)
    yield from against_peers(bench, bench.input(lakes.csv, files), files, "csv", goal=3)


def json(bench: Bench) -> Iterator[Row]:
    """Gzip JSON files of 500 records and 10 fields."""
    files = bench.scaled(TEXT_FILES)
    yield from against_peers(bench, bench.input(lakes.json_gzip, files), files, "json", goal=3)


def minio_data(bench: Bench) -> Path:
    files = bench.scaled(PARQUET_FILES)
    lake = bench.input(lakes.parquet, files)

    def bucket(folder: Path, _: int) -> None:
        with Minio(folder) as minio:
            minio.s3.create_bucket(Bucket="lake")
            # MinIO unpacks an archive far quicker than it takes the objects one by one.
            for paths in itertools.batched(lake.rglob("*.parquet"), 1000):
                packed = io.BytesIO()
                with tarfile.open(fileobj=packed, mode="w", format=tarfile.USTAR_FORMAT) as archive:
                    for path in paths:
                        archive.add(path, path.relative_to(lake))
                unpack = {"snowball-auto-extract": "true"}
                minio.s3.put_object(Bucket="lake", Key="files.tar", Body=packed.getvalue(), Metadata=unpack)

    return bench.input(bucket, files)


@contextmanager
def delayed_s3(bench: Bench, data: Path) -> Iterator[tuple[Any, dict[str, str]]]:
    """A proxy that adds 20 ms to each request to a MinIO of this data, and the environment that leads to it."""
    port = free_port()
    with (
        Minio(data) as minio,
        Daemon([sys.executable, FOLDER / "delay_proxy.py", port, minio.port, 0.02], bench.new_file()) as proxy,
    ):
        proxy.wait_until(lambda: is_listening(port))
        yield proxy, {"AWS_ENDPOINT_URL_S3": f"http://127.0.0.1:{port}"}


def s3(bench: Bench) -> Iterator[Row]:
    """The Parquet lake on MinIO, behind a proxy that adds 20 ms to each request. pyarrow has 32 threads."""
    files = bench.scaled(PARQUET_FILES)
    with delayed_s3(bench, minio_data(bench)) as (proxy, env):
        first = bench.limno("crawl", "s3://lake/", env=env)
        reads, listings = (proxy.output().split().count(kind) for kind in ("object", "list"))
        crawl = min(first, bench.limno("crawl", "s3://lake/", env=env), key=lambda run: run.seconds)
        own = crawl_row(f"{files:,} files", crawl, files)
        result = f"{own.result}; {reads:,} reads, {listings:,} listings"
        yield replace(own, result=result, goal=at_most(reads / files, 1, " read a file"))
        if bench.with_peers:
            yield peer_row(bench, own, crawl, "pyarrow", "parquet", "s3://lake/events", goal=5, env=env)


def million(bench: Bench) -> Iterator[Row]:
    """A first crawl of small Parquet files (hard links), 100 in each partition."""
    files = bench.scaled(MILLION, 10)

    def crawl(count: int) -> Row:
        lake = bench.input(lakes.many_files, count)
        return crawl_row(f"{count:,} files", best_of(lambda: bench.limno("crawl", lake)), count)

    yield (tenth := crawl(files // 10))
    whole = crawl(files)
    ratio = whole.seconds / tenth.seconds
    goal = f"{at_most(ratio, 11)}; {at_most(whole.megabytes or 0, 500, ' MB')}"
    yield replace(whole, result=f"{whole.result}; {ratio:.1f}x the time of a tenth", goal=goal)


def unchanged(bench: Bench) -> Iterator[Row]:
    """The million files again, with nothing changed."""
    files = bench.scaled(MILLION, 10)
    lake, catalog = bench.input(lakes.many_files, files), bench.new_file()
    bench.limno("crawl", lake, catalog=catalog)
    crawl = best_of(lambda: bench.limno("crawl", lake, catalog=catalog))
    find = best_of(lambda: bench.time("find", lake, "-type", "f", "-printf", "%s %T@\\n"))
    objects = crawl.json()["objects"]
    agree("files listed and opened", (objects["listed"], objects["opened"]), (find.output.read_text().count("\n"), 0))
    ratio = crawl.seconds / find.seconds
    result = f"{ratio:.2f}x find's time; {catalog.stat().st_size / files:.0f} bytes a file in the catalog"
    yield Row(f"{files:,} files", "Limno", crawl.seconds, crawl.megabytes, result, at_most(ratio, 1.5))
    yield Row(f"{files:,} files", "find, with sizes and times", find.seconds)


def startup(bench: Bench) -> Iterator[Row]:
    """A whole crawl of a lake of three files."""
    for generate in (lakes.csv, lakes.parquet, lakes.orc):
        lake = bench.input(generate, 3)
        yield crawl_row(generate.__name__, best_of(lambda: bench.limno("crawl", lake)), 3)  # noqa: B023


def generate_inputs(bench: Bench) -> None:
    files = bench.scaled(MILLION, 10)
    for count in (files // 10, files):
        bench.input(lakes.many_files, count)
    for generate in (lakes.csv, lakes.json_gzip):
        bench.input(generate, bench.scaled(TEXT_FILES))
    minio_data(bench)


BENCHMARKS: list[Benchmark] = [parquet, csv, json, s3, million, unchanged, startup]
