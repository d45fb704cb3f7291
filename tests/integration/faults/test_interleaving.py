"""Crawls beside each other, beside writers and readers, and beside a held lock."""

import contextlib
import itertools
import json
import random
import shutil
import sqlite3
import subprocess
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from botocore.exceptions import ClientError
from cases.catalogs import ROWS, columns, values
from cases.edits import about, actions, edit_partition, get_distinct, get_partition, set_distinct
from cases.files import csv, jsonl, parquet
from integration.faults.support import sized
from rigs.limno import Limno, write_files
from rigs.process import environment

TABLES = ("orders", "visits")
DAYS = 4
BATCHES, ITEMS = 60, 100


def start(limno, *arguments):
    command = limno.command(*arguments)
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, env=environment(limno.env), **options)


def finish(process):
    """Returns whether the process was killed. It must not have failed."""
    _, errors = process.communicate(timeout=600)
    assert process.returncode in (0, -9), errors
    return process.returncode != 0


def rows(table, count):
    return f"id,{table}_name\n" + "1,Ash\n" * count


class Scene:
    """A lake and a catalog, and those who work on them. Each role does one step a call, with its own random numbers."""

    def __init__(self, limno, glue, lake):
        self.limno, self.glue, self.lake = limno, glue, lake
        self.numbers = itertools.count(1)
        # What was acknowledged, by table and day; the day None stands for the table itself.
        self.parameters, self.distinct = {}, {}
        self.crawls, self.kills = [], []
        write_files(lake, {f"{table}/day={day}/a.csv": rows(table, 1) for table in TABLES for day in range(DAYS)})
        began = time.monotonic()
        limno.crawl(lake)
        self.seconds = time.monotonic() - began

    def pause(self, rng):
        """About as long as a crawl, so that the steps overlap however busy the machine is."""
        time.sleep(rng.uniform(0, self.seconds))

    def crawl(self, rng):
        target = self.lake / rng.choice(["", "", *TABLES])
        behavior = rng.choice(["deprecate", "delete"])
        process = start(self.limno, "crawl", target, "--database", "db", "--delete-behavior", behavior)
        if rng.random() < 0.4:
            self.pause(rng)
            process.kill()
        (self.kills if finish(process) else self.crawls).append(target)

    def overwrite(self, rng):
        """As Spark does: in place, or through a staging folder that replaces the partition's."""
        table = rng.choice(TABLES)
        # The days beyond the first ones come and go for good.
        day = rng.randrange(DAYS + 2)
        folder, name = self.lake / table / f"day={day}", f"part-{next(self.numbers)}.csv"
        if day >= DAYS and folder.exists():
            shutil.rmtree(folder)
        elif rng.random() < 0.5:
            shutil.rmtree(folder, ignore_errors=True)
            write_files(folder, {f"_temporary/0/{name}": rows(table, rng.randint(1, 9))})
            self.pause(rng)
            (folder / "_temporary/0" / name).rename(folder / name)
            shutil.rmtree(folder / "_temporary")
        else:
            staged = write_files(self.lake / table / ".spark-staging", {name: rows(table, rng.randint(1, 9))})
            shutil.rmtree(folder, ignore_errors=True)
            self.pause(rng)
            staged.rename(folder)

    def edit(self, rng):
        table, day, number = rng.choice(TABLES), rng.choice([None, *range(DAYS)]), next(self.numbers)
        place, name = None if day is None else [str(day)], f"edit_{rng.randrange(20)}"
        try:
            if rng.random() < 0.3:
                set_distinct(self.glue, number, place, table)
                self.distinct[table, day] = number
            else:
                self.set_parameter(table, place, {name: str(number)})
                self.parameters[table, day, name] = str(number)
        except ClientError as error:
            # A crawl may get in between the read and the write, and a partition may be away.
            expected = "ConcurrentModificationException" if day is None else "EntityNotFoundException"
            assert error.response["Error"]["Code"] == expected, error
        time.sleep(rng.uniform(0, self.seconds / 4))

    def set_parameter(self, name, place, parameter):
        if place:
            return edit_partition(self.glue, lambda it: it["Parameters"].update(parameter), place, name)
        table = self.glue.get_table(DatabaseName="db", Name=name)["Table"]
        table["Parameters"] |= parameter
        allowed = self.glue.meta.service_model.shape_for("TableInput").members
        definition = {key: value for key, value in table.items() if key in allowed}
        self.glue.update_table(DatabaseName="db", TableInput=definition, VersionId=table["VersionId"])

    def has_seen_enough(self):
        return len(self.crawls) >= sized(30, 2000) and len(self.kills) >= sized(5, 300) and len(self.distinct) >= 3

    def play(self, seed):
        over = threading.Event()

        def repeat(step, rng):
            try:
                while not over.is_set() and not self.has_seen_enough():
                    step(rng)
            finally:
                over.set()

        steps = [self.crawl, self.crawl, self.crawl, self.overwrite, self.edit]
        with ThreadPoolExecutor(len(steps)) as pool:
            list(pool.map(repeat, steps, [random.Random(f"{seed} {number}") for number in range(len(steps))]))


