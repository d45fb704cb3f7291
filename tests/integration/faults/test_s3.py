"""Whatever S3 does, a crawl ends in the right catalog, or fails and changes nothing."""

import re
import time

import pytest
from integration.faults.s3_proxy import Exchange, S3Proxy
from integration.faults.support import contents, csv_lake, only_in_full
from rigs.limno import Limno
from rigs.process import wait_until


@pytest.fixture
def proxy(minio):
    with S3Proxy(minio) as running:
        yield running


@pytest.fixture
def limno(tmp_path, proxy):
    return Limno(tmp_path, env=proxy.env)


@pytest.fixture(scope="module")
def bucket(minio):
    return minio.new_bucket(csv_lake(2, 4))


def contents_without_faults(minio, bucket, folder):
    limno = Limno(folder / "direct", env=minio.env)
    limno.crawl(f"s3://{bucket}/")
    return contents(limno)


def first_page_only(body):
    """The first half of a listing, which says that more follows."""
    entries = re.findall(rb"<Contents>.*?</Contents>|<CommonPrefixes>.*?</CommonPrefixes>", body)
    more = b"<IsTruncated>true</IsTruncated><NextContinuationToken>next</NextContinuationToken>"
    return b"<ListBucketResult>" + more + b"".join(entries[: len(entries) // 2]) + b"</ListBucketResult>"


def slow_down(exchange):
    exchange.refuse(503, "SlowDown")


def cut_short(exchange):
    exchange.forward(share=0.5)


def time_out(exchange):
    exchange.refuse(400, "RequestTimeout")


def stall_once(exchange):
    exchange.stall() if exchange.path.endswith("001/part.csv") and exchange.attempt == 1 else exchange.forward()


@pytest.mark.parametrize(
    "fault", [slow_down, time_out, cut_short, Exchange.hang_up, pytest.param(stall_once, marks=only_in_full)]
)
def test_a_fault_that_passes_gives_the_right_catalog(limno, proxy, minio, bucket, tmp_path, fault):
    proxy.inject(lambda exchange: fault(exchange) if exchange.attempt <= 2 else exchange.forward())
    assert limno.crawl(f"s3://{bucket}/")["findings"] == []
    assert max(proxy.attempts.values()) > 1
    assert contents(limno) == contents_without_faults(minio, bucket, tmp_path)


@only_in_full
def test_a_server_that_is_always_slower_than_the_stall_limit_is_waited_for(limno, proxy, bucket):
    def fault(exchange):
        time.sleep(18 if exchange.path.endswith("001/part.csv") else 0)
        exchange.forward()

    proxy.inject(fault)
    assert [table["files"] for table in limno.crawl(f"s3://{bucket}/")["tables"]] == [4, 4]


def fail_second_page(status, code):
    def fault(exchange):
        is_first = "continuation-token" not in exchange.path
        exchange.forward(first_page_only) if is_first else exchange.refuse(status, code)

    return fault


LISTING_FAULTS = {
    "503": slow_down,
    "cut short": cut_short,
    "half a document": lambda exchange: exchange.forward(lambda body: body[: len(body) // 2]),
    "a proxy's page": lambda exchange: exchange.answer(200, b"<html><body>Sign in</body></html>", {}),
    "500 halfway": fail_second_page(500, "InternalError"),
    "403 halfway": fail_second_page(403, "AccessDenied"),
    "404 halfway": fail_second_page(404, "NoSuchBucket"),
}


@pytest.mark.parametrize("fault", LISTING_FAULTS)
def test_a_failed_listing_is_not_taken_for_a_deletion(limno, proxy, bucket, fault):
    limno.crawl(f"s3://{bucket}/")
    before = limno.tables(), limno.partitions("db.t1")
    proxy.inject(LISTING_FAULTS[fault])
    command = ["crawl", f"s3://{bucket}/", "--database", "db", "--delete-behavior", "delete"]
    assert f"s3://{bucket}/" in limno.run(*command, status=1, env={"AWS_MAX_ATTEMPTS": 2}).stderr
    assert (limno.tables(), limno.partitions("db.t1")) == before


@pytest.mark.parametrize("fault", [slow_down, cut_short, pytest.param(Exchange.stall, marks=only_in_full)])
def test_an_object_that_stays_unavailable_fails_the_crawl(limno, proxy, bucket, fault):
    proxy.inject(lambda exchange: fault(exchange) if exchange.path.endswith("002/part.csv") else exchange.forward())
    failed = limno.run("crawl", f"s3://{bucket}/", "--database", "db", status=1, env={"AWS_MAX_ATTEMPTS": 2})
    assert "day=002/part.csv" in failed.stderr
    assert limno.json("tables") == []


@pytest.mark.parametrize("at_read", [1, 2])
@pytest.mark.parametrize("rows", [10, 200_000, None], ids=["shrinks", "keeps its size", "vanishes"])
def test_an_object_that_changes_in_mid_read_is_read_again(limno, proxy, minio, tmp_path, rows, at_read):
    key = "t0/day=001/large.csv"
    bucket = minio.new_bucket(csv_lake(1, 2) | {key: "id0,name0,amount0\n" + "1,ann,2.5\n" * 200_000})

    def fault(exchange):
        if exchange.path.endswith("large.csv") and exchange.attempt == at_read:
            if rows is None:
                minio.s3.delete_object(Bucket=bucket, Key=key)
            else:
                minio.put(bucket, {key: "id0,name0,amount0\n" + "x,ann,2.5\n" * rows})
        exchange.forward()

    proxy.inject(fault)
    limno.crawl(f"s3://{bucket}/")
    assert max(count for path, count in proxy.attempts.items() if path.endswith("large.csv")) >= at_read
    assert contents(limno) == contents_without_faults(minio, bucket, tmp_path)


def test_a_crawler_can_be_stopped_while_s3_hangs(limno, proxy, bucket):
    proxy.inject(Exchange.stall)
    with limno.serve() as server:
        targets = {"S3Targets": [{"Path": f"s3://{bucket}"}]}
        server.glue.create_crawler(Name="c", Role="r", DatabaseName="db", Targets=targets)
        server.glue.start_crawler(Name="c")
        wait_until(lambda: proxy.attempts)
        server.glue.stop_crawler(Name="c")
        assert server.wait_for_crawler("c")["Status"] == "CANCELLED"
        assert list(proxy.attempts.values()) == [1]
