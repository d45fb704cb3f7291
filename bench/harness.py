"""Generates inputs once, and times whole processes."""

import json
import shutil
import subprocess
import sys
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rigs.limno import PROGRAM
from rigs.process import environment

from bench.report import Row

FOLDER = Path(__file__).parent
MAX_RUNS = 5
ENOUGH_SECONDS = 3

type Generator = Callable[[Path, int], None]
type Benchmark = Callable[[Bench], Iterator[Row]]


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: Path

    def json(self) -> Any:
        return json.loads(self.output.read_bytes())


def agree(what: str, own: object, other: object) -> None:
    if own != other:
        raise AssertionError(f"{what}: Limno has {str(own)[:2000]}, but {str(other)[:2000]} was expected")


def best_of(run: Callable[[], Run]) -> Run:
    """The quickest of at least two runs, so that one has had a warm cache, and of more while they are short."""
    runs = [run(), run()]
    while len(runs) < MAX_RUNS and sum(each.seconds for each in runs) < ENOUGH_SECONDS:
        runs.append(run())
    return min(runs, key=lambda each: each.seconds)


@dataclass(frozen=True)
class Bench:
    data: Path
    scratch: Path
    scale: float
    with_peers: bool

    def scaled(self, size: int, multiple: int = 4) -> int:
        return max(1, round(size * self.scale / multiple)) * multiple

    def input(self, generate: Generator, size: int, variant: str = "") -> Path:
        """The folder that `generate` fills. One that an interrupted run left is made again."""
        folder = self.data / f"{generate.__name__}-{size}{variant}"
        if not (folder / "complete").exists():
            print(f"generating {folder.name}", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            (folder / "data").mkdir(parents=True)
            generate(folder / "data", size)
            (folder / "complete").touch()
        return folder / "data"

    def new_file(self) -> Path:
        return self.scratch / uuid.uuid4().hex

    def time(self, *command: object, env: dict[str, str] | None = None) -> Run:
        output = self.new_file()
        stopwatch = [sys.executable, "-IS", FOLDER / "stopwatch.py", output, *command]
        done = subprocess.run(list(map(str, stopwatch)), capture_output=True, text=True, env=environment(env))
        if done.returncode != 0:
            raise RuntimeError(f"{command} failed:\n{done.stderr}")
        seconds, cpu_seconds, megabytes = map(float, done.stdout.split())
        return Run(seconds, cpu_seconds, megabytes, output)

    def limno(self, *arguments: object, catalog: Path | None = None, env: dict[str, str] | None = None) -> Run:
        """Times a command, on a fresh catalog unless one is given."""
        return self.time(PROGRAM, *arguments, "--json", "--catalog", catalog or self.new_file(), env=env)
