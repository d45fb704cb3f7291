"""A copy that is kept current through changes and kills equals a fresh one, and leaves no litter."""

import random
import time

import pytest
from cases.copies import ChangingLake, crawl_and_kill
from integration.faults.support import sized
from rigs.copies import NO_GRACE, local_site, open_site, s3_site, types

FLAT, PARTITIONED = [""], ["d=1/", "d=2/", "d=3/"]
LAKES = {
    "flat": (["csv"], FLAT),
    "partitioned": (["csv", "json"], PARTITIONED),
    "with_parquet": (["csv", "parquet", "parquet"], PARTITIONED),
}
RUNS = [("local", lake) for lake in LAKES] + [("s3", "with_parquet"), ("remote", "partitioned")]


def ids(site):
    return sorted(row["id"] for row in site.rows())


def contents(site):
    return types(site.table()), sorted(site.folders()), sorted(site.rows(), key=lambda row: row["id"])


@pytest.mark.parametrize("seed", range(sized(1, 20)))
@pytest.mark.parametrize(("way", "kind"), RUNS)
def test_a_copy_equals_a_fresh_one(request, tmp_path, way, kind, seed):
    def fresh_copy(name):
        if way == "s3":
            fresh = s3_site(tmp_path / name, request.getfixturevalue("minio"), lake=site.lake)
        else:
            fresh = local_site(tmp_path / name, lake=site.lake)
        fresh.crawl()
        return fresh

    rng = random.Random(f"{way} {kind} {seed}")
    with open_site(way, request, NO_GRACE) as site:
        lake = ChangingLake(site.lake, rng, *LAKES[kind])
        began = time.monotonic()
        site.crawl()
        seconds = time.monotonic() - began

        for step in range(sized(12, 40)):
            before = lake.ids()
            lake.change()
            if rng.random() < 0.5:
                crawl_and_kill(site, rng.uniform(0, seconds))
                # A remote catalog takes several calls, and partitions that lie on their source change with it.
                if way == "local" and kind != "with_parquet":
                    assert ids(site) in (before, lake.ids())
                lake.change()
            site.crawl()
            assert ids(site) == lake.ids(), f"step {step}"
            fresh = fresh_copy(f"fresh{step}")
            assert contents(site) == contents(fresh), f"step {step}"

        site.crawl()
        assert site.unused_parts() == []
        assert len(site.warehouse.paths()) == len(fresh.warehouse.paths()), site.warehouse.paths()
        if way != "s3":
            assert [it for it in site.warehouse.path.rglob("limno-*") if it.is_dir() and not any(it.iterdir())] == []