@pytest.mark.parametrize("seed", range(sized(1, 3)))
def test_crawls_a_writer_edits_and_kills_lose_nothing(new_limno, lake, seed):
    limno = new_limno()
    with limno.serve() as server:
        scene = Scene(limno, server.glue, lake)
        scene.play(seed)
        limno.crawl(lake)

        tables = limno.tables()
        assert tuple(tables) == TABLES
        for name, table in tables.items():
            assert "DEPRECATED_BY_CRAWLER" not in table["Parameters"]
            assert values(limno, name) == sorted(it.name.removeprefix("day=") for it in (lake / name).iterdir())

        def parameter(table, day, name):
            entity = tables[table] if day is None else get_partition(server.glue, [str(day)], table)
            return entity.get("Parameters", {}).get(name)

        def distinct(table, day):
            return get_distinct(server.glue, None if day is None else [str(day)], table)

        assert {place: parameter(*place) for place in scene.parameters} == scene.parameters
        assert {place: distinct(*place) for place in scene.distinct} == scene.distinct
        assert set(actions(limno.crawl(lake)).values()) == {"unchanged"}


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """A folder with a lake of one table of many partitions, and the dump of its catalog."""
    folder = tmp_path_factory.mktemp("large")
    write_files(folder, {"a.csv": ROWS})
    for batch, item in itertools.product(range(BATCHES), range(ITEMS)):
        (partition := folder / f"lake/t/batch={batch}/item={item}").mkdir(parents=True)
        (partition / "a.csv").hardlink_to(folder / "a.csv")
    limno = Limno(folder)
    limno.crawl(folder / "lake")
    limno.run("export", "dump.jsonl")
    return folder


def count_batches(glue):
    """From one page, which has a partition of each batch. None if there is no table."""
    try:
        page = glue.get_partitions(**about("t"), Expression="item = '7'", ExcludeColumnSchema=True)
    except glue.exceptions.EntityNotFoundException:
        return None
    assert "NextToken" not in page
    return len(page["Partitions"])


def watch(glue, process, seconds=None):
    """The counts that a reader sees until the process has ended, or has been killed after so many seconds."""
    killer = threading.Timer(seconds or 600, process.kill)
    killer.start()
    seen = set()
    try:
        while process.poll() is None:
            seen.add(count_batches(glue))
    finally:
        killer.cancel()
        process.kill()
    finish(process)
    return seen | {count_batches(glue)}


