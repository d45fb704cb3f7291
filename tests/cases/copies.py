"""Small lakes for the tests of clean copies, and one that keeps changing."""

import itertools
import json
import subprocess
import time

from rigs.process import environment

from cases.repairs import parquet

PLAIN = "id,amount\n1,2.5\n2,4\n"


def quoted(*rows):
    """A file whose numbers a SerDe returns as text."""
    return "id,amount\n" + "".join(f'"{key}","{amount}"\n' for key, amount in rows)


DAYS = {"t/d=1/a.csv": quoted((1, 10)), "t/d=1/b.csv": quoted((2, 20)), "t/d=2/a.csv": quoted((3, 30))}
DAYS_ROWS = [(1, 10), (2, 20), (3, 30)]


class ChangingLake:
    """The table t, whose files come, change and go. No id is ever used twice."""

    # Mostly whole numbers, so that a column both widens and narrows again.
    AMOUNTS = [7] * 6 + [2.5, "unpaid"]

    def __init__(self, place, rng, formats, folders, rows=3):
        self.place, self.rng, self.formats, self.folders, self.rows = place, rng, formats, folders, rows
        self.next_ids, self.files = itertools.count(), {}
        # This file stays, so that there always is a table, and its blank line always needs a copy.
        self.place.write({f"t/{folders[0]}first.csv": "id,amount\n-2,7\n\n-1,7\n"})

    def ids(self):
        return sorted([-2, -1, *itertools.chain(*self.files.values())])

    def write(self, path):
        self.files[path] = [next(self.next_ids) for _ in range(self.rng.randint(1, self.rows))]
        count = len(self.files[path])
        columns = {"id": self.files[path], "amount": [self.rng.choice(self.AMOUNTS)] * count}
        if self.rng.random() < 0.2:
            columns["note"] = ["checked"] * count
        rows = list(zip(*columns.values(), strict=True))
        if path.endswith(".parquet"):
            content = parquet(columns)
        elif path.endswith(".json"):
            content = json.dumps([dict(zip(columns, row, strict=True)) for row in rows], indent=1)
        else:
            content = "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in [columns, *rows])
        self.place.write({path: content})

    def change(self):
        for _ in range(self.rng.randint(1, 3)):
            step = self.rng.choice(["add", "add", "rewrite", "delete", "delete"]) if self.files else "add"
            if step == "add":
                folder, extension = self.rng.choice(self.folders), self.rng.choice(self.formats)
                self.write(f"t/{folder}part-{self.rng.randrange(4)}.{extension}")
            elif step == "rewrite":
                self.write(self.rng.choice(list(self.files)))
            else:
                path = self.rng.choice(list(self.files))
                del self.files[path]
                self.place.delete(path)


def crawl_and_kill(site, seconds, database="db"):
    command = site.limno.command("crawl", site.lake.url, "--database", database, *site.warehouse_options)
    with subprocess.Popen(command, env=environment(site.limno.env), stdout=subprocess.DEVNULL) as crawl:
        time.sleep(seconds)
        crawl.kill()
    assert crawl.returncode in (0, -9)
