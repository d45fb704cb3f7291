"""Crawlers as a service. tests/catalog covers when schedules fire, with a clock of its own."""

import json
import time

import pytest
from rigs.glue import ACCOUNT, listed, raw_call, refused
from rigs.limno import PROGRAM, Limno, write_files
from rigs.process import Daemon, wait_until
from rigs.stand_ins import HeldS3

GROUP = "/aws-glue/crawlers"
SALES = {"sales/day=1/a.csv": "id,city\n1,Alba\n", "sales/day=2/a.csv": "id,city\n2,Cael\n"}
NEVER = "cron(0 2 * * ? 2199)"


@pytest.fixture(scope="module")
def held():
    with HeldS3() as s3:
        yield s3


@pytest.fixture
def s3(held):
    held.hold()
    yield held
    held.open.set()


@pytest.fixture(scope="module")
def home(tmp_path_factory, held):
    return Limno(tmp_path_factory.mktemp("limno"), env={"AWS_ENDPOINT_URL_S3": held.url})


@pytest.fixture(scope="module")
def api(home, tmp_path_factory):
    options = ["--allow-local", tmp_path_factory.getbasetemp(), "--allow-bucket", "lake/open", "--max-crawls", 2]
    with home.serve(*options) as running:
        yield running


@pytest.fixture
def glue(api):
    return api.glue


def create(glue, name, path="s3://lake/open", **members):
    definition = {"Role": "r", "DatabaseName": name, "Targets": {"S3Targets": [{"Path": str(path)}]}}
    glue.create_crawler(Name=name, **definition | members)


def state(glue, name):
    return glue.get_crawler(Name=name)["Crawler"]["State"]


def test_a_script_as_written_for_aws(glue, name, lake):
    write_files(lake, SALES)
    role = f"arn:aws:iam::{ACCOUNT}:role/service-role/AWSGlueServiceRole-lake"
    create(glue, name, lake, Role=role, Schedule=NEVER, TablePrefix="raw_")
    created = glue.get_crawler(Name=name)["Crawler"]
    assert (created["Role"], created["State"], created["Version"]) == (
        "service-role/AWSGlueServiceRole-lake",
        "READY",
        1,
    )
    assert created["SchemaChangePolicy"] == {
        "UpdateBehavior": "UPDATE_IN_DATABASE",
        "DeleteBehavior": "DEPRECATE_IN_DATABASE",
    }
    assert "LastCrawl" not in created

    glue.start_crawler(Name=name)
    while (crawler := glue.get_crawler(Name=name)["Crawler"])["State"] != "READY":
        time.sleep(0.02)
    last = crawler["LastCrawl"]
    assert (last["Status"], last["LogGroup"], last["LogStream"]) == ("SUCCEEDED", GROUP, name)
    [table] = glue.get_paginator("get_tables").paginate(DatabaseName=name).build_full_result()["TableList"]
    assert (table["Name"], table["Parameters"]["UPDATED_BY_CRAWLER"]) == ("raw_sales", name)
    assert len(glue.get_partitions(DatabaseName=name, TableName="raw_sales", Expression="day = '2'")["Partitions"]) == 1


