"""The examples of grouping that AWS documents, or that were observed of Glue, under --rules glue."""

from cases.files import Case, csv, jsonl

GLUE = "--rules glue"
COMBINE = GLUE + " --combine-compatible-schemas"
ITEM = "id:int name"
OTHER = "x:int y:float"
YEARS = {"t/year=2017/a.json": jsonl("A:int B:int"), "t/year=2018/a.json": jsonl("C:int D:int")}
RETYPED = {"t/part1/a.csv": csv(ITEM), "t/part2/a.csv": csv("id:float name extra")}


def file_tables(names):
    return "\n".join(sorted(f"{name}_json @t/{name}.json json *" for name in names))


def glue(name, objects, tables, findings="", options=GLUE):
    return Case(f"glue_{name}", objects, tables, findings, options, target="t/")


CASES = [
    glue(
        "one_schema",
        {"t/year=2019/month={Jan,Feb}/day={1,2}/a.csv": csv(ITEM)},
        "t @t/ csv * year,month,day: 2019/Feb/1 2019/Feb/2 2019/Jan/1 2019/Jan/2",
    ),
    glue(
        "similar_tables_merge",
        {"t/{t1/p1,t1/p2,t1/p3,t2/p4,t2/p5}/a.csv": csv(ITEM)},
        "t @t/ csv * partition_0,partition_1: t1/p1 t1/p2 t1/p3 t2/p4 t2/p5",
    ),
    glue("different_schemas", YEARS, "year_2017 @t/year=2017/ json *\nyear_2018 @t/year=2018/ json *"),
    glue("different_schemas_combined", YEARS, "t @t/ json (a:bigint b:bigint c:bigint d:bigint) year: *", "", COMBINE),
    glue(
        "an_added_column",
        {"t/part1/a.csv": csv(ITEM), "t/part2/a.csv": csv(ITEM + " extra")},
        "t @t/ csv (id:bigint name:string extra:string) partition_0: part1 part2",
    ),
    glue("a_changed_type", RETYPED, "part1 @t/part1/ csv *\npart2 @t/part2/ csv *"),
    glue(
        "a_changed_type_combined",
        RETYPED,
        "t @t/ csv (id:double name:string extra:string) partition_0: part1 part2",
        options=COMBINE,
    ),
    glue(
        "an_all_text_file_splits_even_when_combined",
        {"t/part1/a.csv": csv(ITEM), "t/part2/a.csv": csv("id name extra")},
        "part1 @t/part1/ csv *\npart2 @t/part2/ csv *",
        "header_guessed",
        COMBINE,
    ),
    glue(
        "eighty_percent_is_one_table",
        {"t/{a,b,c,d,e,f,g,h}.json": jsonl(ITEM), "t/{i,j}.json": jsonl(OTHER)},
        "t @t/ json (id:bigint name:string x:bigint y:double)",
    ),
    glue(
        "seventy_percent_is_a_table_a_file",
        {"t/{a,b,c,d,e,f,g}.json": jsonl(ITEM), "t/{h,i,j}.json": jsonl(OTHER)},
        file_tables("abcdefghij"),
        "table_at_file",
    ),
    glue(
        "six_clusters_split",
        {f"t/a{n}.json": jsonl(ITEM) for n in range(95)} | {f"t/b{n}.json": jsonl(f"only{n}:int") for n in range(5)},
        file_tables([f"a{n}" for n in range(95)] + [f"b{n}" for n in range(5)]),
        "table_at_file",
    ),
    glue(
        "loose_files_split",
        {"t/dt={1,2,3}/f.csv": csv(ITEM), "t/f{4,5}.csv": csv(ITEM)},
        """dt_1 @t/dt=1/ csv *
           dt_2 @t/dt=2/ csv *
           dt_3 @t/dt=3/ csv *
           f4_csv @t/f4.csv csv *
           f5_csv @t/f5.csv csv *""",
        "table_at_file",
    ),
    glue("a_lone_file", {"t/rows.json": jsonl(ITEM)}, "t @t/ json *"),
    glue("a_lone_partition", {"t/dataload=1/a.csv": csv(ITEM)}, "t @t/ csv * dataload: 1"),
    glue(
        "a_missing_header_splits",
        {"t/d=1/a.csv": csv(ITEM), "t/d=2/a.csv": csv("col0:int col1", header=False)},
        "d_1 @t/d=1/ csv *\nd_2 @t/d=2/ csv *",
    ),
    glue("compression_splits", {"t/{d=1/a.csv,d=2/a.csv.gz}": csv(ITEM)}, "d_1 @t/d=1/ csv *\nd_2 @t/d=2/ csv *"),
    glue(
        "depth_splits",
        {"t/{d=1,d=2/h=1}/a.csv": csv(ITEM)},
        "d_1 @t/d=1/ csv *\nd_2 @t/d=2/ csv * h: 1",
    ),
    glue(
        "bare_keys_are_numbered_by_depth",
        {"t/y=1/{05,06}/a.csv": csv(ITEM)},
        "t @t/ csv * y,partition_1: 1/05 1/06",
    ),
    glue(
        "a_table_level_keeps_similar_tables_apart",
        {"t/{t1,t2}/p1/a.csv": csv(ITEM)},
        "t1 @t/t1/ csv * partition_0: p1\nt2 @t/t2/ csv * partition_0: p1",
        options=GLUE + " --table-level +2",
    ),
]
