import json

import pytest
from rigs.docs import blocks, run_example
from rigs.limno import ROOT, Limno

EVERY_KIND = (ROOT / "tests/deploy/template_fuzz/every_kind.yaml").read_text()
LOOPS = (ROOT / "tests/deploy/template_fuzz/loops.yaml").read_text()


@pytest.fixture(params=["file", "url"])
def deployer(request, limno, server, tmp_path):
    return limno if request.param == "file" else Limno(tmp_path / "remote", server.url)


def deploy(limno, template, *arguments, name="lake.yaml"):
    (limno.folder / name).write_text(template)
    return {step["resource"]: step["action"] for step in limno.json("deploy", name, *arguments)["steps"]}


def refusal(limno, template, *arguments, name="lake.yaml"):
    (limno.folder / name).write_text(template)
    return limno.run("deploy", name, *arguments, status=1).stderr


def changes(actions):
    return {resource: action for resource, action in actions.items() if action not in ("unchanged", "skip")}


def databases(glue):
    return [database["Name"] for database in glue.get_databases()["DatabaseList"]]


def database(properties, more=""):
    return (
        f"Resources:\n  Db:\n    Type: AWS::Glue::Database\n    Properties:\n      DatabaseInput:\n{properties}\n{more}"
    )


def named(name, more=""):
    return database(f"        Name: {name}", more)


def test_the_documented_example(limno):
    (limno.folder / "lake.yaml").write_text(blocks("cloudformation.md", "yaml")[0])
    output = run_example(limno, "cloudformation.md")
    assert output.count("raw_prod") == 3 and output.count("2 changes") == 3


def test_a_stack_from_creation_to_deletion(deployer, server):
    glue = server.glue
    made = dict.fromkeys(["Shop", "Store", "Pipes", "Orders", "January", "Nightly"], "create")
    assert changes(deploy(deployer, EVERY_KIND, "--dry-run")) == made
    assert databases(glue) == []
    assert deploy(deployer, EVERY_KIND) == made | {"Bucket": "skip", "Role": "skip"}

    table = glue.get_table(DatabaseName="shop_dev", Name="orders")["Table"]
    layout = "s3://lake-us-east-1/${month}/b"
    assert table["Parameters"] == {"skip.header.line.count": "1", "has_header": "true", "layout": layout}
    assert table["PartitionKeys"] == [{"Name": "month", "Type": "string"}, {"Name": "day", "Type": "string"}]
    assert table["Retention"] == 7 and "Description" not in table
    assert glue.get_partition(DatabaseName="shop_dev", TableName="orders", PartitionValues=["01", "2020-01-01"])
    crawler = glue.get_crawler(Name="nightly")["Crawler"]
    assert (crawler["Role"], crawler["Classifiers"]) == ("crawler", ["lake_pipes"])
    assert crawler["Targets"]["S3Targets"][0]["Exclusions"] == ["**.tmp", "**.bak"]
    assert json.loads(crawler["Configuration"]) == {"Version": 1.0, "CreatePartitionIndex": False}

    glue.update_table(DatabaseName="shop_dev", TableInput={"Name": "orders", "PartitionKeys": table["PartitionKeys"]})
    assert changes(deploy(deployer, EVERY_KIND)) == {}

    edited = EVERY_KIND.replace("Days: 7", "Days: 8").replace("      TablePrefix: raw_\n", "")
    edited = edited.replace(", cost: 12", "").replace(", ContainsHeader: PRESENT", "").replace("changeme", "other")
    assert changes(deploy(deployer, edited)) == dict.fromkeys(["Store", "Pipes", "Orders", "Nightly"], "update")
    assert glue.get_table(DatabaseName="shop_dev", Name="orders")["Table"]["Retention"] == 8
    assert not glue.get_crawler(Name="nightly")["Crawler"].get("TablePrefix")
    assert "ContainsHeader" not in glue.get_classifier(Name="lake_pipes")["Classifier"]["CsvClassifier"]
    assert glue.get_tags(ResourceArn="arn:aws:glue:us-east-1:123456789012:crawler/nightly")["Tags"] == {"team": "data"}

    assert deploy(deployer, edited, "--delete", "--dry-run") == dict.fromkeys(made, "delete")
    assert databases(glue) == ["shop_dev"]
    assert deploy(deployer, edited, "--delete") == dict.fromkeys(made, "delete")
    assert databases(glue) == glue.get_crawlers()["Crawlers"] == glue.get_connections()["ConnectionList"] == []


