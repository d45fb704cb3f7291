"""How much of the text a crawl reads, and in which encoding."""

import json

import pytest
from rigs.copies import is_copied, types


def late_fraction(name, rows=30_000):
    """Whole numbers, but for one that a sample of either end does not see."""
    return f"{name}_id,{name}\n" + "".join(f"{n},{2.5 if n == 5_000 else 3}\n" for n in range(rows))


SMALL, LARGE = late_fraction("small"), late_fraction("large", 40_000)
LAKE = {"small/a.csv": SMALL, "large/a.csv": LARGE}


def inferred(site):
    return [types(site.table(name))[name] for name in ("small", "large")]


def test_by_default_all_of_a_small_lake_is_read(site):
    assert site.crawl(LAKE)["objects"]["unread_bytes"] == 0
    assert inferred(site) == ["double", "double"]
    assert not is_copied(site.table("small"))


def test_the_smallest_files_are_read_first_and_later_crawls_go_on(site):
    budget = len(LARGE) + 1
    assert 0 < site.crawl(LAKE, read_budget=budget)["objects"]["unread_bytes"] <= len(LARGE)
    assert inferred(site) == ["double", "bigint"]
    assert site.crawl(read_budget=budget)["objects"]["unread_bytes"] == 0
    assert inferred(site) == ["double", "double"]
    assert site.crawl(read_budget=budget)["objects"]["opened"] == 0


@pytest.mark.parametrize("options", ["--read-budget 0", "--rules glue"])
def test_only_a_sample_is_read(local, options):
    assert local.crawl(LAKE, *options.split())["objects"]["unread_bytes"] > 0
    assert inferred(local) == ["bigint", "bigint"]
    assert local.crawl({}, *options.split())["objects"]["opened"] == 0


def test_what_was_read_is_not_forgotten_under_a_smaller_budget(local):
    local.crawl(LAKE)
    objects = local.crawl(read_budget=0)["objects"]
    assert (objects["opened"], objects["unread_bytes"], inferred(local)) == (0, 0, ["double", "double"])


def test_a_full_scan_has_no_limit(local):
    assert local.crawl(LAKE, "--full-scan", read_budget=1)["objects"]["unread_bytes"] == 0
    assert inferred(local) == ["double", "double"]


def test_the_summary_and_explain_say_how_much_is_unread(local):
    def printed(*options):
        crawl = local.limno.run("crawl", local.lake.url, "--database", "db", *options).stdout
        return crawl, local.limno.run("explain", "db.large").stdout

    local.lake.write(LAKE)
    assert ["unread" in text for text in printed("--read-budget", 1)] == [True, True]
    assert ["unread" in text for text in printed()] == [False, False]


def test_a_copy_takes_its_types_from_all_rows_whatever_the_budget(local):
    local.crawl({"small/a.csv": SMALL}, copy="always", read_budget=0)
    assert sum(row["small"] for row in local.rows("small")) == 3 * 29_999 + 2.5


@pytest.mark.parametrize(("encoding", "name"), [("macintosh", "Müller à Genève"), ("shift_jis", "東京都の天気")])
def test_an_encoding_in_doubt_is_a_finding_until_it_is_told(site, encoding, name):
    def doubts(report):
        return [it for it in report["findings"] if it["severity"] != "info" and "--encoding" in json.dumps(it)]

    assert doubts(site.crawl({"t/a.csv": f"id,name\n1,{name}\n".encode(encoding)}))
    assert not doubts(site.crawl(encoding=encoding))
    assert site.select("id name") == [(1, name)]
