"""Functions, connections, classifiers and tags."""

import pytest
from rigs.glue import arn, listed, refused


def connection(name, **properties):
    return {"Name": name, "ConnectionType": "JDBC", "ConnectionProperties": properties}


def test_functions(glue, db):
    def found(pattern, **request):
        functions = listed(glue.get_user_defined_functions, "UserDefinedFunctions", Pattern=pattern, **request)
        return [(it["DatabaseName"], it["FunctionName"]) for it in functions]

    other = f"{db}_2"
    glue.create_database(DatabaseInput={"Name": other})
    for database, function in ((db, "Mask"), (db, "mask_all"), (db, "trim"), (other, "mask")):
        glue.create_user_defined_function(DatabaseName=database, FunctionInput={"FunctionName": function})
    with refused("AlreadyExists"):
        glue.create_user_defined_function(DatabaseName=db, FunctionInput={"FunctionName": "MASK"})
    assert found("mask*", MaxResults=1) == [(db, "mask"), (db, "mask_all"), (other, "mask")]
    assert found(".*", DatabaseName=db, FunctionType="STORED_PROCEDURE") == []

    with refused("AlreadyExists"):
        glue.update_user_defined_function(DatabaseName=db, FunctionName="trim", FunctionInput={"FunctionName": "mask"})
    glue.tag_resource(ResourceArn=arn(f"userDefinedFunction/{db}/trim"), TagsToAdd={"a": "b"})
    glue.update_user_defined_function(DatabaseName=db, FunctionName="trim", FunctionInput={"FunctionName": "strip"})
    assert glue.get_tags(ResourceArn=arn(f"userDefinedFunction/{db}/strip"))["Tags"] == {"a": "b"}
    glue.delete_user_defined_function(DatabaseName=db, FunctionName="MASK")
    assert found("*", DatabaseName=db) == [(db, "mask_all"), (db, "strip")]
    for call in (glue.get_user_defined_function, glue.delete_user_defined_function):
        with refused("EntityNotFound"):
            call(DatabaseName=db, FunctionName="trim")


def test_connections(glue, name):
    for suffix, criteria in (("A", [name, "x"]), ("B", [name])):
        glue.create_connection(ConnectionInput=connection(name + suffix, USERNAME="u") | {"MatchCriteria": criteria})
    with refused("AlreadyExists"):
        glue.create_connection(ConnectionInput=connection(name + "A"))

    def found(**wanted):
        return [it["Name"][-1] for it in listed(glue.get_connections, "ConnectionList", Filter=wanted, MaxResults=1)]

    assert found(MatchCriteria=[name]) == ["A", "B"]
    assert found(MatchCriteria=[name, "x"], ConnectionType="JDBC") == ["A"]
    assert found(MatchCriteria=[name], ConnectionType="KAFKA") == []
    glue.delete_connection(ConnectionName=name + "A")
    reply = glue.batch_delete_connection(ConnectionNameList=[name + "A", name + "B"])
    assert reply["Succeeded"] == [name + "B"]
    assert reply["Errors"][name + "A"]["ErrorCode"] == "EntityNotFoundException"
    with refused("EntityNotFound"):
        glue.update_connection(Name=name + "B", ConnectionInput=connection(name + "B"))


