import collections
import datetime
import decimal
import fnmatch
from dataclasses import dataclass, field


def typed(value):
    """Equal only for equal values of one type. An empty text is absent, since SerDes do not tell it from NULL."""
    if isinstance(value, dict):
        fields = ((str(name).lower(), typed(item)) for name, item in value.items())
        return tuple(sorted((name, item) for name, item in fields if item is not None))
    if isinstance(value, list):
        return tuple(map(typed, value))
    if isinstance(value, decimal.Decimal):
        return f"decimal {value.normalize(decimal.Context(prec=80)):f}"
    if isinstance(value, datetime.date):
        return f"{type(value).__name__} {value.isoformat()}"
    return None if value in (None, "") else repr(value)


class Rows:
    """A table's columns and keys, and its rows. Each `?` is the next column whose name is left to Limno."""

    def __init__(self, header, *rows):
        self.header, self.rows = header.split(), rows

    def check(self, records):
        assert records, "the table has no rows"
        others = [name for name in records[0] if name not in [*self.header, "limno_file"]]
        assert len(others) == self.header.count("?"), f"the columns are {list(records[0])}"
        names = [others.pop(0) if name == "?" else name for name in self.header]
        assert set(names) <= set(records[0]), f"the columns are {list(records[0])}"
        actual = collections.Counter(typed([record[name] for name in names]) for record in records)
        expected = collections.Counter(typed(list(row)) for row in self.rows)
        assert actual == expected, f"unexpected: {list(actual - expected)[:4]}; missing: {list(expected - actual)[:4]}"


@dataclass
class Case:
    name: str
    files: dict | str | bytes  # By path. Content alone is that of t/a.csv.
    tables: dict | Rows  # By name, in which * is anything. Rows alone are those of t.
    later: dict = field(default_factory=dict)  # Files that arrive for a second crawl.
    options: str = ""
    errors: str = ""  # The codes of all error findings.

    def __post_init__(self):
        self.files = self.files if isinstance(self.files, dict) else {"t/a.csv": self.files}
        self.tables = self.tables if isinstance(self.tables, dict) else {"t": self.tables}

    def crawl(self, limno, lake, *options, database="db"):
        """Writes the files to a place and crawls it, twice if more arrive. Returns the last report."""
        for files in filter(None, [self.files, self.later]):
            lake.write(files)
            report = limno.crawl(lake.url, *self.options.split(), *options, database=database)
        return report

    def check(self, report, read):
        """`read` gives the records of a table that it is told the name of."""
        names = [table["name"] for table in report["tables"]]
        assert len(names) == len(self.tables), names
        for pattern, rows in self.tables.items():
            assert fnmatch.filter(names, pattern), names
            rows.check(read(fnmatch.filter(names, pattern)[0]))
        errors = [finding for finding in report["findings"] if finding["severity"] == "error"]
        assert {finding["code"] for finding in errors} == set(self.errors.split()), errors

    def __str__(self):
        return self.name
