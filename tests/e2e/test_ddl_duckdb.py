"""DuckDB's views over messy tables that stay on their source."""

import gzip
from datetime import date, datetime
from decimal import Decimal

import duckdb
import pyarrow
import pyarrow.parquet
import pytest
from rigs.ddl import crawl_in_place, statements
from rigs.limno import write_files

ROWS = "id,city\n1,Oslo\n2,Lima\n"
CITIES = [(1, "Oslo"), (2, "Lima")]
ACCENTED = 'id,city\r\n1,"Zoë’s, €"\r\n2,"two\r\nlines ""é"" \\"\r\n'
ACCENTED_ROWS = [(1, "Zoë’s, €"), (2, 'two\r\nlines "é" \\')]

# The files of a table, and its rows.
CASES = {
    "readme": ({"a.csv": ROWS, "README.md": "# About\n\nSome cities.\n"}, CITIES),
    "pattern characters": ({"a[1].csv": ROWS, "a1.md": "# About\n"}, CITIES),
    "windows-1252": ({"a.csv": ACCENTED.encode("cp1252")}, ACCENTED_ROWS),
    "two encodings in a file": ({"a.csv": b"id,city\n1,K\xc3\xb6ln\n2,K\xf6ln\n"}, [(1, "Köln"), (2, "Köln")]),
    "utf-16le": ({"a.csv": f"\ufeff{ACCENTED}3,😀\r\n".encode("utf-16le")}, [*ACCENTED_ROWS, (3, "😀")]),
    "utf-16be": ({"a.csv": f"\ufeff{ACCENTED}3,😀\r\n".encode("utf-16be")}, [*ACCENTED_ROWS, (3, "😀")]),
    "line breaks in values": ({"a.csv": ACCENTED}, ACCENTED_ROWS),
    "blank last lines": ({"a.csv": ROWS + "\n \n\n"}, CITIES),
    "blank last lines, compressed": ({"a.csv.gz": gzip.compress(f"{ROWS}\n \n".encode())}, CITIES),
    "blank lines": ({"a.csv": "id,city\n1,Oslo\n\n \n2,Lima\n"}, CITIES),
    "doubled carriage returns": ({"a.csv": ROWS.replace("\n", "\r\r\n")}, CITIES),
    "title and footer": ({"a.csv": f"Cities\n\n{ROWS}\nSource: an atlas\n"}, CITIES),
    "padding": ({"a.csv": ROWS + ",\n,\n"}, CITIES),
    "comments": ({"a.csv": "# top\nid,city\n1,Oslo\n# middle\n2,Lima\n# end\n"}, CITIES),
    "a last comment": ({"a.csv": ROWS + "# end\n"}, CITIES),
    "a repeated header": ({"a.csv": ROWS + ROWS}, sorted(CITIES * 2)),
    "a header of two lines": ({"a.csv": 'id,"the\ncity"\n1,"Oslo"\n2,"Lima"\n'}, CITIES),
    "aligned": (
        {"a.txt": "id   city\n" + "".join(f"{n:<5}Oslo\n" for n in range(8, 14))},
        [(n, "Oslo") for n in range(8, 14)],
    ),
    "a space after each comma": ({"a.csv": "id, city\n1, Oslo\n2, Lima\n"}, CITIES),
    "a quote in the header": ({"a.csv": '"id,city\n' + '1,"Oslo"\n2,"Lima"\n' * 4}, sorted(CITIES * 4)),
    "no extension": ({"a": gzip.compress(ROWS.encode())}, CITIES),
    "a wrong extension": ({"a.csv.gz": ROWS}, CITIES),
    "another order": ({"a.csv": ROWS, "b.csv": ROWS, "c.csv": "city,id\nRome,3\n"}, [*sorted(CITIES * 2), (3, "Rome")]),
    "another delimiter": ({"a.csv": ROWS, "b.csv": "id;city\n3;Rome\n4;Bern\n"}, [*CITIES, (3, "Rome"), (4, "Bern")]),
    "one header": ({"a.csv": ROWS, "b.csv": "3,Rome\n4,Bern\n"}, [*CITIES, (3, "Rome"), (4, "Bern")]),
    "quoted types": (
        {"a.csv": '"id","price","day","ok"\n"1","2.5","2024-01-31","true"\n"2","","NA","false"\n'},
        [(1, 2.5, date(2024, 1, 31), True), (2, None, None, False)],
    ),
    "quoted times": (
        {"a.csv": 'id,at\n1,"2024-01-31T14:00:05.5+02:00"\n2,"2024-01-31T08:30:00-0330"\n3,"2024-01-31 12:00"\n'},
        [(1, datetime(2024, 1, 31, 12, 0, 5, 500000)), (2, datetime(2024, 1, 31, 12)), (3, datetime(2024, 1, 31, 12))],
    ),
    "a long decimal": ({"a.csv": 'id,n\n1,"12345678901234567.89"\n'}, [(1, Decimal("12345678901234567.89"))]),
    "decimal commas": ({"a.csv": "id;price\n1;1.234,5\n2;0,25\n"}, [(1, 1234.5), (2, 0.25)]),
    "thousands": ({"a.csv": 'id,n\n1,"1,234,567"\n2,12\n'}, [(1, 1234567), (2, 12)]),
    "days first": ({"a.csv": "id,day\n1,13/02/2024\n2,01/02/2024\n"}, [(1, date(2024, 2, 13)), (2, date(2024, 2, 1))]),
    "named months": ({"a.csv": "id,day\n1,9-Mar-11\n2,10-Mar-11\n"}, [(1, date(2011, 3, 9)), (2, date(2011, 3, 10))]),
    "twelve hours": ({"a.csv": "id,at\n1,1/13/2024 3:04 PM\n"}, [(1, datetime(2024, 1, 13, 15, 4))]),
    "dates in doubt": ({"a.csv": "id,day\n1,01/02/2024\n2,03/04/2024\n"}, [(1, "01/02/2024"), (2, "03/04/2024")]),
    "pretty JSON": ({"a.json": '[\n {\n  "id": 1,\n  "city": "Oslo"\n },\n {"id": 2, "city": "Lima"}\n]\n'}, CITIES),
    "JSON with blank lines": ({"a.json": '{"id":1,"city":"Oslo"}\n\n{"id":2,"city":"Lima"}\n'}, CITIES),
}


