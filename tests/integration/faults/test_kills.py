"""SIGKILL at random moments: 500 in all at full size, half of them on each store."""

import contextlib
import itertools
import random
import sqlite3
import subprocess
import threading
import time
from pathlib import Path

from botocore.exceptions import ConnectionError, HTTPClientError
from integration.faults.support import csv_lake, essence, partition_batch, partition_values, sized, table_input
from rigs.limno import write_files
from rigs.process import environment


def assert_file_is_sound(limno):
    if "://" not in limno.catalog:
        with contextlib.closing(sqlite3.connect(limno.catalog)) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def start_crawl(limno, lake):
    command = limno.command("crawl", lake, "--database", "db")
    return subprocess.Popen(command, env=environment(limno.env), stdout=subprocess.DEVNULL)


def kill_after(process, seconds):
    """Returns whether the process was still running."""
    time.sleep(seconds)
    process.kill()
    assert process.wait() in (0, -9)
    return process.returncode != 0


def write_until_killed(server, table, seconds):
    """Adds batch N and then updates the table to generation N, for N from 1. Returns the calls acknowledged."""
    killer = threading.Timer(seconds, server.process.kill)
    killer.start()
    acknowledged = 0
    with contextlib.suppress(ConnectionError, HTTPClientError):
        for n in itertools.count(1):
            server.glue.batch_create_partition(
                DatabaseName="db", TableName=table, PartitionInputList=partition_batch(n)
            )
            acknowledged += 1
            server.glue.update_table(DatabaseName="db", TableInput=table_input(table, n))
            acknowledged += 1
    killer.join()
    assert server.process.wait() == -9
    return acknowledged


def assert_whole(glue, name, acknowledged):
    table = glue.get_table(DatabaseName="db", Name=name)["Table"]
    generation = int(table["Parameters"]["generation"])
    assert table["StorageDescriptor"]["Columns"] == table_input(name, generation)["StorageDescriptor"]["Columns"]
    assert int(table["VersionId"]) == generation
    values = partition_values(glue, name)
    batches = len(values) // 20
    assert values == list(itertools.product(range(1, batches + 1), range(20)))
    assert partition_values(glue, name, Expression="item = 7") == values[7::20], "the index is in step"
    assert batches + generation in (acknowledged, acknowledged + 1)


def test_a_killed_server_loses_no_acknowledged_write(new_limno):
    rng = random.Random(1)
    limno = new_limno()
    with limno.serve() as server:
        server.glue.create_database(DatabaseInput={"Name": "db"})
    acknowledged = {}
    for name in [f"t{number}" for number in range(sized(4, 100))]:
        with limno.serve() as server:
            for earlier in list(acknowledged)[-1:]:
                assert_whole(server.glue, earlier, acknowledged[earlier])
            indexes = [{"IndexName": "by_item", "Keys": ["item"]}]
            server.glue.create_table(DatabaseName="db", TableInput=table_input(name), PartitionIndexes=indexes)
            acknowledged[name] = write_until_killed(server, name, rng.uniform(0.01, 0.1))
    with limno.serve() as server:
        for name, count in acknowledged.items():
            assert_whole(server.glue, name, count)
    assert_file_is_sound(limno)


def each_table(limno):
    """The definition and the partitions of each table, by its name."""
    return {
        name: [essence(it) for it in [table, *limno.partitions(f"db.{name}")]] for name, table in limno.tables().items()
    }


def test_a_killed_crawl_leaves_each_table_old_or_new_and_whole(new_limno, tmp_path):
    rng = random.Random(2)
    limno = new_limno()
    lake = tmp_path / "lake"
    versions = [write_files(tmp_path / column, csv_lake(6, 30, column)) for column in ("amount", "total_price")]

    @contextlib.contextmanager
    def lake_of(version):
        versions[version].rename(lake)
        yield
        lake.rename(versions[version])

    expected = []
    for version in (0, 1):
        with lake_of(version):
            start = time.monotonic()
            limno.crawl(lake)
            seconds = time.monotonic() - start
        expected.append(each_table(limno))
    assert all(expected[0][name] != expected[1][name] for name in expected[0])

    stored, version, kills = expected[1], 0, 0
    while kills < sized(4, 100):
        with lake_of(version):
            was_killed = kill_after(start_crawl(limno, lake), seconds * rng.uniform(0.3, 1))
        before, stored = stored, each_table(limno)
        assert stored.keys() == before.keys()
        for name, table in stored.items():
            assert table in (before[name], expected[version][name]), name
        assert was_killed or stored == expected[version]
        kills += was_killed
        # The kills gather around the commits, however busy the machine is.
        seconds *= 1.05 if stored == before else 0.8
        # Turning back after some tables were written shows whether their memory was written with them.
        if stored != before:
            version = 1 - version
    with lake_of(version):
        limno.crawl(lake)
    assert each_table(limno) == expected[version]
    assert_file_is_sound(limno)


def test_a_catalog_whose_creation_was_killed_can_be_used(new_limno, lake):
    rng = random.Random(3)
    write_files(lake, csv_lake(1, 2))
    kills = 0
    while kills < sized(2, 50):
        limno = new_limno()
        process = start_crawl(limno, lake)
        is_file = "://" not in limno.catalog
        while is_file and not Path(limno.catalog).exists() and process.poll() is None:
            time.sleep(0.0002)
        kills += kill_after(process, rng.uniform(0, 0.005 if is_file else 0.08))
        limno.crawl(lake)
        assert [partition["Values"] for partition in limno.partitions("db.t0")] == [["000"], ["001"]]
        assert_file_is_sound(limno)
