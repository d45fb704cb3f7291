"""Parquet and ORC files that a Hive table cannot describe."""

from decimal import Decimal

import pyarrow as pa
import pyarrow.orc

from cases.repairs import columnar, parquet
from cases.values.case import Case, Rows


def one_file(name, columns, rows):
    return Case(f"parquet_{name}", {"t/a.parquet": parquet(columns)}, rows)


def two_files(name, first, second, *values):
    files = {"t/a.parquet": parquet({"id": [1], "v": first}), "t/b.parquet": parquet({"id": [2], "v": second})}
    return Case(f"parquet_{name}", files, Rows("id v", *enumerate(values, 1)))


def orc(columns):
    return columnar(pyarrow.orc.write_table, columns)


CASES = [
    one_file("uint64", {"n": pa.array([2**64 - 1, 5], pa.uint64())}, Rows("n", [Decimal(2**64 - 1)], [Decimal(5)])),
    one_file("uint32", {"n": pa.array([2**32 - 1, 5], pa.uint32())}, Rows("n", [2**32 - 1], [5])),
    one_file("uint64_in_a_list", {"n": pa.array([[2**63]], pa.list_(pa.uint64()))}, Rows("n", [[Decimal(2**63)]])),
    one_file("names_that_differ_in_case", {"Region": ["eu"], "REGION": ["north"]}, Rows("region ?", ("eu", "north"))),
    one_file("fields_that_differ_in_case", {"s": [{"a": 1, "A": 2}]}, Rows("s", [{"a": 1, "a_2": 2}])),
    one_file("a_colon_in_a_field", {"at": [{"geo:lat": 1.5, "n": 2}]}, Rows("at", [{"geo_lat": 1.5, "n": 2}])),
    one_file("a_colon_in_a_name", {"id": [1], "geo:lat": [1.5]}, Rows("id ?", (1, 1.5))),
    one_file("a_comma_in_a_name", {"id": [1], "net, in euros": [1.5]}, Rows("id ?", (1, 1.5))),
    one_file("a_name_of_260_letters", {"id": [1], "n" * 260: [7]}, Rows("id ?", (1, 7))),
    one_file("long_names_that_end_apart", {"n" * 260 + "a": [1], "n" * 260 + "b": [2]}, Rows("? ?", (1, 2))),
    two_files("text_beside_null_doubles", ["late"], pa.array([None], pa.float64()), "late", None),
    two_files("text_beside_untyped_nulls", ["late"], pa.nulls(1), "late", None),
    two_files("text_beside_numbers", ["late"], [7], "late", "7"),
    two_files("fractions_beside_whole_numbers", [1.5], [7], 1.5, 7.0),
    two_files("decimals_of_two_scales", [Decimal("1.5")], [Decimal("20.25")], Decimal("1.5"), Decimal("20.25")),
    two_files("structs_that_differ", [{"a": 1}], [{"b": "x", "a": 2.5}], {"a": 1.0}, {"a": 2.5, "b": "x"}),
    Case(
        "parquet_one_partition_has_another_type",
        {f"t/d={n}/a.parquet": parquet({"id": [n], "v": [v]}) for n, v in enumerate(["a", "b", 2.5])},
        Rows("id v d", (0, "a", "0"), (1, "b", "1"), (2, "2.5", "2")),
    ),
    Case(
        "orc_columns_in_another_order",
        {"t/a.orc": orc({"id": [1], "v": ["a"]}), "t/b.orc": orc({"v": ["b"], "id": [2]})},
        Rows("id v", (1, "a"), (2, "b")),
    ),
]