def rows_of(limno, table="t"):
    """Runs the statements twice."""
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    for statement in statements(limno.run("ddl", "db", "--dialect", "duckdb").stdout) * 2:
        connection.execute(statement)
    return connection.execute(f"FROM db.{table} ORDER BY 1").fetchall()


def typed(rows):
    return [[(type(value), value) for value in row] for row in rows]


@pytest.mark.parametrize("case", CASES)
def test_a_view_has_the_rows_and_their_types(limno, lake, case):
    files, rows = CASES[case]
    crawl_in_place(limno, write_files(lake / "t", files))
    assert typed(rows_of(limno)) == typed(rows)


def test_a_view_leaves_out_what_is_excluded(limno, lake):
    write_files(lake / "t", {"k=1/a.csv": ROWS, "k=1/old.csv": ROWS, "k=2/a.csv": "id,city\n3,Köln\n".encode("cp1252")})
    crawl_in_place(limno, lake / "t", "--exclude", "**/old.csv")
    assert rows_of(limno) == [(1, "Oslo", "1"), (2, "Lima", "1"), (3, "Köln", "2")]


def test_a_copy_is_read_by_name_and_cast(limno, lake, server):
    files = {"v1/0/a": {"id": 1, "limno_file": "a.csv"}, "v1/0/b": {"limno_file": "b.csv", "n": 2, "id": 2.5}}
    for path, row in files.items():
        (lake / path).parent.mkdir(parents=True, exist_ok=True)
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist([row]), lake / f"{path}.parquet")
    types = {"id": "double", "n": "bigint", "never": "date", "limno_file": "string"}
    storage = {
        "Columns": [{"Name": name, "Type": kind} for name, kind in types.items()],
        "Location": f"file://{lake}/v1/",
        "InputFormat": "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
        "SerdeInfo": {"SerializationLibrary": "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe"},
    }
    table = {"Name": "t", "StorageDescriptor": storage, "PartitionKeys": [{"Name": "k", "Type": "string"}]}
    server.glue.create_database(DatabaseInput={"Name": "db"})
    server.glue.create_table(DatabaseName="db", TableInput=table | {"Parameters": {"limno.source": "s3://lake/t/"}})
    partition = {"Values": ["eu"], "StorageDescriptor": storage | {"Location": f"file://{lake}/v1/0/"}}
    server.glue.create_partition(DatabaseName="db", TableName="t", PartitionInput=partition)
    assert typed(rows_of(limno)) == typed([(1.0, None, None, "a.csv", "eu"), (2.5, 2, None, "b.csv", "eu")])