@pytest.mark.parametrize("job", ["first crawl", "later crawl", "import"])
def test_a_reader_sees_all_new_partitions_or_none(new_limno, large, job):
    rng = random.Random(4)
    crawl = ["crawl", large / "lake", "--database", "db"]
    command = ["import", "dump", large / "dump.jsonl"] if job == "import" else crawl
    before = 1 if job == "later crawl" else None

    @contextlib.contextmanager
    def catalog():
        limno = new_limno()
        if before:
            limno.run(*crawl, "--exclude", "t/batch=[1-9]*/**")
        with limno.serve() as server:
            assert count_batches(server.glue) == before
            yield limno, server.glue

    with catalog() as (limno, glue):
        began = time.monotonic()
        assert watch(glue, start(limno, *command)) - {before} == {BATCHES}
        seconds = time.monotonic() - began

    for _ in range(sized(1, 20)):
        with catalog() as (limno, glue):
            # Each run is killed later than the last, among what the earlier ones left, until one has written.
            share = rng.uniform(0.4, 0.6)
            while count_batches(glue) == before:
                assert watch(glue, start(limno, *command), seconds * share) <= {before, BATCHES}
                assert share < 100, "no run writes the table"
                share *= 1.4
            lines = limno.run("export", "-", "--skip-partition-statistics").stdout.splitlines()
            records = Counter(json.loads(line)["Type"] for line in lines)
            assert (records["Table"], records["Partition"]) == (1, BATCHES * ITEMS)


@contextlib.contextmanager
def write_lock_held(limno):
    if "://" not in limno.catalog:
        with contextlib.closing(sqlite3.connect(limno.catalog)) as database:
            database.execute("BEGIN IMMEDIATE")
            yield
        return
    command = ["psql", "-XAtq", "-v", "ON_ERROR_STOP=1", limno.catalog]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as psql:
        print("SELECT 'held' FROM pg_advisory_lock(1280134735);", file=psql.stdin, flush=True)
        assert psql.stdout.readline() == "held\n"
        yield


def test_an_unchanged_crawl_needs_no_write_lock(new_limno, lake):
    limno = new_limno()
    # The loose file is a finding, which is as it was too.
    limno.crawl(write_files(lake, {"t/d=1/a.csv": ROWS, "t/d=2/a.csv": ROWS, "t/a.csv": ROWS, "u/a.json": '{"a":1}'}))
    with write_lock_held(limno):
        assert actions(limno.crawl(lake, timeout=20)) == {"t": "unchanged", "u": "unchanged"}


def test_a_dry_run_needs_no_write_lock(new_limno, lake, tmp_path):
    limno, other = new_limno(), Limno(tmp_path / "other")
    limno.crawl(write_files(lake, {"t/d=1/a.csv": ROWS, "u/a.json": '{"a":1}'}))
    shutil.rmtree(lake / "u")
    other.crawl(write_files(lake, {"t/d=2/a.csv": "id,name,age\n1,Ash,4\n", "v/a.json": '{"b":1}'}), database="new")
    other.run("export", "dump.jsonl")
    write_files(limno.folder, {"stack.yaml": "Resources: {Db: {Type: AWS::Glue::Database}}"})
    before = limno.run("export", "-").stdout
    with write_lock_held(limno):
        report = limno.crawl(lake, "--dry-run", timeout=20)
        assert actions(report) == {"t": "updated", "u": "deprecated", "v": "created"}
        assert set(actions(limno.crawl(lake, "--dry-run", database="new", timeout=20)).values()) == {"created"}
        limno.run("import", "dump", other.folder / "dump.jsonl", "--dry-run", timeout=20)
        limno.run("deploy", "stack.yaml", "--dry-run", timeout=20)
    assert limno.run("export", "-").stdout == before


def partition_rows(limno):
    query = "SELECT owner, key, value FROM limno_partitions"
    if "://" in limno.catalog:
        return set(subprocess.check_output(["psql", "-XAtq", "-c", query, limno.catalog]).splitlines())
    with contextlib.closing(sqlite3.connect(limno.catalog)) as database:
        return set(database.execute(query))


@pytest.mark.parametrize("kind", [csv, jsonl, parquet])
def test_a_new_column_rewrites_no_partition(new_limno, lake, kind):
    limno, old, new = new_limno(), kind("id:int name"), kind("id:int name age:int")
    limno.crawl(write_files(lake, {f"t/d={day}/a.{old.format}": old.content("a") for day in range(20)}))
    before = partition_rows(limno)
    assert len(before) == 20
    limno.crawl(write_files(lake, {f"t/d=20/a.{new.format}": new.content("a")}))
    assert [columns(partition) for partition in limno.partitions("t")] == ["id:bigint name:string age:bigint"] * 21
    assert before < partition_rows(limno)
    assert actions(limno.crawl(lake)) == {"t": "unchanged"}
