"""What a job costs others who use the catalog, and what other targets and tables cost a crawl."""

import shutil
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from rigs.limno import PROGRAM, Limno
from rigs.minio import Minio
from rigs.postgres import Postgres

from bench import lakes
from bench.crawls import delayed_s3
from bench.events import TABLE
from bench.growth import MAX_GROWTH
from bench.harness import Bench, Benchmark, Run, agree, best_of
from bench.load import peak_megabytes
from bench.report import Row, at_most, duration

PARTITIONS, TABLES, S3_TARGETS, LOCAL_TARGETS = 200_000, 20_000, 200, 8_000
MAX_WAIT_MS = 100
# Long enough to leave the cores to the job, and short enough to meet any wait that matters.
PAUSE_SECONDS = 0.005


class Neighbour:
    """Writes to a small table through a server, again and again, while jobs run on the same catalog."""

    def __init__(self, bench: Bench, who: str, limno: Any, server: Any) -> None:
        self.bench, self.who, self.limno, self.server = bench, who, limno, server
        self.glue = server.client("glue", read_timeout=3600)
        self.glue.create_database(DatabaseInput={"Name": "neighbour"})
        self.glue.create_table(DatabaseName="neighbour", TableInput={"Name": "small"})

    def write_until(self, done: threading.Event) -> list[float]:
        latencies: list[float] = []
        while not latencies or not done.wait(PAUSE_SECONDS):
            table = {"Name": "small", "Description": str(time.time_ns())}
            start = time.perf_counter()
            self.glue.update_table(DatabaseName="neighbour", TableInput=table, SkipArchive=True)
            latencies.append(time.perf_counter() - start)
        return latencies

    def beside(self, work: str, job: Callable[[], Run]) -> tuple[Row, Run]:
        done = threading.Event()
        with ThreadPoolExecutor() as pool:
            writes = pool.submit(self.write_until, done)
            try:
                run = job()
            finally:
                done.set()
        latencies = writes.result()
        result = f"the slowest of {len(latencies):,} writes took {duration(max(latencies))}"
        goal = at_most(max(latencies) * 1e3, MAX_WAIT_MS, " ms")
        return Row(work, self.who, run.seconds, run.megabytes, result, goal), run

    def command(self, *arguments: object) -> Run:
        return self.bench.limno(*arguments, catalog=self.limno.catalog)

    def crawl(self, work: str, lake: Path, expected: list[tuple[str, int]]) -> Row:
        row, run = self.beside(work, partial(self.command, "crawl", lake))
        agree("actions and partitions", [(it["action"], it["partitions"]) for it in run.json()["tables"]], expected)
        return row

    def create_index(self) -> Run:
        def status() -> str:
            indexes = self.server.glue.get_partition_indexes(**TABLE)["PartitionIndexDescriptorList"]
            return next(str(index["IndexStatus"]) for index in indexes if index["IndexName"] == "by_region")

        start = time.perf_counter()
        self.glue.create_partition_index(**TABLE, PartitionIndex={"IndexName": "by_region", "Keys": ["region"]})
        while status() == "CREATING":
            time.sleep(0.02)
        seconds = time.perf_counter() - start
        agree("the index's status", status(), "ACTIVE")
        return Run(seconds, 0, peak_megabytes(self.server), self.server.log)


def waits_on(bench: Bench, who: str, new_catalog: Callable[[], object]) -> Iterator[Row]:
    @contextmanager
    def new_neighbour() -> Iterator[Neighbour]:
        limno = Limno(bench.new_file(), new_catalog())
        with limno.serve() as server:
            yield Neighbour(bench, who, limno, server)

    partitions, tables, dump = bench.scaled(PARTITIONS), bench.scaled(TABLES), bench.new_file()
    lake = bench.input(lakes.many_partitions, partitions)
    # The input is kept between runs, so this folder must not outlive one, even if that was interrupted.
    added = lake / "events" / f"dt={lakes.day(-1)}"
    shutil.rmtree(added, ignore_errors=True)
    with new_neighbour() as neighbour:
        yield neighbour.crawl(f"A first crawl of {partitions:,} partitions", lake, [("created", partitions)])
        yield neighbour.crawl("An unchanged crawl", lake, [("unchanged", partitions)])
        (added / "region=r0").mkdir(parents=True)
        (added / "region=r0" / "part.parquet").write_bytes(lakes.as_parquet(lakes.records(0, 10, columns=11)))
        yield neighbour.crawl("A crawl that finds a new column", lake, [("updated", partitions + 1)])
        shutil.rmtree(added)
        yield neighbour.beside("CreatePartitionIndex", neighbour.create_index)[0]
        neighbour.glue.delete_database(Name="neighbour")
        bench.time(PROGRAM, "export", dump, "--catalog", neighbour.limno.catalog)
    with new_neighbour() as neighbour:
        yield neighbour.beside("An import of its dump", partial(neighbour.command, "import", "dump", dump))[0]
        found = neighbour.glue.get_partitions(**TABLE, Expression=f"dt = '{lakes.day(-1)}'")["Partitions"]
        agree("imported partitions of the added day", len(found), 1)
    with new_neighbour() as neighbour:
        lake = bench.input(lakes.tables, tables)
        yield neighbour.crawl(f"A first crawl of {tables:,} tables", lake, [("created", 0)] * tables)