def test_parameters_are_remembered_but_secrets_are_not(limno, server):
    (limno.folder / "values.json").write_text('[{"ParameterKey": "Password", "ParameterValue": "hunter2"}]')
    deploy(limno, EVERY_KIND, "--parameter", "Stage=prod", "--parameter-file", "values.json")
    assert databases(server.glue) == ["lake_archive", "shop_prod"]
    assert server.glue.get_connection(Name="store")["Connection"]["ConnectionProperties"]["PASSWORD"] == "hunter2"
    assert not [path for path in limno.folder.glob("limno.db*") if b"hunter2" in path.read_bytes()]
    assert "Password is a secret" in refusal(limno, EVERY_KIND)
    assert changes(deploy(limno, EVERY_KIND, "--parameter", "Password=hunter2")) == {}

    table = {"DatabaseName": {"Fn::ImportValue": "lake-database"}, "TableInput": {"Description": "\U0001f30a/"}}
    other = json.dumps({"Resources": {"T": {"Type": "AWS::Glue::Table", "Properties": table}}}, indent="\t")
    deploy(limno, other, name="more.json")
    assert server.glue.get_table(DatabaseName="shop_prod", Name="more_t")["Table"]["Description"] == "\U0001f30a/"
    assert "exports leak" in refusal(limno, named("!ImportValue leak"), name="third.yaml")


def test_only_what_the_stack_made_is_deleted(deployer, server):
    glue = server.glue
    glue.create_database(DatabaseInput={"Name": "theirs"})
    assert "did not make it" in refusal(deployer, named("theirs"))
    assert deploy(deployer, named("theirs"), "--adopt") == {"Db": "adopt"}
    assert "belongs to the stack lake" in refusal(deployer, named("theirs"), "--stack", "other", "--adopt")
    deploy(deployer, named("first", "    UpdateReplacePolicy: Retain"))
    deploy(deployer, named("second"))
    deploy(deployer, named("third"))
    assert databases(glue) == ["first", "theirs", "third"]

    glue.create_table(DatabaseName="third", TableInput={"Name": "crawled"})
    assert deploy(deployer, "", "--delete") == {"Db": "keep"}
    assert deploy(deployer, named("third", "    DeletionPolicy: Retain")) == {"Db": "unchanged"}
    glue.delete_table(DatabaseName="third", Name="crawled")
    assert deploy(deployer, "", "--delete") == {"Db": "keep"}
    assert databases(glue) == ["first", "theirs", "third"]


def test_a_file_of_the_same_name_does_not_take_over_a_stack(limno):
    deploy(limno, named("a"))
    (limno.folder / "other").mkdir()
    assert "--stack" in refusal(limno, named("b"), name="other/lake.yaml")


def test_an_iceberg_table_is_written_once_and_keeps_its_commit(limno, server, lake):
    storage = {"Location": f"file://{lake}/t", "Columns": [{"Name": "id", "Type": "bigint"}]}
    properties = {
        "DatabaseName": "a",
        "TableInput": {"Name": "t", "Description": "first", "StorageDescriptor": storage},
        "OpenTableFormatInput": {"IcebergInput": {"MetadataOperation": "CREATE", "Version": 2}},
    }
    template = named("a", "  T: " + json.dumps({"Type": "AWS::Glue::Table", "Properties": properties}))
    deploy(limno, template, "--dry-run")
    assert list(lake.iterdir()) == []
    deploy(limno, template)
    assert changes(deploy(limno, template.replace("first", "second"))) == {"T": "update"}
    [metadata] = lake.rglob("*.json")
    table = server.glue.get_table(DatabaseName="a", Name="t")["Table"]
    assert (table["Description"], table["Parameters"]["metadata_location"]) == ("second", f"file://{metadata}")


