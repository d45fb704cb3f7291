"""Every case gives its tables and findings, and a second crawl changes nothing."""

import re

import pytest
from cases.crawling import ALL, codes, crawl_case
from rigs.limno import write_files

LINE = re.compile(r"(\S+) @(.+?) (\S+) (\*|\(.*\))(?: (\S+): (.*))?")


def column_text(column):
    inferred = column.get("Parameters", {}).get("limno.inferred_type")
    return f"{column['Name']}:{column['Type']}" + (f"({inferred})" if inferred else "")


def described(limno, table, root):
    storage = table["StorageDescriptor"]
    keys = ",".join(key["Name"] for key in table["PartitionKeys"])
    values = keys and sorted("/".join(partition["Values"]) for partition in limno.partitions(f"db.{table['Name']}"))
    return [
        table["Name"],
        storage["Location"].removeprefix(root),
        table["Parameters"]["classification"],
        "(" + " ".join(map(column_text, storage["Columns"])) + ")",
        keys or None,
        " ".join(values) if keys else None,
    ]


@pytest.mark.parametrize("case", ALL, ids=str)
def test_case(limno, lake, case):
    root = f"file://{write_files(lake, case.contents())}/"
    report = crawl_case(limno, case, root, "db")

    tables = limno.tables()
    actual = [described(limno, table, root) for table in tables.values()]
    expected = [list(LINE.fullmatch(line.strip()).groups()) for line in case.tables.splitlines()]
    for found, wanted in zip(actual, expected, strict=False):
        found[:] = ["*" if part == "*" else value for value, part in zip(found, wanted, strict=True)]
    assert actual == expected
    assert codes(report) == set(case.findings.split())

    again = crawl_case(limno, case, root, "db")
    assert again["objects"]["opened"] == 0
    assert {table["action"] for table in again["tables"]} == {"unchanged"}
    assert again["findings"] == report["findings"]
    assert limno.tables() == tables
