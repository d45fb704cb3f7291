"""Databases, tables, their versions, links and search."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from rigs.glue import ACCOUNT, arn, columns, listed, pages, refused
from rigs.stand_ins import HeldS3


def names(items):
    return [item["Name"] for item in items]


def test_database_life(glue, name):
    glue.create_database(DatabaseInput={"Name": name.upper(), "Description": "first"})
    with refused("AlreadyExists"):
        glue.create_database(DatabaseInput={"Name": name})
    created = glue.get_database(Name=name.title(), CatalogId=ACCOUNT)["Database"]
    assert (created["Name"], created["CatalogId"]) == (name, ACCOUNT)
    assert created["CreateTableDefaultPermissions"][0]["Permissions"] == ["ALL"]
    assert {"Name": name} in listed(glue.get_databases, "DatabaseList", AttributesToGet=["NAME"], MaxResults=2)

    glue.update_database(Name=name, DatabaseInput={"Name": name})
    del created["Description"]
    assert glue.get_database(Name=name)["Database"] == created
    with refused("InvalidInput", "cannot be renamed"):
        glue.update_database(Name=name, DatabaseInput={"Name": "other"})

    glue.delete_database(Name=name)
    for call in (glue.get_database, glue.delete_database):
        with refused("EntityNotFound"):
            call(Name=name)
    with refused("EntityNotFound"):
        glue.get_tables(DatabaseName=name)


def test_a_nested_catalog_is_not_taken_for_this_one(glue, db):
    with refused("EntityNotFound", "s3tablescatalog/lake"):
        glue.delete_database(CatalogId=f"{ACCOUNT}:s3tablescatalog/lake", Name=db)
    assert glue.get_database(CatalogId="999999999999", Name=db)["Database"]["CatalogId"] == ACCOUNT


def test_nothing_is_shared_from_elsewhere(glue, db, make_table):
    make_table()
    assert glue.get_databases(ResourceShareType="FOREIGN")["DatabaseList"] == []
    assert glue.get_tables(DatabaseName=db, ResourceShareType="FEDERATED")["TableList"] == []
    assert glue.search_tables(ResourceShareType="FOREIGN")["TableList"] == []
    assert names(glue.get_tables(DatabaseName=db, ResourceShareType="ALL")["TableList"]) == ["t"]


def test_a_name_made_again_starts_empty(glue, db, make_table):
    table = make_table("k", [["1"]])
    glue.update_table(DatabaseName=db, TableInput={"Name": "t", "PartitionKeys": columns("k")})
    glue.delete_table(DatabaseName=db, Name="t")
    make_table("k")
    assert glue.get_partitions(**table)["Partitions"] == []
    assert [it["VersionId"] for it in glue.get_table_versions(**table)["TableVersions"]] == ["0"]
    glue.create_user_defined_function(DatabaseName=db, FunctionInput={"FunctionName": "f"})
    glue.delete_database(Name=db)
    glue.create_database(DatabaseInput={"Name": db})
    assert glue.get_tables(DatabaseName=db)["TableList"] == []
    assert glue.get_user_defined_functions(DatabaseName=db, Pattern="*")["UserDefinedFunctions"] == []


def test_a_table_gains_what_glue_adds_and_no_more(glue, db):
    storage = {"Columns": [{"Name": "ID", "Type": "STRUCT<A:INT>"}]}
    definition = {"Name": "A.b/C d", "StorageDescriptor": storage, "PartitionKeys": columns("Day"), "Parameters": {}}
    glue.create_table(DatabaseName=db, TableInput=definition)
    with refused("AlreadyExists"):
        glue.create_table(DatabaseName=db, TableInput={"Name": "a.B/c D"})
    table = glue.get_table(DatabaseName=db.upper(), Name="A.B/C D")["Table"]
    assert table.pop("CreateTime") == table.pop("UpdateTime")
    assert table == {
        "Name": "a.b/c d",
        "DatabaseName": db,
        "CatalogId": ACCOUNT,
        "CreatedBy": f"arn:aws:iam::{ACCOUNT}:user/environment",
        "VersionId": "0",
        "Retention": 0,
        "IsRegisteredWithLakeFormation": False,
        "IsMultiDialectView": False,
        "Parameters": {},
        "PartitionKeys": columns("day"),
        "StorageDescriptor": {
            "Columns": [{"Name": "id", "Type": "STRUCT<A:INT>"}],
            "Compressed": False,
            "NumberOfBuckets": 0,
            "SortColumns": [],
            "StoredAsSubDirectories": False,
        },
    }


def test_missing_tables(glue, db, make_table):
    make_table()
    for call in (glue.get_table, glue.delete_table):
        with refused("EntityNotFound"):
            call(DatabaseName=db, Name="none")
    with refused("EntityNotFound"):
        glue.update_table(DatabaseName=db, TableInput={"Name": "none"})
    with refused("EntityNotFound"):
        glue.batch_delete_table(DatabaseName="none", TablesToDelete=["t"])
    errors = glue.batch_delete_table(DatabaseName=db, TablesToDelete=["none", "T"])["Errors"]
    assert [(it["TableName"], it["ErrorDetail"]["ErrorCode"]) for it in errors] == [("none", "EntityNotFoundException")]
    assert glue.get_tables(DatabaseName=db)["TableList"] == []


def test_name_patterns(glue, db, make_table):
    for name in ("pre_a", "pre_b_suf", "mid", "x_suf"):
        make_table(name=name, TableType="VIRTUAL_VIEW")
    for pattern, expected in {
        "": "mid pre_a pre_b_suf x_suf",
        ".*": "mid pre_a pre_b_suf x_suf",
        "PRE*": "pre_a pre_b_suf",
        "*suf": "pre_b_suf x_suf",
        "*i*": "mid",
        "pre*suf": "pre_b_suf",
        r"pre_\w+": "pre_a pre_b_suf",
        "mid|x*": "mid x_suf",
        "pre": "",
        "mid": "mid",
        "q?mid": "mid",
        "mq{0}id": "mid",
        "x_.*|mid": "mid x_suf",
    }.items():
        found = listed(glue.get_tables, "TableList", DatabaseName=db, Expression=pattern, MaxResults=1)
        assert names(found) == expected.split(), pattern
    with refused("InvalidInput"):
        glue.get_tables(DatabaseName=db, Expression="(")
    brief = glue.get_tables(DatabaseName=db, Expression="mid", AttributesToGet=["NAME", "TABLE_TYPE"])["TableList"]
    assert brief == [{"Name": "mid", "DatabaseName": db, "TableType": "VIRTUAL_VIEW"}]
    with refused("InvalidInput"):
        glue.get_tables(DatabaseName=db, AttributesToGet=[])


def test_paging_while_deleting(glue, db, make_table):
    for i in range(6):
        make_table(name=f"t{i}")
    seen = []
    for page in pages(glue.get_tables, "TableList", DatabaseName=db, MaxResults=2):
        seen.append(names(page))
        glue.batch_delete_table(DatabaseName=db, TablesToDelete=names(page))
    assert seen == [["t0", "t1"], ["t2", "t3"], ["t4", "t5"]]
    with refused("InvalidInput", "NextToken"):
        glue.get_tables(DatabaseName=db, NextToken="bm9uc2Vuc2U=")


def test_versions(glue, db, make_table):
    table = make_table()

    def versions():
        found = listed(glue.get_table_versions, "TableVersions", **table, MaxResults=1)
        assert all(it["VersionId"] == it["Table"]["VersionId"] for it in found)
        return [(it["VersionId"], it["Table"].get("Owner")) for it in found]

    glue.update_table(DatabaseName=db, TableInput={"Name": "t", "Owner": "a"}, VersionId="0")
    with refused("ConcurrentModification"):
        glue.update_table(DatabaseName=db, TableInput={"Name": "t", "Owner": "late"}, VersionId="0")
    glue.update_table(DatabaseName=db, TableInput={"Name": "t", "Owner": "b"})
    glue.update_table(DatabaseName=db, TableInput={"Name": "t", "Owner": "c"}, VersionId="2", SkipArchive=True)
    assert versions() == [("3", "c"), ("1", "a"), ("0", None)]
    assert "StorageDescriptor" not in glue.get_table_version(**table)["TableVersion"]["Table"]

    for version, code in (("2", "EntityNotFound"), ("two", "InvalidInput")):
        with refused(code):
            glue.get_table_version(**table, VersionId=version)
    with refused("InvalidInput", "current"):
        glue.delete_table_version(**table, VersionId="3")
    glue.delete_table_version(**table, VersionId="0")
    errors = glue.batch_delete_table_version(**table, VersionIds=["0", "1"])["Errors"]
    assert [(it["VersionId"], it["ErrorDetail"]["ErrorCode"]) for it in errors] == [("0", "EntityNotFoundException")]
    assert versions() == [("3", "c")]


def test_one_of_many_swaps_wins(glue, db, make_table):
    make_table()

    def swap(owner):
        try:
            glue.update_table(DatabaseName=db, TableInput={"Name": "t", "Owner": owner}, VersionId="0")
        except glue.exceptions.ConcurrentModificationException:
            return None
        return owner

    with ThreadPoolExecutor(8) as pool:
        winners = [owner for owner in pool.map(swap, "abcdefgh") if owner]
    assert winners == [glue.get_table(DatabaseName=db, Name="t")["Table"]["Owner"]]


def test_retention_of_versions(limno):
    with limno.serve("--keep-versions", 2) as server:
        server.glue.create_database(DatabaseInput={"Name": "d"})
        server.glue.create_table(DatabaseName="d", TableInput={"Name": "t"})
        for _ in range(5):
            server.glue.update_table(DatabaseName="d", TableInput={"Name": "t"})
        kept = server.glue.get_table_versions(DatabaseName="d", TableName="t")["TableVersions"]
    assert [it["VersionId"] for it in kept] == ["5", "4", "3"]


def test_a_view_changes_one_dialect_at_a_time(glue, db, make_table):
    def view(dialect, text):
        return {"Name": "v", "ViewDefinition": {"Representations": [{"Dialect": dialect, "ViewOriginalText": text}]}}

    def after(action, dialect, text):
        glue.update_table(DatabaseName=db, TableInput=view(dialect, text), ViewUpdateAction=action)
        definition = glue.get_table(DatabaseName=db, Name="v")["Table"]["ViewDefinition"]
        return {it["Dialect"]: it["ViewOriginalText"] for it in definition["Representations"]}

    glue.create_table(DatabaseName=db, TableInput=view("ATHENA", "1"))
    assert after("ADD", "SPARK", "2") == {"ATHENA": "1", "SPARK": "2"}
    assert after("REPLACE", "ATHENA", "3") == {"ATHENA": "3", "SPARK": "2"}
    assert after("DROP", "ATHENA", "") == {"SPARK": "2"}
    with refused("InvalidInput"):
        after("ADD", "SPARK", "4")
    make_table()
    with refused("InvalidInput", "ViewDefinition"):
        glue.update_table(DatabaseName=db, TableInput={"Name": "t"}, ViewUpdateAction="REPLACE")


def test_a_database_link(glue, db, make_table):
    link, target = f"{db}_link", {"CatalogId": ACCOUNT, "DatabaseName": db}
    glue.create_database(DatabaseInput={"Name": link, "TargetDatabase": target})
    glue.update_database(Name=link, DatabaseInput={"Name": link, "Description": "shared"})
    for restated in ({}, {"Description": "", "LocationUri": "s3://lake/"}):
        glue.update_database(Name=link, DatabaseInput={"Name": link, "TargetDatabase": target} | restated)
    assert glue.get_database(Name=db)["Database"]["Description"] == "shared"
    shown = glue.get_database(Name=link)["Database"]
    assert (shown["Name"], shown["TargetDatabase"], shown["Description"]) == (link, target, "shared")

    make_table("k", [["1"]])
    glue.create_table(DatabaseName=link, TableInput={"Name": "u"})
    assert names(glue.get_tables(DatabaseName=db)["TableList"]) == ["t", "u"]
    assert glue.get_table(DatabaseName=link, Name="t")["Table"]["DatabaseName"] == link
    assert len(glue.get_partitions(DatabaseName=link, TableName="t")["Partitions"]) == 1
    with refused("InvalidInput"):
        glue.create_table(DatabaseName=link, TableInput={"Name": "l", "TargetTable": target | {"Name": "t"}})
    glue.delete_table(DatabaseName=link, Name="u")
    glue.delete_database(Name=link)
    assert names(glue.get_tables(DatabaseName=db)["TableList"]) == ["t"]


def test_a_table_link(glue, db, make_table):
    table = make_table("k")
    target = {"CatalogId": ACCOUNT, "DatabaseName": db, "Name": "t"}
    glue.create_table(DatabaseName=db, TableInput={"Name": "link", "TargetTable": target})
    link, real = glue.get_tables(DatabaseName=db)["TableList"]
    assert (link["Name"], link["TargetTable"], link["StorageDescriptor"]) == ("link", target, real["StorageDescriptor"])

    glue.create_partition(DatabaseName=db, TableName="link", PartitionInput={"Values": ["1"]})
    glue.update_table(DatabaseName=db, TableInput={"Name": "link", "Owner": "me", "PartitionKeys": columns("k")})
    for restated in ({}, {"StorageDescriptor": real["StorageDescriptor"], "PartitionKeys": []}):
        glue.update_table(DatabaseName=db, TableInput={"Name": "link", "TargetTable": target} | restated)
    updated = glue.get_table(DatabaseName=db, Name="t")["Table"]
    assert (updated["Owner"], updated["PartitionKeys"]) == ("me", columns("k"))
    assert updated["StorageDescriptor"] == real["StorageDescriptor"]
    assert len(glue.get_partitions(**table)["Partitions"]) == 1
    with refused("InvalidInput", "target cannot be changed"):
        glue.update_table(DatabaseName=db, TableInput={"Name": "link", "TargetTable": target | {"Name": "u"}})

    glue.delete_table(DatabaseName=db, Name="t")
    assert "Owner" not in glue.get_table(DatabaseName=db, Name="link")["Table"]
    glue.create_table(DatabaseName=db, TableInput={"Name": "t", "TargetTable": target | {"Name": "link"}})
    with refused("EntityNotFound"):
        glue.get_partitions(**table)


def test_partitions_carry_the_names_that_they_were_asked_for_by(glue, db, make_table):
    """Trino fails a query if they do not."""
    make_table("k", [["1"]])
    glue.create_table(DatabaseName=db, TableInput={"Name": "link", "TargetTable": {"DatabaseName": db, "Name": "t"}})
    glue.create_database(DatabaseInput={"Name": f"{db}_link", "TargetDatabase": {"DatabaseName": db}})
    for database, name in ((db, "link"), (f"{db}_link", "t"), (f"{db}_link", "link")):
        table = {"DatabaseName": database.upper(), "TableName": name}
        read = [
            *glue.get_partitions(**table)["Partitions"],
            *glue.batch_get_partition(**table, PartitionsToGet=[{"Values": ["1"]}])["Partitions"],
            glue.get_partition(**table, PartitionValues=["1"])["Partition"],
        ]
        assert [(it["DatabaseName"], it["TableName"]) for it in read] == [(database, name)] * 3


def test_tags_given_through_a_link_go_with_their_table(glue, db, make_table):
    make_table()
    glue.create_database(DatabaseInput={"Name": f"{db}_link", "TargetDatabase": {"DatabaseName": db}})
    glue.tag_resource(ResourceArn=arn(f"table/{db}_link/t"), TagsToAdd={"team": "ops"})
    assert glue.get_tags(ResourceArn=arn(f"table/{db}/t"))["Tags"] == {"team": "ops"}
    glue.delete_database(Name=db)
    glue.create_database(DatabaseInput={"Name": db})
    make_table()
    assert glue.get_tags(ResourceArn=arn(f"table/{db}_link/t"))["Tags"] == {}


def test_an_attempt_to_rename_a_table_overwrites_no_other(glue, db, make_table):
    make_table(name="old")
    make_table(name="new", Owner="ops")
    with refused("InvalidInput", "cannot be renamed"):
        glue.update_table(DatabaseName=db, Name="old", TableInput={"Name": "new"})
    assert glue.get_table(DatabaseName=db, Name="new")["Table"]["Owner"] == "ops"
    glue.update_table(DatabaseName=db, Name="OLD", TableInput={"Name": "old"}, UpdateOpenTableFormatInput={})


def test_search(glue, db, make_table):
    make_table(name="a-link", Description="Daily ORDERS", Owner="ops")
    make_table(name="alinkb", Parameters={"team": "growth", "lastDdlTime": "17"})
    make_table("region", name="orders")

    def found(*filters, **request):
        filters = [{"Key": "DatabaseName", "Value": db}, *filters]
        return names(listed(glue.search_tables, "TableList", Filters=filters, MaxResults=1, **request))

    assert found(SearchText="order") == ["a-link", "orders"]
    assert found(SearchText='"orders"') == found(SearchText="REGION") == ["orders"]
    assert found(SearchText="growth") == found({"Key": "team", "Value": "growth"}) == ["alinkb"]
    assert found({"Key": "lastDdlTime", "Value": "17"}) == ["alinkb"]
    assert found({"Key": "Name", "Value": "link"}) == found({"Key": "Owner", "Value": "ops"}) == ["a-link"]
    assert found({"Key": "CreateTime", "Value": "2020-01-01", "Comparator": "LESS_THAN"}) == []
    assert len(found({"Key": "CreateTime", "Value": "1600000000", "Comparator": "GREATER_THAN"})) == 3
    assert found(SortCriteria=[{"FieldName": "Name", "Sort": "DESC"}]) == ["orders", "alinkb", "a-link"]
    with refused("InvalidInput", "yesterday"):
        found({"Key": "UpdateTime", "Value": "yesterday", "Comparator": "GREATER_THAN"})


ICEBERG = {"IcebergInput": {"MetadataOperation": "CREATE"}}


def test_an_iceberg_table_gets_its_first_metadata_file(glue, db, tmp_path):
    storage = {"Location": f"file://{tmp_path}/t", "Columns": columns("id:bigint tags:array<string>")}
    request = {"DatabaseName": db, "TableInput": {"Name": "t", "StorageDescriptor": storage}}
    glue.create_table(**request, OpenTableFormatInput=ICEBERG)
    with refused("AlreadyExists"):
        glue.create_table(**request, OpenTableFormatInput=ICEBERG)
    parameters = glue.get_table(DatabaseName=db, Name="t")["Table"]["Parameters"]
    file = Path(parameters["metadata_location"].removeprefix("file://"))
    assert (parameters["table_type"], list((tmp_path / "t" / "metadata").iterdir())) == ("ICEBERG", [file])
    metadata = json.loads(file.read_text())
    assert (metadata["format-version"], metadata["last-column-id"]) == (2, 3)


def test_writers_do_not_wait_for_an_iceberg_tables_file(limno):
    with HeldS3() as s3, limno.serve(env={"AWS_ENDPOINT_URL_S3": s3.url}) as server, ThreadPoolExecutor() as pool:

        def create(name, **request):
            storage = {"Location": f"s3://lake/{name}", "Columns": columns("id:bigint")}
            server.glue.create_table(
                DatabaseName="db", TableInput={"Name": name, "StorageDescriptor": storage}, **request
            )

        server.glue.create_database(DatabaseInput={"Name": "db"})
        held = {}
        for name in "abc":
            s3.hold()
            held[name] = pool.submit(create, name, OpenTableFormatInput=ICEBERG)
            assert s3.asked.wait(60)
        create("c")
        assert names(server.glue.get_tables(DatabaseName="db")["TableList"]) == ["c"]
        s3.open.set()
        with refused("AlreadyExists"):
            held.pop("c").result()
        assert [call.result() for call in held.values()] == [None, None]
        assert names(server.glue.get_tables(DatabaseName="db")["TableList"]) == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("location", "code"), [(None, "InvalidInput"), ("t", "InvalidInput"), ("file:///not/allowed", "AccessDenied")]
)
def test_an_iceberg_table_needs_a_usable_location(glue, db, location, code):
    storage = {"Columns": columns("id:bigint")} | ({"Location": location} if location else {})
    with refused(code):
        glue.create_table(
            DatabaseName=db, TableInput={"Name": "t", "StorageDescriptor": storage}, OpenTableFormatInput=ICEBERG
        )
    assert glue.get_tables(DatabaseName=db)["TableList"] == []