def test_a_late_fault_writes_nothing(deployer, server):
    orphan = "  T: {Type: AWS::Glue::Table, Properties: {DatabaseName: absent}}"
    assert "lake.yaml, line 7, resource T: there is no database absent" in refusal(deployer, named("a", orphan))
    assert databases(server.glue) == []


def test_a_remote_catalog_is_resumed_after_its_own_objection(deployer, server):
    deployed = refusal(deployer, EVERY_KIND.replace("cron(0 2", "cron(99 2"))
    assert "resource Nightly" in deployed
    assert databases(server.glue) == (["shop_dev"] if deployer.catalog == server.url else [])
    assert deploy(deployer, EVERY_KIND)["Nightly"] == "create"


def test_loops(limno, server):
    made = ["Dbraw", "Dbclean", "rawpageviews", "raworders", "cleanpageviews", "cleanorders", "Crawlraw"]
    assert deploy(limno, LOOPS) == dict.fromkeys(made, "create") | {"Topic": "skip"}
    table = server.glue.get_table(DatabaseName="clean_lake", Name="page_views")["Table"]
    assert table["StorageDescriptor"]["Location"] == "s3://lake/clean/page_views/"
    assert table["Parameters"] == {
        "storage.location.template": "s3://lake/clean/${year}/${month}",
        "projection.year.type": "integer",
        "projection.month.type": "integer",
    }
    assert deploy(limno, named("!Sub ['copy_${A}', {A: !ImportValue clean-db}]"), name="other.yaml") == {"Db": "create"}
    assert "copy_clean_lake" in databases(server.glue)
    assert changes(deploy(limno, LOOPS, "--parameter", "Tables=orders,users")) == {
        **dict.fromkeys(["rawpageviews", "cleanpageviews"], "delete"),
        **dict.fromkeys(["rawusers", "cleanusers"], "create"),
    }


def test_the_documented_loop(limno):
    assert deploy(limno, blocks("cloudformation.md", "yaml")[1]) == {
        "Databaseraw": "create",
        "Databaseinreview": "create",
    }


def loop(arguments, more=""):
    return f"Resources:\n  Fn::ForEach::L: {arguments}\n{more}"


