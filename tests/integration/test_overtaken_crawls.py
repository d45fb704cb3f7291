"""A crawl whose listing is older than what another crawl has written undoes none of that."""

import re
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from cases.catalogs import ROWS, columns, values
from cases.edits import actions
from integration.faults.s3_proxy import S3Proxy
from rigs.limno import Limno, write_files
from rigs.process import wait_until
from rigs.shared_crawl import whole_catalog

FIRST = {"orders/dt=1/a.csv": ROWS, "orders/dt=2/a.csv": ROWS, "stock/a.json": '{"item":"cup"}'}
NEWER = {"orders/dt=3/a.csv": "id,name,age\n1,Ash,4\n", "people/a.json": '{"who":"Bo"}'}
BEHAVIORS = pytest.mark.parametrize("behavior", ["deprecate", "delete"])


def list_now(limno, lake, *options):
    """Lists the lake, and returns a function that finishes that crawl."""
    limno.run("worker", lake, "--output", "listing", *options)
    return lambda: limno.crawl(lake, "--summaries", "listing", *options)


@BEHAVIORS
@pytest.mark.parametrize("targets", [[""], ["orders", "people"], ["orders/dt=3", "people"]], ids=str)
def test_an_old_listing_undoes_no_partition_column_or_table(limno, lake, targets, behavior):
    limno.crawl(write_files(lake, FIRST))
    finish = list_now(limno, lake, "--delete-behavior", behavior)
    write_files(lake, NEWER)
    limno.crawl(*(lake / target for target in targets))
    newer = whole_catalog(limno)
    assert (list(limno.tables()), values(limno, "orders")) == (["orders", "people", "stock"], ["1", "2", "3"])
    report = finish()
    assert whole_catalog(limno) == newer
    assert report["remarks"]


def test_an_old_listing_leaves_the_next_crawl_nothing_to_do(limno, lake):
    finish = list_now(limno, write_files(lake, FIRST))
    limno.crawl(write_files(lake, NEWER))
    finish()
    assert set(actions(limno.crawl(lake)).values()) == {"unchanged"}


def test_an_old_listing_still_updates_the_tables_that_no_one_overtook(limno, lake):
    limno.crawl(write_files(lake, FIRST))
    finish = list_now(limno, write_files(lake, {"stock/b.json": '{"item":"jug","size":2}'}))
    limno.crawl(write_files(lake, NEWER) / "orders")
    finish()
    assert (columns(limno.tables()["stock"]), values(limno, "orders")) == ("item:string size:bigint", ["1", "2", "3"])


@BEHAVIORS
@pytest.mark.parametrize("gone", ["stock", "orders/dt=2"])
def test_an_old_listing_brings_back_nothing_that_a_newer_crawl_retired(limno, lake, gone, behavior):
    limno.crawl(write_files(lake, FIRST))
    finish = list_now(limno, lake)
    shutil.rmtree(lake / gone)
    limno.crawl(lake, "--delete-behavior", behavior)
    newer = whole_catalog(limno)
    report = finish()
    assert whole_catalog(limno) == newer
    assert report["remarks"]


def test_a_listing_that_nothing_overtook_is_applied_without_a_remark(limno, lake):
    limno.crawl(write_files(lake, FIRST))
    shutil.rmtree(lake / "orders/dt=1")
    report = list_now(limno, write_files(lake, NEWER))()
    assert (report["remarks"], values(limno, "orders")) == ([], ["2", "3"])


class HeldReads:
    """A fault that lets listings through, notes the keys in them, and holds every read until it is released."""

    def __init__(self):
        self.listed = set()
        self.released = threading.Event()

    def __call__(self, exchange):
        if not exchange.is_listing:
            self.released.wait(120)
        exchange.forward(self.note)

    def note(self, body):
        self.listed |= set(re.findall(rb"<Key>(.*?)</Key>", body))
        return body


@BEHAVIORS
def test_a_slow_crawl_lists_again_and_ends_as_a_fresh_one_would(minio, tmp_path, behavior):
    options = ["--delete-behavior", behavior]
    bucket = minio.new_bucket(FIRST | {"visits/a.json": '{"page":"home"}'})
    lake = f"s3://{bucket}/"
    limno, alone = (Limno(tmp_path / name, env=minio.env) for name in ("overtaken", "alone"))
    limno.crawl(lake)
    alone.crawl(lake)
    # The slow crawl must read this file, and waits there.
    minio.put(bucket, {"stock/b.json": '{"item":"jug"}'})
    held = HeldReads()
    with S3Proxy(minio) as proxy, ThreadPoolExecutor() as pool:
        proxy.inject(held)
        slow = pool.submit(limno.crawl, lake, *options, env=proxy.env)
        try:
            wait_until(lambda: len(held.listed) == len(FIRST) + 2, what="the slow crawl's listing")
            minio.put(bucket, NEWER)
            minio.s3.delete_object(Bucket=bucket, Key="visits/a.json")
            limno.crawl(lake, "--delete-behavior", "delete")
            # Only a second listing can show this one.
            minio.put(bucket, {"orders/dt=4/a.csv": "id,name,age\n2,Cy,5\n"})
        finally:
            held.released.set()
        slow.result()
    alone.crawl(lake, "--delete-behavior", "delete")
    assert values(limno, "orders") == ["1", "2", "3", "4"]
    assert list(limno.tables()) == ["orders", "people", "stock"]
    assert without_versions(whole_catalog(limno)) == without_versions(whole_catalog(alone))


def without_versions(entities):
    return [{name: value for name, value in entity.items() if name != "VersionId"} for entity in entities]