def test_history_and_metrics(api, glue, name, lake):
    create(glue, name, write_files(lake, SALES))
    first = api.run_crawler(name)
    [metrics] = glue.get_crawler_metrics(CrawlerNameList=[name, "unknown"])["CrawlerMetricsList"]
    assert (metrics["TablesCreated"], metrics["TablesUpdated"], metrics["StillEstimating"]) == (1, 0, False)
    assert metrics["LastRuntimeSeconds"] == metrics["MedianRuntimeSeconds"]
    second = api.run_crawler(name)
    assert glue.get_crawler_metrics(CrawlerNameList=[name])["CrawlerMetricsList"][0]["TablesCreated"] == 0

    newer, older = listed(glue.list_crawls, "Crawls", CrawlerName=name, MaxResults=1)
    assert (newer["CrawlId"], older["CrawlId"]) == (second["MessagePrefix"], first["MessagePrefix"])
    assert (older["State"], "Summary" in newer) == ("COMPLETED", False)
    summary = json.loads(older["Summary"])
    assert json.loads(summary["TABLE"]["ADD"]) == {"Count": 1, "Details": {"names": ["sales"]}}
    assert json.loads(summary["PARTITION"]["ADD"])["Count"] == 2

    def filtered(field, operator, value):
        filters = [{"FieldName": field, "FilterOperator": operator, "FieldValue": str(value)}]
        return glue.list_crawls(CrawlerName=name, Filters=filters)["Crawls"]

    assert filtered("CRAWL_ID", "EQ", older["CrawlId"]) == [older]
    assert filtered("START_TIME", "GT", round(older["StartTime"].timestamp() * 1000)) == [newer]
    assert filtered("STATE", "NE", "COMPLETED") == []
    with refused("InvalidInput", "yesterday"):
        filtered("END_TIME", "GT", "yesterday")
    report = raw_call(api.url, "GetCrawlReport", {"CrawlerName": name, "CrawlId": older["CrawlId"]}, "Limno")[1]
    assert [table["name"] for table in report["Report"]["tables"]] == ["sales"]


def test_logs(api, home, glue, name, lake):
    create(glue, name, write_files(lake, SALES | {"sales/loose.csv": "id,city\n3,Dun\n"}))
    run = api.run_crawler(name)["MessagePrefix"]
    logs, stream = api.client("logs"), {"logGroupName": GROUP, "logStreamName": name}
    lines = [event["message"] for event in logs.get_log_events(**stream)["events"]]
    assert lines[0] == f"[{run}] BENCHMARK : Running Start Crawl for Crawler {name}"
    assert lines[-1] == f"[{run}] BENCHMARK : Crawler has finished running and is in state READY"
    assert f"[{run}] INFO : Created table sales in database {name}" in lines
    assert any("Finding" in line and "loose.csv" in line for line in lines)
    for catalog in (home.catalog, api.url):
        printed = home.run("logs", name, "--catalog", catalog).stdout.splitlines()
        assert [line.partition(" ")[2] for line in printed] == lines
    assert "does not exist" in home.run("logs", "unknown", status=1).stderr

    for token, from_head in (("nextForwardToken", True), ("nextBackwardToken", False)):
        request, seen = {"limit": 3, "startFromHead": from_head}, []
        while (page := logs.get_log_events(**stream, **request))[token] != request.get("nextToken"):
            seen.insert(len(seen) if from_head else 0, [event["message"] for event in page["events"]])
            request["nextToken"] = page[token]
        assert sum(seen, []) == lines

    def matching(pattern, **request):
        pager = logs.get_paginator("filter_log_events")
        found = pager.paginate(logGroupName=GROUP, filterPattern=pattern, PaginationConfig={"PageSize": 2}, **request)
        return [event["message"] for event in found.build_full_result()["events"]]

    assert matching(f'"{run}"') == matching("", logStreamNames=[name]) == lines
    assert matching("BENCHMARK -Crawl", logStreamNamePrefix=name) == [
        line for line in lines if "BENCHMARK" in line and "Crawl" not in line
    ]
    assert matching("", endTime=1000) == []
    assert matching(f'"{run}"', startTime=0, endTime=2**63 - 1) == lines
    with refused("InvalidParameter"):
        matching("{ $.level = 1 }")
    for wrong in ({"logGroupName": f"/other{GROUP}"}, {"logStreamName": "unknown"}):
        with refused("ResourceNotFound"):
            logs.get_log_events(**stream | wrong)
    assert logs.describe_log_groups()["logGroups"] == [{"logGroupName": GROUP}]
    [described] = logs.describe_log_streams(logGroupName=GROUP, logStreamNamePrefix=name)["logStreams"]
    assert described["logStreamName"] == name