def nested_loops(depth):
    inner = nested_loops(depth - 1) if depth else "{}"
    return f"{{'Fn::ForEach::L': [X{depth}, [a, b, c, d], {inner}]}}"


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
DOUBLING = "".join(
    f"  B{n}: {{Type: AWS::S3::Bucket, Properties: {{BucketName: !Sub '${{B{n + 1}}}${{B{n + 1}}}'}}}}\n"
    for n in range(60)
)
FAULTS = {
    "line 7, resource Db: there is no property DatabaseInput.Descripton": named("a", "        Descripton: x"),
    "line 7, resource Db: 1 validation error": named("a", "        Parameters: [x]"),
    "line 7, resource Db: Name is given on line 6 already": named("a", "        Name: b"),
    "line 7, resource Db: a resource has no DeletePolicy": named("a", "    DeletePolicy: Retain"),
    "line 7, resource Db: there is no parameter or resource Other": named("a", "    DependsOn: [Other]"),
    "line 7, resource Db: there is no condition C": named("a", "    Condition: C"),
    "write ${!year}": named("!Sub ${year}"),
    "line 6, resource Db: the resource Db depends on itself": named("!Ref Db"),
    "the condition C depends on itself": named("!If [C, a, b]", "Conditions: {C: !Not [!Condition C]}"),
    "the parameter P has no value": named("!Ref P", "Parameters: {P: {Type: String}}"),
    "the Default of the parameter P must be text": named("!Ref P", "Parameters: {P: {Type: String, Default: [a]}}"),
    "does not meet its MinValue": named("!Ref P", "Parameters: {P: {Type: Number, Default: 1, MinValue: 2}}"),
    "only AWS can resolve {{resolve:ssm:lake}}": named("!Sub '{{resolve:ssm:${AWS::StackName}}}'"),
    "Fn::Cidr is not supported": named("!Cidr [a, 1, 1]"),
    "Fn::Join takes a list of 2 values": named("!Join [a]"),
    "index is not within": named("!Select [2, [a]]"),
    "there is no M in Mappings": named("!FindInMap [M, a, b]"),
    "the resource Db makes a too": named("a", "  Two: {Type: AWS::Glue::Database, Properties: {DatabaseName: A}}"),
    "line 2: Fn::ForEach takes an identifier": loop("[X, [a]]"),
    "line 2: a list is needed here": loop("[X, a, {}]"),
    "loops only over texts": loop("[X, [[a]], {}]"),
    "line 2: a loop makes Dab a second time": loop("[X, [a-b, a_b], {'D&{X}': {Type: AWS::Glue::Database}}]"),
    "cannot run over a secret": loop(
        "[X, !Ref P, {}]", "Parameters: {P: {Type: CommaDelimitedList, NoEcho: true, Default: a}}"
    ),
    "line 1: the template's values grow": f"Resources: {nested_loops(30)}",
    "cannot be read as YAML": named("[a"),
    "needs a map of Resources": "",
    "expands to over": LAUGHS,
    "inside its own anchor": "a: &a [*a]",
    "nests over 100 deep": "a: " + "[" * 200 + "]" * 200,
    "values grow to over": named(
        "!Ref B0", DOUBLING + "  B60: {Type: AWS::S3::Bucket, Properties: {Name: " + "x" * 9999 + "}}"
    ),
}


@pytest.mark.parametrize("message", FAULTS)
def test_faults_are_named(limno, message):
    assert message in refusal(limno, FAULTS[message], "--dry-run")
    assert not (limno.folder / "limno.db").exists()


def test_the_looseness_of_real_templates(limno, server):
    template = (
        "---\nResources:\n# A comment\t\n  C:   \n    Type: AWS::Glue::Classifier   \t\n    Properties:\n"
        "      JSONClassifier:\n        #Name: none\t\t\n        Name: !Ref N\t\n        JsonPath: $.a[*]\n"
        '  D:\n    Type: "AWS::Glue::Database"\n    Properties:\n      CatalogId: 111122223333\n'
        '      DatabaseInput:\n        Description:\n        Parameters: {\n    "a": 1.10\n  }\n#   x\n'
        "        Name:\n          Fn::Sub:\n          - ${A}_db\n          - A: {Ref: N}\n"
        "Parameters:\n  N:\n    Type: String\n    Default: 007      \t\n"
    )
    deploy(limno, template)
    assert server.glue.get_classifier(Name="007")["Classifier"]["JsonClassifier"]["JsonPath"] == "$.a[*]"
    assert server.glue.get_database(Name="007_db")["Database"]["Parameters"] == {"a": "1.10"}
    assert "no use for a parameter Shop" in refusal(limno, EVERY_KIND, "--parameter", "Shop=x", "--stack", "other")


def test_values_that_only_aws_knows_can_be_given(limno):
    template = named("!Sub ${Bucket}_{{resolve:ssm:x}}", "  Bucket: {Type: AWS::S3::Bucket}")
    (limno.folder / "lake.yaml").write_text("\ufeff" + template.replace("\n", "\r\n"))
    arguments = ["deploy", "lake.yaml", "--dry-run", "--parameter", "resolve:ssm:x=1"]
    assert "Bucket is made up as lake-bucket" in limno.run(*arguments).stdout
    assert limno.json(*arguments, "--parameter", "Bucket=real")["steps"][0]["name"] == "real_1"
    assert "no use for a parameter Buckte" in limno.run(*arguments, "--parameter", "Buckte=x", status=1).stderr
