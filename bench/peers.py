"""peers.py PEER FORMAT LOCATION: infers a table's columns from all of its files, and prints them with the seconds.

Start-up and imports are not timed, and quick work is repeated for its best time.
"""

import json
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pyarrow
import pyarrow.dataset
import pyarrow.fs

MAX_RUNS, ENOUGH_SECONDS = 5, 2
S3_THREADS = 32
HIVE_TYPES = {"int64": "bigint", "bool": "boolean", "varchar": "string"}


def with_pyarrow(file_format: str, location: str) -> dict[str, str]:
    filesystem, threads = None, os.process_cpu_count()
    if location.startswith("s3://"):
        filesystem = pyarrow.fs.S3FileSystem(endpoint_override=os.environ["AWS_ENDPOINT_URL_S3"], region="us-east-1")
        location, threads = location.removeprefix("s3://"), S3_THREADS
        pyarrow.set_io_thread_count(threads)
    dataset = pyarrow.dataset.dataset(location, format=file_format, filesystem=filesystem, partitioning="hive")
    with ThreadPoolExecutor(threads) as pool:
        schemas = list(pool.map(lambda fragment: fragment.physical_schema, dataset.get_fragments()))
    return {field.name: str(field.type) for field in pyarrow.unify_schemas(schemas, promote_options="permissive")}


def with_duckdb(file_format: str, location: str) -> dict[str, str]:
    query = f"DESCRIBE FROM read_{file_format}(?, union_by_name = true, hive_partitioning = false)"
    return {name: kind.lower() for name, kind, *_ in duckdb.connect().execute(query, [f"{location}/**"]).fetchall()}


def main(peer: str, file_format: str, location: str) -> None:
    infer = {"pyarrow": with_pyarrow, "duckdb": with_duckdb}[peer]
    times: list[float] = []
    while len(times) < MAX_RUNS and sum(times) < ENOUGH_SECONDS:
        start = time.perf_counter()
        columns = infer(file_format, location)
        times.append(time.perf_counter() - start)
    seconds = min(times)
    print(json.dumps({"seconds": seconds, "columns": {name: HIVE_TYPES.get(it, it) for name, it in columns.items()}}))


if __name__ == "__main__":
    main(*sys.argv[1:])
