"""`limno rename` and Limno.RenameTable: a table takes along all that belongs to it."""

import shutil

import pytest
from cases.catalogs import ROWS, columns, edit, values
from cases.edits import about, actions, edit_partition, get_distinct, set_distinct, tables_with
from rigs.glue import arn, raw_call, refused
from rigs.limno import write_files

LAKE = {f"t/d={day}/a.csv": ROWS for day in (1, 2, 3)} | {"t/loose.csv": ROWS, "u/a.json": '{"a":1}'}
NEW_NAMES = pytest.mark.parametrize(("database", "name"), [("db", "orders"), ("other", "orders"), ("other", "t")])


@pytest.fixture(autouse=True)
def table_with_everything(limno, lake, server):
    glue = server.glue
    limno.crawl(write_files(lake, LAKE))
    glue.create_database(DatabaseInput={"Name": "other"})
    edit(server, lambda table: table["StorageDescriptor"]["Columns"][1].update(Name="who"))
    edit_partition(glue, lambda partition: partition["Parameters"].update(checked="yes"), ["1"])
    set_distinct(glue, 5)
    set_distinct(glue, 7, ["1"])
    glue.tag_resource(ResourceArn=arn("table/db/t"), TagsToAdd={"team": "data"})
    limno.crawl(lake)


def call_rename(server, database, name, table="t"):
    request = about(table) | {"NewName": name} | ({} if database == "db" else {"NewDatabaseName": database})
    return raw_call(server.url, "RenameTable", request, "Limno")


def belongings(glue, database, name):
    """All that the table has, without its name."""

    def nameless(entity):
        assert (entity["DatabaseName"], entity.get("TableName") or entity["Name"]) == (database, name)
        return {key: value for key, value in entity.items() if key not in ("DatabaseName", "TableName", "Name")}

    table = {"DatabaseName": database, "TableName": name}
    current = nameless(glue.get_table(DatabaseName=database, Name=name)["Table"])
    versions = glue.get_table_versions(**table)["TableVersions"]
    return {
        "definition": [current[key] for key in ("StorageDescriptor", "PartitionKeys", "Parameters", "CreateTime")],
        "partitions": [nameless(it) for it in glue.get_partitions(**table, Expression="d < '9'")["Partitions"]],
        "indexes": glue.get_partition_indexes(**table)["PartitionIndexDescriptorList"],
        "versions": [(it["VersionId"], columns(nameless(it["Table"]))) for it in versions],
        "statistics": [get_distinct(glue, it, name, database) for it in (None, ["1"])],
        "tags": glue.get_tags(ResourceArn=arn(f"table/{database}/{name}"))["Tags"],
    }


@NEW_NAMES
@pytest.mark.parametrize("how", ["command", "operation", "command by URL"])
def test_a_table_takes_everything_along(limno, server, how, database, name):
    before = belongings(server.glue, "db", "t")
    assert all(before.values())
    if how == "operation":
        assert call_rename(server, database, name)[0] == 200
    else:
        catalog = limno.catalog if how == "command" else server.url
        limno.run("rename", "db.t", name if database == "db" else f"{database}.{name}", "--catalog", catalog)
    assert belongings(server.glue, database, name) == before
    with refused("EntityNotFound"):
        server.glue.get_table(DatabaseName="db", Name="t")


def test_a_new_table_of_the_old_name_inherits_nothing(limno, server):
    limno.run("rename", "t", "orders")
    storage = {"Columns": [{"Name": "id", "Type": "bigint"}]}
    table = {"Name": "t", "StorageDescriptor": storage, "PartitionKeys": [{"Name": "d", "Type": "string"}]}
    server.glue.create_table(DatabaseName="db", TableInput=table)
    assert (values(limno), get_distinct(server.glue), limno.json("findings", "t")) == ([], None, [])
    assert server.glue.get_tags(ResourceArn=arn("table/db/t"))["Tags"] == {}


@NEW_NAMES
def test_crawls_go_on_under_the_new_name(limno, lake, database, name):
    renamed = f"{database}.{name}"
    limno.run("rename", "db.t", renamed)
    assert [(it["database"], it["table"], it["code"]) for it in limno.json("findings")] == [
        (database, name, "loose_files")
    ]
    assert limno.json("findings", renamed) == limno.json("findings")
    assert len(limno.json("files", renamed)) == 4

    report = limno.crawl(lake / "t", database=database)
    assert actions(report) == {name: "unchanged"}
    assert tables_with("loose_files", report) == {name}
    assert "t" not in limno.tables()

    # Only its memory tells the edited name, which stays, from the inferred type, which follows the data.
    shutil.rmtree(lake / "t/d=3")
    limno.crawl(write_files(lake, {"t/d=4/a.csv": "id,name,age\n1.5,Ash,4\n"}) / "t", database=database)
    assert columns(limno.tables(database)[name]) == "id:double who:string age:bigint"
    partitions = limno.partitions(renamed)
    assert [partition["Values"] for partition in partitions] == [["1"], ["2"], ["4"]]
    assert partitions[0]["Parameters"] == {"checked": "yes"}


@pytest.mark.parametrize(
    ("table", "database", "name", "code"),
    [
        ("t", "db", "u", "AlreadyExistsException"),
        ("t", "db", "U", "AlreadyExistsException"),
        ("t", "absent", "orders", "EntityNotFoundException"),
        ("absent", "db", "orders", "EntityNotFoundException"),
    ],
)
def test_a_taken_name_or_a_missing_place_is_refused(limno, server, table, database, name, code):
    before = limno.run("export", "-").stdout
    status, reply = call_rename(server, database, name, table)
    assert (status, reply["__type"]) == (400, code)
    assert limno.run("rename", f"db.{table}", f"{database}.{name}", status=1).stderr
    assert limno.run("export", "-").stdout == before


@NEW_NAMES
def test_links_still_lead_to_the_table(limno, server, database, name):
    for link, target in {"to_t": "t", "to_u": "u"}.items():
        definition = {"Name": link, "TargetTable": {"DatabaseName": "db", "Name": target}}
        server.glue.create_table(DatabaseName="other", TableInput=definition)
    limno.run("rename", "db.t", f"{database}.{name}")
    targets = [server.glue.get_table(DatabaseName="other", Name=it)["Table"]["TargetTable"] for it in ("to_t", "to_u")]
    assert [(target["DatabaseName"], target["Name"]) for target in targets] == [(database, name), ("db", "u")]
    assert len(server.glue.get_partitions(DatabaseName="other", TableName="to_t")["Partitions"]) == 3
