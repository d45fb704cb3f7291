"""Files that are each sound, and do not go together as they lie."""

from datetime import date

from cases.repairs import lines, parquet
from cases.values.case import Case, Rows

ANN, BO, CY = "id,name\n1,Ann\n", "id,name\n2,Bo\n", "id,name\n3,Cy\n"
TWO = Rows("id name", (1, "Ann"), (2, "Bo"))
README = "# Staff\n\nThese files come from the payroll system.\nAsk Ann about them.\n"

CASES = [
    Case(
        "a_later_file_has_quotes",
        {"t/a.csv": "id,amount,city\n1,10.5,Oslo\n"},
        Rows("id amount city", (1, 10.5, "Oslo"), (2, 7.0, "Rome, IT")),
        later={"t/b.csv": 'id,amount,city\n2,7,"Rome, IT"\n'},
    ),
    Case(
        "a_later_partition_has_quotes",
        {"t/d=1/a.csv": "day,ok,city\n2024-02-13,true,Oslo\n"},
        Rows("day ok city d", (date(2024, 2, 13), True, "Oslo", "1"), (None, False, "Rome, IT", "2")),
        later={"t/d=2/a.csv": 'day,ok,city\n,false,"Rome, IT"\n'},
    ),
    Case(
        "a_later_file_widens_a_copy",
        {"t/a.csv": 'id,v,w\n"1","2","3"\n'},
        Rows("id v w", (1, 2.0, "3"), (2, 2.5, "Final")),
        later={"t/b.csv": 'id,v,w\n"2","2.5","Final"\n'},
    ),
    Case(
        "a_later_partition_renames_a_column",
        {"orders/dt=1/a.csv": "id,amount,city\n1,10.5,Oslo\n"},
        {"orders": Rows("id amount total city dt", (1, 10.5, None, "Oslo", "1"), (2, None, 7.5, "Rome", "2"))},
        later={"orders/dt=2/a.csv": "id,total,city\n2,7.5,Rome\n"},
    ),
    Case(
        "a_partition_renames_a_column",
        {"t/dt=1/a.csv": "id,amount,city\n1,10.5,Oslo\n", "t/dt=2/a.csv": "id,total,city\n2,7.5,Rome\n"},
        Rows("id amount total city dt", (1, 10.5, None, "Oslo", "1"), (2, None, 7.5, "Rome", "2")),
    ),
    Case(
        "a_column_in_the_middle",
        {"t/a.csv": "id,net,city\n1,9,Oslo\n", "t/b.csv": "id,net,tax,city\n2,8,3,Rome\n"},
        Rows("id net tax city", (1, 9, None, "Oslo"), (2, 8, 3, "Rome")),
    ),
    Case(
        "columns_in_another_order",
        {"t/m=1/a.csv": "id,net,tax\n1,9,2\n", "t/m=2/a.csv": "id,tax,net\n2,3,8\n"},
        Rows("id net tax m", (1, 9, 2, "1"), (2, 8, 3, "2")),
    ),
    Case(
        "one_file_tells_how_to_read_the_dates_of_another",
        {"t/a.csv": "id,day\n1,13/02/2024\n", "t/b.csv": "id,day\n2,01/03/2024\n"},
        Rows("id day", (1, date(2024, 2, 13)), (2, date(2024, 3, 1))),
    ),
    Case(
        "numbers_keep_their_spelling_when_they_become_text",
        {"t/a.csv": 'id,v\n1,"1.50"\n2,"1e3"\n', "t/b.csv": 'id,v\n3,"unpaid"\n'},
        Rows("id v", (1, "1.50"), (2, "1e3"), (3, "unpaid")),
    ),
    Case("two_delimiters", {"t/a.csv": ANN, "t/b.csv": BO.replace(",", ";")}, TWO),
    Case("a_file_without_its_header", {"t/a.csv": ANN, "t/b.csv": "2,Bo\n"}, TWO),
    Case("a_file_of_only_a_header", {"t/a.csv": ANN + "\n", "t/b.csv": BO, "t/c.csv": "id,name\n", "t/d.csv": ""}, TWO),
    Case(
        "three_formats",
        {
            "t/a.csv": ANN,
            "t/b.json": lines({"id": 2, "name": "Bo"}),
            "t/c.parquet": parquet({"id": [3], "name": ["Cy"]}),
        },
        Rows("id name", (1, "Ann"), (2, "Bo"), (3, "Cy")),
    ),
    Case("a_readme", {"t/a.csv": ANN, "t/b.csv": BO, "t/README.md": README}, TWO),
    Case(
        "a_readme_beside_parquet",
        {"t/a.parquet": parquet({"id": [1, 2], "name": ["Ann", "Bo"]}), "t/README.md": README},
        TWO,
    ),
    Case("a_picture", {"t/a.csv": ANN, "t/b.csv": BO, "t/chart.png": b"\x89PNG\r\n\x1a\n\0\0\0\0"}, TWO),
    Case("an_excluded_file", {"t/a.csv": ANN, "t/b.csv": BO, "t/c.csv": CY}, TWO, options="--exclude **/c.csv"),
    Case(
        "loose_files",
        {"t/d=1/a.csv": ANN, "t/d=2/a.csv": BO, "t/late.csv": CY},
        Rows("id name d", (1, "Ann", "1"), (2, "Bo", "2"), (3, "Cy", None)),
    ),
    Case(
        "a_folder_below_a_partition",
        {"t/d=1/a.csv": ANN, "t/d=2/a.csv": BO, "t/d=2/7/a.csv": CY},
        Rows("id name d", (1, "Ann", "1"), (2, "Bo", "2"), (3, "Cy", "2")),
    ),
    Case(
        "two_folders_for_one_partition",
        {"t/d=a%2Fb/a.csv": ANN, "t/d=a%2fb/a.csv": BO, "t/d=é 50%25/a.csv": CY},
        Rows("id name d", (1, "Ann", "a/b"), (2, "Bo", "a/b"), (3, "Cy", "é 50%")),
    ),
    Case(
        "two_datasets_in_one_folder",
        {"exports/staff.csv": ANN + "2,Bo\n", "exports/orders.csv": "no,total,shop\n7,1.5,x\n"},
        {"staff": TWO, "orders": Rows("no total shop", (7, 1.5, "x"))},
    ),
    Case(
        "a_stray_file",
        {f"t/{name}.csv": ANN for name in "abcd"} | {"t/notes.json": lines({"note": "x"})},
        {"t": Rows("id name", *[(1, "Ann")] * 4), "notes": Rows("note", ["x"])},
    ),
    Case(
        "a_file_beside_tables",
        {"shops/t/a.csv": ANN, "shops/t/b.csv": BO, "shops/shops.csv": "city,tills,open\nOslo,3,true\n"},
        {"t": TWO, "shops": Rows("city tills open", ("Oslo", 3, True))},
    ),
    Case(
        "change_files_beside_the_first_load",
        {"t/LOAD00000001.csv": "1,Ann,2.5\n2,Bo,3.5\n", "t/20240501-100001123.csv": "I,3,Cy,4.5\nD,1,Ann,2.5\n"},
        Rows("op ? ? ?", (None, 1, "Ann", 2.5), (None, 2, "Bo", 3.5), ("I", 3, "Cy", 4.5), ("D", 1, "Ann", 2.5)),
    ),
    Case(
        "change_files_that_come_after_the_first_load",
        {"t/LOAD00000001.csv": "1,Ann,2.5\n2,Bo,3.5\n"},
        Rows("op ? ? ?", (None, 1, "Ann", 2.5), (None, 2, "Bo", 3.5), ("I", 3, "Cy", 4.5), ("U", 1, "Ann", 5.5)),
        later={"t/20240501-100001123.csv": "I,3,Cy,4.5\nU,1,Ann,5.5\n"},
    ),
    Case(
        "change_files_with_headers",
        {"t/LOAD00000001.csv": ANN, "t/20240501-100001123.csv": "Op,id,name\nU,1,Anne\n"},
        Rows("op id name", (None, 1, "Ann"), ("U", 1, "Anne")),
    ),
]
