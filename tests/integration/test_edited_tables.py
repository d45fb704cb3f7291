"""What follows when a person changes a table's keys or types."""

import json
from decimal import Decimal

import pyarrow as pa
import pytest
from cases.catalogs import ROWS, columns, edit, values
from cases.edits import about, actions, edit_partition, get_distinct, get_partition, set_distinct, tables_with
from cases.files import parquet_of
from rigs.glue import columns as column_list
from rigs.glue import refused
from rigs.limno import write_files

DEFAULT = "__HIVE_DEFAULT_PARTITION__"
# The first two trade places when the keys do.
FOLDERS = [("1", "2"), ("2", "1"), ("2", "3")]


def set_columns(server, text, name="t"):
    edit(server, lambda table: table["StorageDescriptor"].update(Columns=column_list(text)), name)


def set_keys(server, text):
    edit(server, lambda table: table.update(PartitionKeys=column_list(text)))


@pytest.mark.parametrize("shape", ["{}", "array<{}>", "map<string,{}>", "struct<inner:{}>"])
@pytest.mark.parametrize(
    "edited", ["struct<a:{},new:date,b:string>", "struct<new:date,a:{},b:string>", "struct<b:string,a:{}>"]
)
def test_partitions_follow_a_nested_type_and_keep_their_scalars(limno, server, shape, edited):
    def storage(struct, number):
        return {"Columns": column_list(f"n:{number} s:{shape.format(struct.format(number))}")}

    first, numbers = "struct<a:{},b:string>", ["int", "bigint"]
    table = {"Name": "t", "StorageDescriptor": storage(first, "bigint"), "PartitionKeys": column_list("d")}
    partitions = [{"Values": [str(d)], "StorageDescriptor": storage(first, it)} for d, it in enumerate(numbers)]
    server.glue.create_database(DatabaseInput={"Name": "db"})
    server.glue.create_table(DatabaseName="db", TableInput=table)
    server.glue.batch_create_partition(**about("t"), PartitionInputList=partitions)
    edit(server, lambda table: table.update(StorageDescriptor=storage(edited, "bigint")))
    found = [partition["StorageDescriptor"]["Columns"] for partition in limno.partitions("t")]
    assert found == [storage(edited, number)["Columns"] for number in numbers]


@pytest.mark.parametrize("edited", ["struct<a:bigint,new:date,b:string>", "struct<b:string>"])
def test_crawled_partitions_follow_a_nested_type_before_the_next_crawl(limno, lake, server, edited):
    limno.crawl(write_files(lake, {f"t/d={d}/a.parquet": parquet_of([{"s": {"a": 1, "b": "x"}}]).text for d in (1, 2)}))
    set_columns(server, f"s:{edited}")
    assert [columns(partition) for partition in limno.partitions("t")] == [f"s:{edited}"] * 2
    assert actions(limno.crawl(lake)) == {"t": "unchanged"}
    assert [columns(partition) for partition in limno.partitions("t")] == [f"s:{edited}"] * 2


@pytest.fixture
def crawled(limno, lake, server):
    """The table t with the keys y and m. Each partition's statistics and parameter tell its folder."""
    limno.crawl(write_files(lake, {f"t/y={y}/m={m}/a.csv": ROWS for y, m in FOLDERS}))
    for y, m in FOLDERS:
        set_distinct(server.glue, int(y + m), [y, m])
        edit_partition(server.glue, lambda it: it["Parameters"].update(of="".join(it["Values"])), [y, m])


@pytest.mark.usefixtures("crawled")
@pytest.mark.parametrize(
    ("keys", "places"),
    [("m y", "m y"), ("site y m", "- y m"), ("y site m", "y - m"), ("m site y", "m - y"), ("year month", "y m")],
)
def test_values_and_statistics_stay_under_their_keys(limno, lake, server, keys, places):
    def moved(y, m):
        return [{"y": y, "m": m, "-": DEFAULT}[place] for place in places.split()]

    def check():
        assert sorted(values(limno)) == sorted("/".join(moved(y, m)) for y, m in FOLDERS)
        for y, m in FOLDERS:
            partition = get_partition(server.glue, moved(y, m))
            assert partition["StorageDescriptor"]["Location"] == f"file://{lake}/t/y={y}/m={m}/"
            assert (partition["Parameters"], get_distinct(server.glue, moved(y, m))) == ({"of": y + m}, int(y + m))
        year = keys.split()[places.split().index("y")]
        found = server.glue.get_partitions(**about("t"), Expression=f"{year} = '2'")["Partitions"]
        assert sorted(partition["Values"] for partition in found) == [moved("2", "1"), moved("2", "3")]

    set_keys(server, keys)
    check()
    assert actions(limno.crawl(lake)) == {"t": "unchanged"}
    check()
    limno.crawl(write_files(lake, {"t/y=4/m=5/a.csv": ROWS}))
    assert "/".join(moved("4", "5")) in values(limno)


