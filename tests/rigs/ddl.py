import datetime
import gzip
import re
from decimal import Decimal

NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"
NOON = datetime.datetime(2024, 1, 31, 12, 0, 5)
ODD = 'o\'k "q" `b` ; -- \\n'

# Table: its files, the columns to select, and the rows that they must give.
CASES = {
    "plain": (
        {"a.csv": "id,price,day\n1,2.5,2024-01-31\n2,,2024-02-01\n", "_SUCCESS": "junk\n", ".a.crc": "junk\n"},
        ["id", "price", "day"],
        [(1, 2.5, datetime.date(2024, 1, 31)), (2, None, datetime.date(2024, 2, 1))],
    ),
    "tabs": (
        {"a.tsv.gz": gzip.compress(b"id\tsize\tseen\n1\t5\"\t2024/01/31 12:00:05\n2\tit's\t2024/01/31 12:00:05\n")},
        ["id", "size", "seen"],
        [(1, '5"', NOON), (2, "it's", NOON)],
    ),
    "quoted": (
        {"a.csv": 'name,path\n"Smith, J",C:\\dir\n"say ""hi""",x\n'},
        ["name", "path"],
        [("Smith, J", "C:\\dir"), ('say "hi"', "x")],
    ),
    "names": (
        {"a.csv": "select\tit's\ta`b\tx\"y\ta;b --\n1\t2\t3\t4\t5\n6\t7\t8\t9\t10\n"},
        ["select", "it's", "a`b", 'x"y', "a;b --"],
        [(1, 2, 3, 4, 5), (6, 7, 8, 9, 10)],
    ),
    "parts": (
        {
            "k=plain/a.csv": "id,n\n1,10\n",
            "k=o'k%20%22q%22%20%60b%60%20;%20--%20%5Cn/a.csv": "id,n\n2,20\n",
            "k=%24%7Benv%3AHOME%7D/a.csv": "id,n\n3,30\n",
            f"k={NULL_PARTITION}/a.csv": "id,n\n4,40\n",
        },
        ["id", "k"],
        [(1, "plain"), (2, ODD), (3, "${env:HOME}"), (4, None)],
    ),
    "events": (
        {
            "a.json": '{"userId":1,"at":"2024-01-31T14:00:05+02:00","geo":{"Lat-N":1.5,"tags":["a"]},"ok":true}\n'
            '{"USERID":2,"at":"2024-01-31T12:00:05Z","geo":{"Lat-N":2.5,"tags":["b","c"]}}\n'
        },
        ["userid", "at", ("geo", "lat_n"), ("geo", "tags"), "ok"],
        [(1, NOON, 1.5, ["a"], True), (2, NOON, 2.5, ["b", "c"], None)],
    ),
    "gaps": ({"a.json": '{"id":1}\n\n{"id":2}\n'}, ["id"], [(1,), (2,)]),
    "mixed": (
        {"k=1/a.csv": "id,name\n1,ann\n2,bob\n", "k=2/a.csv": "id;name\n3;cy\n4;di\n"},
        ["id", "name", "k"],
        [(1, "ann", "1"), (2, "bob", "1"), (3, "cy", "2"), (4, "di", "2")],
    ),
}


def lake_files():
    return {f"{table}/{path}": content for table, (files, _, _) in CASES.items() for path, content in files.items()}


def crawl_in_place(limno, *arguments, **options):
    """Crawls so that every table stays on its source."""
    return limno.crawl(*arguments, **options)


def statements(script):
    """The statements of `limno ddl`, which end at a semicolon that ends a line."""
    return [one.strip() for one in re.sub(r"(?m)^--.*\n", "", script).split(";\n") if one.strip()]


def query(database, table, columns, quote='"'):
    def name(*path):
        return ".".join(quote + part.replace(quote, quote * 2) + quote for part in path)

    items = [name(column) if isinstance(column, str) else name(*column) for column in columns]
    return f"SELECT {', '.join(items)} FROM {name(database, table)} ORDER BY 1"


def as_text(rows):
    """Rows in a form that does not depend on an engine's client."""

    def cell(value):
        if isinstance(value, datetime.date | Decimal):
            return str(value)
        return value.removesuffix(".000") if isinstance(value, str) else value

    return [[cell(value) for value in row] for row in rows]
