"""Each case's tables hold the right typed rows, and a second crawl changes nothing."""

import pytest
from cases.values import ALL
from rigs.copies import local_site, types
from rigs.places import snapshot


def unmended(report):
    return [finding for finding in report["findings"] if finding["severity"] != "info"]


@pytest.mark.parametrize("case", ALL, ids=str)
def test_case(local, tmp_path, case):
    def read(name):
        table = local.table(name)
        if table["Parameters"]["classification"] == "parquet":
            return local.rows(name)
        # Only an engine can say what a SerDe returns. Here, its types must be those of a copy with the right rows.
        forced = local_site(tmp_path / name)
        case.crawl(forced.limno, forced.lake, "--copy", "always")
        assert types(table) | {"limno_file": "string"} == types(forced.table(name))
        return forced.rows(name)

    report = case.crawl(local.limno, local.lake)
    case.check(report, read)

    tables, copies = local.limno.tables(), snapshot(local.warehouse)
    again = local.crawl({}, *case.options.split())
    assert again["objects"]["opened"] == 0
    assert {table["action"] for table in again["tables"]} == {"unchanged"}
    assert case.later or unmended(again) == unmended(report)
    assert (local.limno.tables(), snapshot(local.warehouse)) == (tables, copies)