@pytest.mark.usefixtures("crawled")
def test_an_appended_key_leaves_the_partitions_as_they_are(limno, server):
    before = limno.partitions("t")
    set_keys(server, "y m hour")
    assert limno.partitions("t") == before


@pytest.mark.usefixtures("crawled")
@pytest.mark.parametrize("keys", ["y", "m", ""])
def test_a_key_is_removed_only_from_a_table_without_partitions(limno, server, keys):
    before = limno.tables(), limno.partitions("t")
    with refused("InvalidInputException"):
        set_keys(server, keys)
    assert (limno.tables(), limno.partitions("t")) == before
    server.glue.batch_delete_partition(**about("t"), PartitionsToDelete=[{"Values": it} for it in FOLDERS])
    set_keys(server, keys)
    assert limno.tables()["t"].get("PartitionKeys", []) == column_list(keys)


# For each type: values that fit it, and values that do not. Decimals are written as they are spelt here.
LIMITS = {
    "tinyint": ([1, 127, -128], [128, -129, Decimal("1.5")]),
    "smallint": ([1, 32767, -32768], [32768, -32769, 3_000_000_000]),
    "decimal(5,2)": (
        [Decimal("1.5"), Decimal("999.99"), Decimal("-999.99"), 999, Decimal("1.2500")],
        [Decimal("1000.5"), -1000, Decimal("0.125")],
    ),
    "varchar(10)": (["a", "abcdefghij", "größenmaße"], ["abcdefghijk"]),
    "char(3)": (["a", "abc", "äöü"], ["abcd"]),
}


def as_json(value):
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else str(value)


# For each way to hold a value: the file's extension, its header, a row, and the column's type.
HOLDERS = {
    "csv": ("csv", "id,n\n", "1,{}\n".format, "{}"),
    "json": ("json", "", lambda it: f'{{"id":1,"n":{as_json(it)}}}\n', "{}"),
    "struct": ("json", "", lambda it: f'{{"id":1,"n":{{"a":{as_json(it)}}}}}\n', "struct<a:{}>"),
    "array": ("json", "", lambda it: f'{{"id":1,"n":[{{"a":{as_json(it)}}}]}}\n', "array<struct<a:{}>>"),
}


def crawl_each_folder(limno, lake):
    return limno.crawl(lake, "--table-level", len(lake.parts))


@pytest.mark.parametrize("first", ["edit", "data"])
@pytest.mark.parametrize("holder", HOLDERS)
def test_a_narrow_type_is_a_conflict_exactly_when_a_value_does_not_fit(limno, lake, server, holder, first):
    extension, header, row, shape = HOLDERS[holder]
    pairs = [(kind, value) for kind, (fitting, others) in LIMITS.items() for value in fitting + others]
    cases = {f"t{number}": pair for number, pair in enumerate(pairs)}
    for name, (kind, _) in cases.items():
        write_files(lake, {f"{name}/a.{extension}": header + row(LIMITS[kind][0][0])})

    def add_data():
        for name, (kind, value) in cases.items():
            usual = row(LIMITS[kind][0][0])
            write_files(lake, {f"{name}/b.{extension}": header + usual + row(value) + usual})

    if first == "data":
        add_data()
    assert actions(crawl_each_folder(limno, lake)).keys() == cases.keys()
    for name, (kind, _) in cases.items():
        set_columns(server, f"id:bigint n:{shape.format(kind)}", name)
    if first == "edit":
        add_data()
    conflicts = tables_with("edit_conflict", crawl_each_folder(limno, lake))
    expected = {(kind, value) for kind, (_, others) in LIMITS.items() for value in others}
    assert {cases[name] for name in conflicts} == expected
    assert {name: columns(table) for name, table in limno.tables().items()} == {
        name: f"id:bigint n:{shape.format(kind)}" for name, (kind, _) in cases.items()
    }


@pytest.mark.parametrize("first", ["edit", "data"])
def test_a_narrow_decimal_is_a_conflict_exactly_when_parquets_does_not_fit(limno, lake, server, first):
    def file(number):
        _, digits, exponent = Decimal(number).as_tuple()
        return parquet_of([{"n": Decimal(number)}], pa.schema([("n", pa.decimal128(len(digits), -exponent))])).text

    numbers = {"same": "999.99", "shorter": "99.99", "coarser": "999.9", "longer": "1000.00", "finer": "10.125"}
    numbers["shifted"] = "1000.5"
    data = {f"{name}/a.parquet": file(number) for name, number in numbers.items()}
    crawl_each_folder(limno, write_files(lake, data if first == "data" else dict.fromkeys(data, file("1.5"))))
    for name in numbers:
        set_columns(server, "n:decimal(5,2)", name)
    if first == "edit":
        write_files(lake, data)
    assert tables_with("edit_conflict", crawl_each_folder(limno, lake)) == {"longer", "finer", "shifted"}