def test_hide_password_finds_passwords_wherever_they_are_written(glue, name):
    urls = {
        "jdbc:postgresql://db:5432/x?user=u&password=hunter2&ssl=true": "jdbc:postgresql://db:5432/x?user=u&password=&ssl=true",
        "jdbc:mysql://u:hunter2@db/x": "jdbc:mysql://u@db/x",
        "jdbc:redshift:iam://db/x?SecretAccessKey=hunter2&SessionToken=hunter2": "jdbc:redshift:iam://db/x?SecretAccessKey=&SessionToken=",
        "jdbc:databricks://db;OAuth2Secret=hunter2;TokenUrl=t": "jdbc:databricks://db;OAuth2Secret=;TokenUrl=t",
        "mongodb://u:12;hunter2@db": "mongodb://u@db",
        "jdbc:sqlserver://db:1433;user=u@corp;password={a;hunter2};x=1": "jdbc:sqlserver://db:1433;user=u@corp;password=;x=1",
        "jdbc:oracle:thin:u/hunter2@//db:1521/x": "jdbc:oracle:thin:u@//db:1521/x",
        "jdbc:oracle:thin://@db:1521/x": "jdbc:oracle:thin://@db:1521/x",
    }  # fmt: skip
    secrets = ["PASSWORD", "KAFKA_CLIENT_KEY_PASSWORD", "fs.s3a.secret.key", "apiKey", "pem_private_key", "PWD"]
    plain = {"USERNAME": "u", "SECRET_ID": "prod/db"}
    written = plain | dict.fromkeys(secrets, "hunter2") | {f"URL{i}": url for i, url in enumerate(urls)}
    glue.create_connection(ConnectionInput=connection(name, **written))
    assert glue.get_connection(Name=name)["Connection"]["ConnectionProperties"] == written
    hidden = glue.get_connection(Name=name, HidePassword=True)["Connection"]["ConnectionProperties"]
    assert hidden == plain | {f"URL{i}": url for i, url in enumerate(urls.values())}


def test_classifiers(glue, name):
    glue.create_classifier(CsvClassifier={"Name": name, "Delimiter": ";", "ContainsHeader": "PRESENT"})
    with refused("AlreadyExists"):
        glue.create_classifier(JsonClassifier={"Name": name, "JsonPath": "$"})
    with refused("InvalidInput"):
        glue.update_classifier(JsonClassifier={"Name": name, "JsonPath": "$"})
    glue.update_classifier(CsvClassifier={"Name": name, "Delimiter": "|"})
    read = glue.get_classifier(Name=name)["Classifier"]["CsvClassifier"]
    assert (read["Delimiter"], read["ContainsHeader"], read["Version"]) == ("|", "PRESENT", 2)
    glue.delete_classifier(Name=name)
    for call in (glue.get_classifier, glue.delete_classifier):
        with refused("EntityNotFound"):
            call(Name=name)
    for bad in ({}, {"GrokClassifier": {"Name": name, "Classification": "c", "GrokPattern": "%{NO_SUCH:x}"}}):
        for call in (glue.create_classifier, glue.update_classifier):
            with pytest.raises((glue.exceptions.InvalidInputException, glue.exceptions.EntityNotFoundException)):
                call(**bad)


@pytest.mark.parametrize("kind", ["database", "connection", "crawler"])
def test_tags_live_and_die_with_their_resource(glue, name, kind):
    crawler = {"Name": name, "Role": "r", "DatabaseName": "d", "Targets": {"S3Targets": [{"Path": "s3://lake"}]}}
    definition, identity = {
        "database": ({"DatabaseInput": {"Name": name}}, {"Name": name}),
        "connection": ({"ConnectionInput": connection(name)}, {"ConnectionName": name}),
        "crawler": (crawler, {"Name": name}),
    }[kind]
    create, resource = getattr(glue, f"create_{kind}"), {"ResourceArn": arn(f"{kind}/{name}")}
    create(**definition, Tags={"Team": "a", "old": ""})
    glue.tag_resource(**resource, TagsToAdd={"Team": "b", "team": "c"})
    glue.untag_resource(**resource, TagsToRemove=["old", "never"])
    assert glue.get_tags(ResourceArn=f"arn:aws:glue:eu-west-1::{kind}/{name}")["Tags"] == {"Team": "b", "team": "c"}
    for tags in ({f"k{i}": "" for i in range(49)}, {"aws:own": ""}):
        with refused("InvalidInput"):
            glue.tag_resource(**resource, TagsToAdd=tags)
    getattr(glue, f"delete_{kind}")(**identity)
    with refused("EntityNotFound"):
        glue.get_tags(**resource)
    create(**definition)
    assert glue.get_tags(**resource)["Tags"] == {}


def test_tags_need_a_known_kind_of_resource(glue):
    for resource in ("database/x", arn("job/x")):
        with refused("InvalidInput"):
            glue.get_tags(ResourceArn=resource)
