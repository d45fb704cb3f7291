import itertools
import shutil

import pytest
from rigs.limno import Limno
from rigs.shared_crawl import varied_lake, whole_catalog

OPTIONS = ["--exclude", "scratch/**"]


def work(limno, location, name, prefixes, *options, status=0):
    """Runs a worker that writes the file `name`."""
    (limno.folder / "prefixes").write_text("\n".join(prefixes))
    return limno.run("worker", location, "--prefixes", "prefixes", "--output", name, *options, status=status)


def share(limno, location, levels):
    """Goes down some levels, with two workers a level. Returns the names of their files."""
    prefixes, files = ["/"], []
    for level in range(levels + 1):
        shallow = ["--shallow"] if level < levels else []
        halves, prefixes = [prefixes[::2], prefixes[1::2]], []
        for half in filter(None, halves):
            files.append(f"share{len(files)}")
            prefixes += work(limno, location, files[-1], half, *OPTIONS, *shallow).stdout.split()
    return files


@pytest.mark.parametrize("levels", [0, 1, 2, 9])
def test_a_shared_crawl_equals_that_of_one_machine(limno, lake, tmp_path, levels):
    alone = Limno(tmp_path / "alone")
    expected = alone.crawl(varied_lake(lake), *OPTIONS)
    report = limno.crawl(lake, *OPTIONS, "--summaries", *reversed(share(limno, lake, levels)))
    for part in ("tables", "findings", "objects"):
        assert report[part] == expected[part]
    assert whole_catalog(limno) == whole_catalog(alone)
    assert limno.crawl(lake, *OPTIONS)["objects"]["opened"] == 0


def test_a_bucket_can_be_shared(minio, lake, tmp_path):
    files = {str(path.relative_to(lake)): path.read_bytes() for path in varied_lake(lake).rglob("*.*")}
    location = f"s3://{minio.new_bucket(files)}/"
    alone, shared = (Limno(tmp_path / name, env=minio.env) for name in ("alone", "shared"))
    alone.crawl(location, *OPTIONS)
    shared.crawl(location, *OPTIONS, "--summaries", *share(shared, location, 2))
    assert whole_catalog(shared) == whole_catalog(alone)


def test_a_wrong_set_of_summaries_is_refused(limno, lake):
    files = share(limno, varied_lake(lake), 2)
    limno.crawl(lake, *OPTIONS, "--summaries", *files)
    before = whole_catalog(limno)
    work(limno, lake, "inner", ["/logs/events/2024/"], *OPTIONS)
    (limno.folder / "cut").write_bytes((limno.folder / files[-1]).read_bytes()[:-1])

    cases = [([lake, *OPTIONS], some, "incomplete") for some in itertools.combinations(files, len(files) - 1)]
    cases += [
        ([lake, *OPTIONS], [*files, files[-1]], f"is in {files[-1]} too"),
        ([lake, *OPTIONS], [*files, "inner"], "twice"),
        ([lake, *OPTIONS], [*files[:-1], "cut"], "not a whole file"),
        ([lake], files, "other settings"),
        ([lake, *OPTIONS, "--full-scan"], files, "other settings"),
        ([lake, *OPTIONS, "--sample-size", 1], files, "other settings"),
        ([lake / "logs", *OPTIONS], files, "other settings"),
        ([lake / "logs", lake / "orders"], files, "one LOCATION"),
    ]
    for options, summaries, message in cases:
        command = ["crawl", *options, "--database", "db", "--delete-behavior", "delete", "--summaries", *summaries]
        assert message in limno.run(*command, status=1).stderr
    assert whole_catalog(limno) == before


@pytest.mark.parametrize(
    ("prefix", "message"), [("/orders/", "mounted"), ("/../", "not a prefix"), ("a", "not a prefix")]
)
def test_a_worker_writes_nothing_for_a_prefix_that_it_cannot_find(limno, lake, prefix, message):
    shutil.rmtree(varied_lake(lake) / "orders")
    assert message in work(limno, lake, "share", [prefix], status=1).stderr
    assert not (limno.folder / "share").exists()