def waits(bench: Bench) -> Iterator[Row]:
    """Each job's own time, and the longest that a small write to another table took meanwhile."""
    yield from waits_on(bench, "Limno", bench.new_file)
    with Postgres(syncs=True) as postgres:
        yield from waits_on(bench, "Limno on PostgreSQL", lambda: postgres.url(postgres.new_database()))


def checked(run: Run, action: str, tables: int) -> Run:
    agree("actions", [table["action"] for table in run.json()["tables"]], [action] * tables)
    return run


def compared(base: tuple[str, Run], other: tuple[str, Run], relation: str, goal: float) -> Iterator[Row]:
    yield Row(base[0], "Limno", base[1].seconds, base[1].megabytes)
    work, run = other
    ratio = run.seconds / base[1].seconds
    yield Row(work, "Limno", run.seconds, run.megabytes, f"{ratio:.1f}x the time {relation}", at_most(ratio, goal))


def bucket_of_tables(bench: Bench) -> tuple[Path, list[str]]:
    """MinIO's data, and the URL of each table in it."""
    count = bench.scaled(S3_TARGETS)
    lake = bench.input(lakes.tables, count)

    def tables_bucket(folder: Path, _: int) -> None:
        with Minio(folder) as minio:
            minio.s3.create_bucket(Bucket="lake")
            minio.put("lake", {str(path.relative_to(lake)): path.read_bytes() for path in lake.glob("*/*")})

    return bench.input(tables_bucket, count), sorted(f"s3://lake/{folder.name}/" for folder in lake.iterdir())


def s3_targets(bench: Bench) -> Iterator[Row]:
    data, urls = bucket_of_tables(bench)
    with delayed_s3(bench, data) as (_, env):
        one, many = (
            checked(best_of(partial(bench.limno, "crawl", *each, env=env)), "created", len(urls))
            for each in (["s3://lake/"], urls)
        )
    work = f"{len(urls):,} tables on S3"
    return compared((f"{work}, as one target", one), (f"{work}, a target each", many), "of one target", 2)


def local_sizes(bench: Bench) -> tuple[int, int]:
    count = bench.scaled(LOCAL_TARGETS, 16)
    return count // 4, count


def local_targets(bench: Bench) -> Iterator[Row]:
    def recrawl(count: int) -> tuple[str, Run]:
        folders = sorted(bench.input(lakes.tables, count).iterdir())
        crawl = partial(bench.limno, "crawl", *folders, catalog=bench.new_file())
        checked(crawl(), "created", count)
        return f"A recrawl of {count:,} local targets", checked(best_of(crawl), "unchanged", count)

    quarter, whole = map(recrawl, local_sizes(bench))
    return compared(quarter, whole, "of a quarter", MAX_GROWTH)


def one_file(bench: Bench) -> Iterator[Row]:
    def crawl(catalog: Path) -> Run:
        (folder := bench.new_file()).mkdir()
        (folder / "part.csv").write_text("id,name\n1,ann\n")
        return checked(bench.limno("crawl", folder, catalog=catalog), "created", 1)

    tables, full, empty = bench.scaled(TABLES), bench.new_file(), Limno(bench.new_file())
    bench.limno("crawl", bench.input(lakes.tables, tables), catalog=full)
    with empty.serve() as server:
        server.glue.create_database(DatabaseInput={"Name": "default"})
    alone = best_of(lambda: crawl(shutil.copyfile(empty.catalog, bench.new_file())))
    among = best_of(lambda: crawl(full))
    work = "One file, into a database of"
    return compared((f"{work} no tables", alone), (f"{work} {tables:,} tables", among), "with none", 1.5)


def targets(bench: Bench) -> Iterator[Row]:
    """Many targets, on MinIO behind a delay of 20 ms and on disk; and a small crawl into a large database."""
    for measure in (s3_targets, local_targets, one_file):
        yield from measure(bench)


def generate_inputs(bench: Bench) -> None:
    bench.input(lakes.many_partitions, bench.scaled(PARTITIONS))
    for count in (bench.scaled(TABLES), *local_sizes(bench)):
        bench.input(lakes.tables, count)
    bucket_of_tables(bench)


BENCHMARKS: list[Benchmark] = [waits, targets]
