"""Every member that botocore's model lets a client write is given a value, and must read back unchanged."""

import itertools
from datetime import UTC, datetime

import pytest
from rigs.glue import listed

TEXT = 'é "q" \\ 日本 😀'
counter = itertools.count(1)


def filled(shape, given=None):
    """A value for every member of a shape, each a different one. `given` fixes members by name; None omits them."""
    given, n, limits = given or {}, next(counter), shape.metadata
    match shape.type_name:
        case "structure":
            members = {name: given[name] if name in given else filled(it, given) for name, it in shape.members.items()}
            return {name: value for name, value in members.items() if value is not None}
        case "list":
            return [filled(shape.member, given) for _ in range(max(limits.get("min", 0), min(limits.get("max", 2), 2)))]
        case "map":
            return {filled(shape.key): filled(shape.value, given) for _ in range(2)}
        case "string" if shape.enum:
            return shape.enum[n % len(shape.enum)]
        case "string":
            return f"{n} {TEXT}".ljust(limits.get("min", 0), "x")[: limits.get("max")]
        case "integer" | "long":
            return max(
                limits.get("min", 0), min(limits.get("max", 2**62), n + (2**53 if shape.type_name == "long" else 0))
            )
        case "double":
            return n + 0.1
        case "boolean":
            return True
        case "timestamp":
            return datetime.fromtimestamp(1_700_000_000 + n, UTC)
        case "blob":
            return b"\x00\xff" + str(n).encode()
    raise NotImplementedError(shape.type_name)


def assert_holds(read, written, shape, path=""):
    """Members that the reply's shape lacks, such as secrets, cannot be read by any client."""
    if shape.type_name == "structure":
        for member in written.keys() & shape.members.keys():
            assert member in read, f"{path}.{member} is lost"
            assert_holds(read[member], written[member], shape.members[member], f"{path}.{member}")
    elif shape.type_name == "list":
        for read_item, written_item in zip(read, written, strict=True):
            assert_holds(read_item, written_item, shape.member, f"{path}[]")
    else:
        assert read == written, path


@pytest.fixture
def shape(glue):
    return glue.meta.service_model.shape_for


def test_database(glue, shape, name):
    given = {"Name": name, "TargetDatabase": None}
    for write in (glue.create_database, lambda **request: glue.update_database(Name=name, **request)):
        written = filled(shape("DatabaseInput"), given)
        write(DatabaseInput=written)
        read = glue.get_database(Name=name)["Database"]
        assert_holds(read, written, shape("Database"))
        assert read in listed(glue.get_databases, "DatabaseList")


def test_links(glue, shape, db):
    database = filled(shape("DatabaseInput"))
    glue.create_database(DatabaseInput=database)
    assert_holds(glue.get_database(Name=database["Name"])["Database"], database, shape("Database"))
    table = filled(shape("TableInput"))
    glue.create_table(DatabaseName=db, TableInput=table)
    assert_holds(glue.get_table(DatabaseName=db, Name=table["Name"])["Table"], table, shape("Table"))


def test_table(glue, shape, db):
    for version, write in enumerate((glue.create_table, glue.update_table)):
        written = filled(shape("TableInput"), {"TargetTable": None}) | {"Name": TEXT}
        write(DatabaseName=db, TableInput=written)
        read = glue.get_table(DatabaseName=db, Name=TEXT)["Table"]
        assert_holds(read, written, shape("Table"))
        assert glue.get_tables(DatabaseName=db)["TableList"] == [read]
        assert glue.search_tables(Filters=[{"Key": "DatabaseName", "Value": db}])["TableList"] == [read]
        kept = glue.get_table_version(DatabaseName=db, TableName=TEXT, VersionId=str(version))
        assert kept["TableVersion"]["Table"] == read


def test_partition(glue, shape, make_table):
    table = make_table("a b")
    values = ["\x01 \x02", TEXT]
    writes = [
        lambda it: glue.create_partition(**table, PartitionInput=it),
        lambda it: glue.update_partition(**table, PartitionValueList=values, PartitionInput=it),
        lambda it: glue.batch_update_partition(**table, Entries=[{"PartitionValueList": values, "PartitionInput": it}]),
    ]
    for write in writes:
        written = filled(shape("PartitionInput"), {"Values": values})
        write(written)
        read = glue.get_partition(**table, PartitionValues=values)["Partition"]
        assert_holds(read, written, shape("Partition"))
        assert glue.get_partitions(**table)["Partitions"] == [read]
        assert glue.batch_get_partition(**table, PartitionsToGet=[{"Values": values}])["Partitions"] == [read]
        del read["StorageDescriptor"]["Columns"]
        assert glue.get_partitions(**table, ExcludeColumnSchema=True)["Partitions"] == [read]


