"""Spreads one crawl over a Spark cluster: spark-submit spark_crawl.py [--tasks N] LOCATION [OPTIONS OF limno crawl]

Executors run `limno worker` on prefixes, and the driver gives their summaries to `limno crawl`. This job only carries
lines and files between them; see docs/distributed.md.
"""

import argparse
import functools
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from pyspark import SparkContext, StorageLevel

# Several prefixes a task even out their sizes.
PREFIXES_A_TASK = 4


def summarise(worker: list[str], prefixes: Iterable[str]) -> Iterator[tuple[bytes, list[str]]]:
    """Yields the summaries of the prefixes, with the prefixes that the worker left to others."""
    with tempfile.TemporaryDirectory() as folder:
        listed, output = Path(folder, "prefixes"), Path(folder, "summaries")
        listed.write_text("\n".join(prefixes))
        done = subprocess.run([*worker, "--prefixes", listed, "--output", output], capture_output=True, text=True)
        if done.returncode != 0:
            raise RuntimeError(f"limno worker ended with status {done.returncode}\n{done.stderr}")
        yield output.read_bytes(), done.stdout.split()


def spread(spark: SparkContext, worker: list[str], tasks: int) -> Iterator[bytes]:
    """Goes down one level a round until there are prefixes enough for all tasks, which then do the rest."""
    prefixes = ["/"]
    while prefixes:
        command = [*worker, "--shallow"] if len(prefixes) < tasks * PREFIXES_A_TASK else worker
        shares = spark.parallelize(prefixes, min(tasks, len(prefixes)))
        shares = shares.mapPartitions(functools.partial(summarise, command)).persist(StorageLevel.DISK_ONLY)
        # Counting runs all tasks at once; the driver then fetches one result at a time, to keep its memory small.
        shares.count()
        prefixes = []
        for summaries, left in shares.toLocalIterator():
            prefixes += left
            yield summaries
        shares.unpersist()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--limno", default="limno", help="the program, on the driver and on every executor")
    parser.add_argument("--tasks", type=int, help="tasks a round (default: four times Spark's default parallelism)")
    for flag in ("--dry-run", "--json", "--strict"):
        parser.add_argument(flag, dest="crawl_only", action="append_const", const=flag, default=[])
    own, options = parser.parse_known_args()

    with tempfile.TemporaryDirectory() as folder:
        files = []
        with SparkContext(appName="limno crawl") as spark:
            tasks = own.tasks or 4 * spark.defaultParallelism
            for number, summaries in enumerate(spread(spark, [own.limno, "worker", *options], tasks)):
                files.append(Path(folder, str(number)))
                files[-1].write_bytes(summaries)
        return subprocess.run([own.limno, "crawl", *options, *own.crawl_only, "--summaries", *files]).returncode


if __name__ == "__main__":
    sys.exit(main())
