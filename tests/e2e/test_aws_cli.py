"""The AWS CLI, with nothing but an endpoint changed."""

import json
import subprocess

import pytest
from rigs.glue import ACCOUNT
from rigs.limno import write_files
from rigs.process import environment


@pytest.fixture
def aws(limno, lake):
    """The CLI on a first start: its credentials file is the one that the server made."""
    with limno.serve(
        "--allow-local", lake, env={"LIMNO_ACCESS_KEY_ID": None, "LIMNO_SECRET_ACCESS_KEY": None}
    ) as server:
        settings = {"AWS_ENDPOINT_URL": server.url, "AWS_SHARED_CREDENTIALS_FILE": f"{limno.catalog}.keys"}
        env = environment(settings | {"AWS_ACCESS_KEY_ID": None, "AWS_SECRET_ACCESS_KEY": None, "HOME": limno.folder})

        def run(command, *arguments, status=0):
            words = [it if isinstance(it, str) else json.dumps(it) for it in arguments]
            done = subprocess.run(["aws", *command.split(), *words], env=env, capture_output=True, text=True)
            assert done.returncode == status, done.stderr
            return done.stdout + done.stderr

        yield run


def test_a_crawler_its_tables_and_its_log(aws, lake):
    write_files(lake, {f"sales/day={day}/a.csv": "id,city\n1,Alba\n" for day in (1, 2, 3)})
    assert aws("sts get-caller-identity --query Account --output text") == f"{ACCOUNT}\n"
    aws("glue create-crawler --name c --role r --database-name d --targets", {"S3Targets": [{"Path": str(lake)}]})
    aws("glue start-crawler --name c")
    while aws("glue get-crawler --name c --query Crawler.State --output text") != "READY\n":
        pass
    query = "glue get-partitions --database-name d --table-name sales --page-size 1 --query Partitions[].Values[0]"
    assert json.loads(aws(query, "--expression", "day > '1'")) == ["2", "3"]
    assert "(EntityNotFoundException)" in aws("glue get-table --database-name d --name none", status=254)

    created = "INFO : Created table sales in database d"
    assert created in aws("logs get-log-events --log-group-name /aws-glue/crawlers --log-stream-name c")
    [line] = aws("logs tail /aws-glue/crawlers --filter-pattern", '"Created table"').splitlines()
    assert line.endswith(created)