@pytest.mark.parametrize("subject", ["table", "partition"])
def test_statistics(glue, shape, make_table, subject):
    target = make_table("k", [["1"]]) | ({"PartitionValues": ["1"]} if subject == "partition" else {})
    written = [filled(shape("ColumnStatistics")) for _ in range(2)]
    getattr(glue, f"update_column_statistics_for_{subject}")(**target, ColumnStatisticsList=written)
    read = getattr(glue, f"get_column_statistics_for_{subject}")(
        **target, ColumnNames=[s["ColumnName"] for s in written]
    )
    assert read["ColumnStatisticsList"] == written


def test_function(glue, shape, db):
    def update(**request):
        glue.update_user_defined_function(FunctionName="f", **request)

    for write in (glue.create_user_defined_function, update):
        written = filled(shape("UserDefinedFunctionInput"), {"FunctionName": "f"})
        write(DatabaseName=db, FunctionInput=written)
        read = glue.get_user_defined_function(DatabaseName=db, FunctionName="f")["UserDefinedFunction"]
        assert_holds(read, written, shape("UserDefinedFunction"))


def test_connection(glue, shape, name):
    for write in (glue.create_connection, lambda **request: glue.update_connection(Name=name, **request)):
        written = filled(shape("ConnectionInput"), {"Name": name})
        write(ConnectionInput=written)
        read = glue.get_connection(Name=name)["Connection"]
        assert_holds(read, written, shape("Connection"))
        assert read in listed(glue.get_connections, "ConnectionList")


@pytest.mark.parametrize("kind", ["GrokClassifier", "XMLClassifier", "JsonClassifier", "CsvClassifier"])
def test_classifier(glue, shape, name, kind):
    for verb, word in (("Create", "one"), ("Update", "two")):
        given = {"Name": name, "GrokPattern": f"%{{MINE:{word}}}", "CustomPatterns": f"MINE {word}", "RowTag": word}
        given |= {"JsonPath": f"$.{word}[*]", "Delimiter": ";", "QuoteSymbol": "'", "CustomDatatypes": ["INT", "DATE"]}
        written = filled(shape(f"{verb}{kind}Request"), given)
        getattr(glue, f"{verb.lower()}_classifier")(**{kind: written})
        read = glue.get_classifier(Name=name)["Classifier"]
        assert_holds(read[kind], written, shape(kind))
        assert read in listed(glue.get_classifiers, "Classifiers")


@pytest.mark.parametrize("kinds", [["S3", "Jdbc", "Delta", "Iceberg", "Hudi"], ["Catalog"]], ids=["sources", "catalog"])
def test_crawler(glue, shape, name, kinds):
    given = {member: None for member in shape("CrawlerTargets").members if member.removesuffix("Targets") not in kinds}
    given |= {"Name": name, "Path": "s3://lake/a b", "Paths": ["s3://lake/p"], "DeltaTables": ["s3://lake/d"]}
    given |= {"SampleSize": 7, "MaximumTraversalDepth": 3, "Exclusions": ["**.tmp"], "DeleteBehavior": "LOG"}
    given |= {"Configuration": '{"Version": 1.0}', "RecrawlBehavior": "CRAWL_EVENT_MODE"}
    for verb, schedule in (("Create", "cron(0 2 * * ? 2199)"), ("Update", "cron(0 3 * * ? 2199)")):
        written = filled(shape(f"{verb}CrawlerRequest"), given | {"Schedule": schedule})
        getattr(glue, f"{verb.lower()}_crawler")(**written)
        read = glue.get_crawler(Name=name)["Crawler"]
        written["Schedule"] = {"ScheduleExpression": schedule}
        assert_holds(read, written, shape("Crawler"))
        assert read in listed(glue.get_crawlers, "Crawlers")