def test_following_a_log(api, home, glue, name, lake):
    create(glue, name, write_files(lake, SALES))
    with Daemon([PROGRAM, "logs", name, "--follow"], home.folder / "follow.log", home.env) as follower:
        api.run_crawler(name)
        follower.wait_until(lambda: "is in state READY" in follower.output())
        assert follower.output().count("Running Start Crawl") == 1


def test_states_and_stopping(api, glue, name, s3):
    create(glue, name)
    with refused("CrawlerNotRunning"):
        glue.stop_crawler(Name=name)
    glue.start_crawler(Name=name)
    assert state(glue, name) == "RUNNING"
    assert s3.asked.wait(60)
    assert [it["State"] for it in glue.list_crawls(CrawlerName=name)["Crawls"]] == ["RUNNING"]
    for call in (glue.start_crawler, glue.update_crawler, glue.delete_crawler):
        with refused("CrawlerRunning"):
            call(Name=name)
    glue.stop_crawler(Name=name)
    assert state(glue, name) == "STOPPING"
    with refused("CrawlerStopping"):
        glue.stop_crawler(Name=name)
    s3.open.set()
    assert api.wait_for_crawler(name)["Status"] == "CANCELLED"
    assert [it["State"] for it in glue.list_crawls(CrawlerName=name)["Crawls"]] == ["STOPPED"]


def test_runs_past_the_bound_wait_their_turn(api, glue, name, s3, lake):
    def started():
        lines = [line for line in api.output().splitlines() if name in line and line.endswith(": started")]
        return [line.removesuffix(": started")[-1] for line in lines]

    for suffix in "edcba":
        create(glue, name + suffix)
        glue.start_crawler(Name=name + suffix)
    glue.stop_crawler(Name=name + "b")
    assert api.wait_for_crawler(name + "b")["Status"] == "CANCELLED"
    wait_until(lambda: len(started()) >= 2)
    assert sorted(started()) == ["d", "e"]
    assert state(glue, name + "a") == "RUNNING"
    s3.open.set()
    assert [api.wait_for_crawler(name + suffix)["Status"] for suffix in "acde"] == ["SUCCEEDED"] * 4


def test_a_run_cut_off_by_a_crash_fails_and_blocks_nothing(tmp_path, s3):
    limno = Limno(tmp_path, env={"AWS_ENDPOINT_URL_S3": s3.url})
    with limno.serve() as server:
        create(server.glue, "c")
        server.glue.start_crawler(Name="c")
        assert s3.asked.wait(60)
        server.kill()
    s3.open.set()
    with limno.serve() as server:
        last = server.wait_for_crawler("c")
        assert (last["Status"], "cut off" in last["ErrorMessage"]) == ("FAILED", True)
        assert server.run_crawler("c")["Status"] == "SUCCEEDED"


def test_schedules(glue, name):
    def schedule():
        return glue.get_crawler(Name=name)["Crawler"].get("Schedule")

    create(glue, name)
    with refused("NoSchedule"):
        glue.start_crawler_schedule(CrawlerName=name)
    glue.update_crawler_schedule(CrawlerName=name, Schedule=NEVER)
    with refused("SchedulerRunning"):
        glue.start_crawler_schedule(CrawlerName=name)
    glue.stop_crawler_schedule(CrawlerName=name)
    with refused("SchedulerNotRunning"):
        glue.stop_crawler_schedule(CrawlerName=name)
    with refused("InvalidInput", "cron("):
        glue.update_crawler(Name=name, Schedule="rate(1 hour)")
    assert schedule() == {"ScheduleExpression": NEVER, "State": "NOT_SCHEDULED"}
    glue.start_crawler_schedule(CrawlerName=name)
    assert schedule()["State"] == "SCHEDULED"
    glue.update_crawler(Name=name, Schedule="")
    assert schedule() is None


