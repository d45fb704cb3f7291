"""The table that the API benchmarks use: ten columns, partitioned by day and by ten regions."""

import itertools
import random
from collections.abc import Iterator
from typing import Any

from bench.load import call, send

TABLE = {"DatabaseName": "default", "TableName": "events"}
COLUMNS = [f"field_{number}" for number in range(10)]
REGIONS = 10
BATCH = 100
FIRST_DAY = 10_000_000  # Days are numbers of one length, so that a million of them sort as text.

GET_TABLE = call("GetTable", DatabaseName="default", Name="events")


def descriptor(folder: str) -> dict[str, object]:
    return {
        "Columns": [{"Name": name, "Type": "string"} for name in COLUMNS],
        "Location": f"s3://lake/events/{folder}",
        "InputFormat": "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
        "OutputFormat": "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat",
        "SerdeInfo": {"SerializationLibrary": "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe"},
    }


def create(glue: Any, keys: tuple[str, ...] = ("dt", "region"), **options: object) -> None:
    glue.create_database(DatabaseInput={"Name": "default"})
    columns = [{"Name": name, "Type": "string"} for name in keys]
    table = {"Name": "events", "PartitionKeys": columns, "StorageDescriptor": descriptor("")}
    glue.create_table(DatabaseName="default", TableInput=table, **options)


def values(number: int) -> tuple[str, ...]:
    return str(FIRST_DAY + number // REGIONS), f"r{number % REGIONS}"


def batches(partitions: int) -> Iterator[tuple[tuple[str, ...], ...]]:
    return itertools.batched(map(values, range(partitions)), BATCH)


def additions(all_batches: Iterator[tuple[tuple[str, ...], ...]]) -> Iterator[str]:
    # Filling in text is what lets Python write ten million partitions.
    entry = {"Values": ["@values"], "StorageDescriptor": descriptor("@folder/")}
    whole = call("BatchCreatePartition", **TABLE, PartitionInputList=[entry])
    start = whole.index('{"Values"')
    head, template, tail = whole[:start], whole[start:-2].replace("@values", "%s").replace("@folder", "%s"), whole[-2:]
    for batch in all_batches:
        yield head + ",".join(template % ('","'.join(each), "/".join(each)) for each in batch) + tail


def add_all(port: int, all_batches: Iterator[tuple[tuple[str, ...], ...]]) -> None:
    for some in itertools.batched(additions(all_batches), 1000):
        send(port, some, clients=2)


def day_ranges(partitions: int, wanted: int, count: int, key: str = "dt") -> list[str]:
    """Filters that each match `wanted` partitions, at a new place each time."""
    rng, days = random.Random(wanted), wanted // REGIONS
    starts = (FIRST_DAY + rng.randrange(partitions // REGIONS - days + 1) for _ in range(count))
    return [f"{key} >= '{start}' AND {key} < '{start + days}'" for start in starts]


def get_partitions(filters: list[str]) -> list[str]:
    return [call("GetPartitions", **TABLE, Expression=expression) for expression in filters]
