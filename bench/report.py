"""Results as Markdown."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from rigs.limno import PROGRAM


@dataclass(frozen=True)
class Row:
    work: str
    who: str
    seconds: float
    megabytes: float | None = None
    result: str = ""
    goal: str = ""


def at_least(value: float, goal: float, unit: str = "x") -> str:
    return f"{goal:g}{unit}: {'met' if value >= goal else '**missed**'}"


def at_most(value: float, goal: float, unit: str = "x") -> str:
    return f"at most {goal:g}{unit}: {'met' if value <= goal else '**missed**'}"


def beside(own: Row, who: str, seconds: float, megabytes: float | None = None, goal: float | None = None) -> Row:
    """A peer's row for the same work as Limno's."""
    ratio = seconds / own.seconds
    return Row(own.work, who, seconds, megabytes, f"{ratio:.1f}x Limno's time", at_least(ratio, goal) if goal else "")


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{seconds * 1e3:.1f} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.0f} µs"


def table(rows: list[Row]) -> str:
    lines = ["| Work | Who | Time | Peak memory | Result | Goal |", "|---|---|--:|--:|---|---|"]
    for row in rows:
        memory = f"{row.megabytes:,.0f} MB" if row.megabytes else ""
        lines.append(f"| {' | '.join([row.work, row.who, duration(row.seconds), memory, row.result, row.goal])} |")
    return "\n".join(lines)


def hardware(data: Path) -> str:
    def output(*command: str | Path) -> str:
        return subprocess.check_output(command, text=True).strip().splitlines()[-1]

    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{output(PROGRAM, '--version')} on {os.process_cpu_count()} cores of {model[1] if model else 'a CPU'}, "
        f"{memory:.0f} GiB, {output('df', '--output=fstype', data)}, warm cache. "
        f"Load average at the start: {os.getloadavg()[0]:.1f}."
    )