def test_definitions(glue, name):
    create(glue, name, Description="kept", Classifiers=["c"], Tags={"team": name})
    with refused("AlreadyExists"):
        create(glue, name)
    glue.update_crawler(Name=name, TablePrefix="p_", Classifiers=[])
    batch = glue.batch_get_crawlers(CrawlerNames=[name, "unknown"])
    assert [(it["Description"], it["TablePrefix"], it["Version"]) for it in batch["Crawlers"]] == [("kept", "p_", 2)]
    assert (batch["Crawlers"][0]["Classifiers"], batch["CrawlersNotFound"]) == ([], ["unknown"])
    assert glue.list_crawlers(Tags={"team": name})["CrawlerNames"] == [name]
    glue.delete_crawler(Name=name)
    for call in (glue.get_crawler, glue.update_crawler, glue.delete_crawler, glue.start_crawler, glue.stop_crawler):
        with refused("EntityNotFound", f"Crawler entry with name {name} does not exist"):
            call(Name=name)


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"Targets": {}}, "Targets are not defined"),
        ({"Targets": {"DynamoDBTargets": [{"Path": "t"}]}}, "DynamoDBTargets"),
        ({"Targets": {"MongoDBTargets": [{"Path": "d/c"}]}}, "MongoDBTargets"),
        ({"Targets": {"JdbcTargets": [{"Path": "d/%"}]}}, "ConnectionName"),
        ({"Configuration": "{}"}, "Crawler configuration not valid: "),
        ({"Schedule": "cron(0 2 * * * *)"}, "must be ?"),
        ({"RecrawlPolicy": {"RecrawlBehavior": "CRAWL_NEW_FOLDERS_ONLY"}}, "must be LOG"),
        ({"path": "/not/allowed"}, "--allow-local"),
        ({"path": "s3://other/open"}, "--allow-bucket"),
        ({"path": "s3://lake/opener"}, "--allow-bucket"),
        ({"path": "lake"}, "--allow-bucket"),
    ],
)
def test_refusals_name_their_cause(glue, name, members, message):
    with refused("InvalidInput", message):
        create(glue, name, **members)
    assert glue.batch_get_crawlers(CrawlerNames=[name])["CrawlersNotFound"] == [name]


def test_a_missing_classifier_fails_the_run_by_name(api, glue, name, lake):
    create(glue, name, write_files(lake, SALES), Classifiers=["absent"])
    last = api.run_crawler(name)
    assert (last["Status"], "absent" in last["ErrorMessage"]) == ("FAILED", True)


def test_links_do_not_lead_out_of_an_allowed_folder(server, lake, tmp_path):
    private = write_files(tmp_path / "private", {"t/a.csv": "secret,n\nx,1\n"})
    (lake / "out").symlink_to(private)
    for path in (lake / "out", lake / ".." / "private"):
        with refused("InvalidInput", "--allow-local"):
            create(server.glue, "c", path)

    write_files(lake, SALES)
    (lake / "sales" / "day=1" / "b.csv").symlink_to(private / "t" / "a.csv")
    create(server.glue, "c", lake)
    assert server.run_crawler("c")["Status"] == "SUCCEEDED"
    assert "secret" not in str(server.glue.get_tables(DatabaseName="c")["TableList"])

    create(server.glue, "later", lake / "later")
    (lake / "later").symlink_to(private)
    assert "--allow-local" in server.run_crawler("later")["ErrorMessage"]

    server.glue.create_table(
        DatabaseName="c", TableInput={"Name": "t", "StorageDescriptor": {"Location": f"file://{private}/t"}}
    )
    create(server.glue, "tables", Targets={"CatalogTargets": [{"DatabaseName": "c", "Tables": ["t"]}]})
    server.run_crawler("tables")
    assert "secret" not in str(server.glue.get_tables(DatabaseName="c")["TableList"])
