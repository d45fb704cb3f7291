import json
import os
import pty
import re
import shlex
import subprocess

import pytest
from cases.crawling import codes
from rigs.docs import blocks, run_script
from rigs.limno import PROGRAM, ROOT, write_files

ROWS = "id,name\n1,Ash\n"
SPLIT = {f"t/dt={n}/f.csv": ROWS for n in range(3)} | {"t/f4.csv": ROWS, "t/f5.csv": ROWS}


def commands(limno, *path):
    """Every command and subcommand, as its words."""
    listed = limno.run(*path, "--help").stdout.partition("SUBCOMMANDS:")[2].partition("Example:")[0]
    return [path] + [inner for name in re.findall(r"^  (\w+) ", listed, re.M) for inner in commands(limno, *path, name)]


@pytest.mark.parametrize("is_installed", [False, True])
def test_no_library_is_taken_from_the_working_folder(tmp_path, is_installed):
    program = PROGRAM
    if is_installed:
        subprocess.run(["cmake", "--install", PROGRAM.parent, "--prefix", tmp_path / "prefix"], check=True)
        program = tmp_path / "prefix/bin/limno"
    write_files(tmp_path, dict.fromkeys(["libc.so.6", "libsqlite3.so.0", "libmariadb.so.3"], ROWS))
    assert subprocess.check_output([program, "--version"], cwd=tmp_path, text=True).startswith("limno ")


def test_every_help_has_an_example(limno):
    paths = commands(limno)
    assert ("keys", "add") in paths
    for path in paths:
        assert re.search(r"Example:\n.*limno " + " ".join(path), limno.run(*path, "--help").stdout)


def test_the_examples_of_the_help_work(limno, minio):
    minio.s3.create_bucket(Bucket="lake")
    minio.put("lake", {"raw/orders/dt=2024-05-01/a.csv": ROWS, "raw/events/a.json": '{"zip":1}\n'})
    (limno.folder / "lake.yaml").write_text(blocks("cloudformation.md", "yaml")[0])
    limno.env |= minio.env
    names = "crawl,tables,show,partitions,explain,doctor,repair,ddl,deploy,export,import,import dump,worker,completion"
    examples = [limno.run(*name.split(), "--help").stdout.partition("Example:")[2] for name in names.split(",")]
    assert "CREATE OR REPLACE VIEW" in run_script(limno, "set -o pipefail; duckdb() { cat; }" + "".join(examples))


@pytest.mark.parametrize(
    "words",
    ["", "crwal", "crawl", "crawl . --rules mine", "crawl . --exclude '[a'", "crawl . --sample-size 250", "show"],
)
def test_wrong_usage_exits_with_2(limno, words):
    assert limno.run(*shlex.split(words), status=2).stderr.startswith("error: ")


@pytest.mark.parametrize("option", ["--sample-size", "--table-level", "--table-threshold", "--only delta --max-depth"])
def test_zero_does_not_turn_an_option_off(limno, option):
    assert "must be" in limno.run("crawl", ".", *option.split(), 0, status=2).stderr


@pytest.mark.parametrize(
    ("words", "cause", "command"),
    [
        ("import hive", "URL is required", "limno import hive"),
        ("import dupm", "there is no command or option dupm", "limno import"),
        ("help crawl", "there is no command or option help", "limno"),
        ("keys revoke --all", "", "limno keys revoke"),
    ],
)
def test_wrong_usage_names_the_help_that_explains_it(limno, words, cause, command):
    assert f"{cause}\n  fix: see `{command} --help`" in limno.run(*words.split(), status=2).stderr


def test_reading_the_catalog(limno, lake):
    limno.crawl(write_files(lake, {"t/d=1/a.csv": ROWS, "t/d=2/a.csv": ROWS}))
    assert limno.run("tables").stdout.splitlines()[1].split()[:4] == ["db.t", "csv", "2", "2"]
    assert re.search(r"Columns\n +id +bigint\n +name +string", limno.run("show", "t").stdout)
    assert [line.split()[0] for line in limno.run("partitions", "db.t", "--where", "d > '1'").stdout.splitlines()] == [
        "d",
        "2",
    ]
    assert "not a partition key" in limno.run("partitions", "t", "--where", "x = 1", status=1).stderr
    limno.crawl(lake, database="other")
    assert "write db.t" in limno.run("show", "t", status=1).stderr


def test_reading_creates_no_catalog(limno):
    assert "there is no catalog here" in limno.run("tables", status=1).stderr
    assert list(limno.folder.iterdir()) == []


def test_a_dry_run_shows_the_changes_and_writes_nothing(limno, lake):
    write_files(lake, {"t/d=1/a.csv": ROWS})
    assert "would create" in limno.run("crawl", lake, "--dry-run").stdout
    assert list(limno.folder.iterdir()) == []

    limno.crawl(lake)
    stored = (limno.folder / "limno.db").read_bytes()
    planned = limno.crawl(write_files(lake, {"t/d=2/a.csv": "id,name,age\n1,Ash,4\n"}), "--dry-run")
    assert (limno.folder / "limno.db").read_bytes() == stored
    assert planned["tables"] == limno.crawl(lake)["tables"]
    assert (planned["tables"][0]["partitions_added"], planned["tables"][0]["partitions_updated"]) == (1, 1)


def test_strict_fails_on_errors_only(limno, lake):
    limno.crawl(write_files(lake, {"u/a.csv": "team,city\nOtters,Alba\n"}), "--strict")
    (finding, _) = limno.crawl(write_files(lake, SPLIT), "--strict", status=3)["findings"]
    assert (finding["code"], finding["table"], finding["severity"]) == ("loose_files", "t", "error")
    assert finding["files"] == {"count": 2, "examples": [f"file://{lake}/t/f4.csv", f"file://{lake}/t/f5.csv"]}


def test_the_table_threshold_shows_what_split_the_tables(limno, lake):
    write_files(lake, SPLIT)
    limno.crawl(lake, "--rules", "glue", "--table-threshold", "5", "--dry-run")
    done = limno.run("crawl", lake, "--rules", "glue", "--table-threshold", "4", status=1)
    assert "5 tables, more than its threshold of 4" in done.stderr
    assert "files lie beside folders" in done.stdout and "t/f4.csv" in done.stdout
    assert limno.json("tables") == []


def test_glues_names_for_tables_that_collide(limno, lake):
    limno.crawl(
        write_files(lake, {"a/t/x.csv": ROWS, "a/u/x.json": '{"a":1}', "b/t/x.json": '{"b":1}'}), "--rules", "glue"
    )
    limno.crawl(write_files(lake, {"b/v/x.csv": ROWS}), "--rules", "glue")
    assert any(re.fullmatch(r"t_[0-9a-f]{32}", name) for name in limno.tables())


def test_a_target_inside_another_is_a_table_of_its_own(limno, lake):
    write_files(lake, {f"sales/{region}/a.csv": ROWS for region in ("eu", "us", "asia")})
    limno.crawl(lake, lake / "sales/eu", lake)
    assert {name: table["Parameters"]["objectCount"] for name, table in limno.tables().items()} == {
        "eu": "1",
        "sales": "2",
    }


def test_links_and_pipes_neither_double_rows_nor_hang(limno, lake, tmp_path):
    write_files(lake, {"t/d=1/a.csv": ROWS})
    write_files(tmp_path, {"elsewhere/a.csv": ROWS})
    (lake / "t/latest").symlink_to("d=1")
    (lake / "t/d=1/up").symlink_to(lake)
    (lake / "t/d=2").symlink_to(tmp_path / "elsewhere")
    (lake / "t/broken").symlink_to("nothing")
    os.mkfifo(lake / "t/pipe")
    report = limno.crawl(lake)
    assert [(table["name"], table["files"]) for table in report["tables"]] == [("t", 2)]
    assert sum(finding["files"]["count"] for finding in report["findings"] if finding["code"] == "skipped") == 4


def test_names_cannot_steer_the_terminal(limno, lake):
    write_files(lake, {"t/d=1/a.csv": ROWS, "t/\x1b[2Jx\n.csv": ROWS})
    (lake / os.fsdecode(b"caf\xe9")).mkdir()
    assert "\\x1b[2Jx\\n.csv" in limno.run("crawl", lake, errors="replace").stdout
    assert codes(limno.crawl(lake), ["info"]) == {"skipped"}


def test_a_terminal_gets_colour(limno, lake):
    ours, theirs = pty.openpty()
    command = [PROGRAM, "crawl", write_files(lake, {"t/a.csv": ROWS}), "--catalog", limno.catalog]
    subprocess.run(command, stdout=theirs, stderr=theirs, check=True, env={"TERM": "xterm"})
    assert b"\x1b[32mcreated" in os.read(ours, 10_000)


def test_documents_cannot_steer_the_terminal(limno, server):
    text = "SELECT\t'\x1b[2J\x9b2J'\nAS a"
    server.glue.create_database(DatabaseInput={"Name": "db"})
    view = {"Name": "v", "TableType": "VIRTUAL_VIEW", "ViewOriginalText": text}
    server.glue.create_table(DatabaseName="db", TableInput=view)
    words = ["ddl", "db.v", "--dialect", "spark", "--catalog", limno.catalog]
    assert text in limno.run(*words).stdout
    ours, theirs = pty.openpty()
    subprocess.run([PROGRAM, *words], stdout=theirs, check=True)
    assert b"SELECT\t'\\x1b[2J\\u009b2J'\r\nAS a" in os.read(ours, 10_000)


def test_explain_a_table(limno, lake):
    files = {f"t/d={n}/a.csv": "id,x\n1,2\n" for n in (1, 2)} | {"t/d=3/a.csv": "id,x\n1,true\n", "t/d=3/_SUCCESS": ""}
    limno.crawl(write_files(lake, files))
    explanation = limno.json("explain", "t")
    assert "is the name above folders that are values" in explanation["reasons"][0]
    sources = explanation["columns"][1]["sources"]
    assert [(source["type"], source["files"]["count"]) for source in sources] == [("bigint", 2), ("boolean", 1)]
    assert sources[1]["files"]["examples"] == [f"file://{lake}/t/d=3/a.csv"]
    assert explanation["headers"][0]["decision"] == "the first row is a header"
    assert explanation["left_out"][0]["reason"] == "its name starts with _ or ."
    assert "boolean in 1 file" in limno.run("explain", "db.t").stdout


def test_explain_a_path(limno, lake):
    limno.crawl(write_files(lake, SPLIT | {"t/tmp/x/a.csv": ROWS}), "--exclude", "t/tmp/**")
    for path, outcome, reason in [
        ("t/dt=1/f.csv", "read through the table t, as its partition dt=1", "the first row is a header"),
        ("t/dt=1", "read through the table t, as its partition dt=1", "folders that are values"),
        ("t/f4.csv", "left out", "no table can read it"),
        ("t/tmp/x/a.csv", "left out", "exclusion pattern t/tmp/**"),
        ("t", "the root of the table t", "folders that are values"),
        ("", "holds 1 table: t", "folders that are values"),
    ]:
        explanation = limno.json("explain", lake / path)
        assert explanation["outcome"] == outcome
        assert reason in " ".join(explanation["reasons"])
    assert "did not list it" in limno.run("explain", lake / "t/none.csv", status=1).stderr


def test_explain_a_path_that_was_never_crawled(limno, lake):
    assert limno.json("explain", write_files(lake, SPLIT) / "t")["outcome"] == "the root of the table t"


@pytest.mark.parametrize(
    ("files", "tables", "kind"),
    [
        (SPLIT, 5, "exclusion"),
        ({"t/y=1/a.json": '{"a":1,"b":2}', "t/y=2/a.json": '{"c":1,"d":2}'}, 2, "setting"),
        ({"t/y=1/a.csv": ROWS, "t/y=2/a.csv": "2,Cy\n"}, 2, "repair"),
    ],
)
def test_the_doctors_fix_gives_one_table(limno, lake, files, tables, kind):
    target = write_files(lake, files) / "t"
    diagnosis = limno.json("doctor", target)
    assert (diagnosis["glue_tables"]["count"], diagnosis["limno_tables"]["count"]) == (tables, 1)
    assert "prediction" in limno.run("doctor", target).stdout
    assert list(limno.folder.iterdir()) == []

    (fix,) = [split["fix"] for split in diagnosis["splits"]]
    assert fix["kind"] == kind
    options = {"setting": ["--configuration", fix["paste"]]}.get(kind, [])
    if kind == "exclusion":
        options = [word for pattern in json.loads(fix["paste"]) for word in ("--exclude", pattern)]
    if kind == "repair":
        words = shlex.split(fix["paste"])
        limno.run(*words[1:])
        target = words[-1]
    assert len(limno.crawl(target, "--rules", "glue", *options)["tables"]) == 1


def test_the_doctor_also_finds_a_split_that_waits_behind_another(limno, lake):
    files = {f"t/d={n}/{name}.csv": ROWS for n in (1, 2) for name in "ab"} | {
        "t/d=2/n.json": '{"a":1}',
        "t/lo.csv": ROWS,
    }
    splits = limno.json("doctor", write_files(lake, files))["splits"]
    assert [split["fix"]["patterns"] for split in splits] == [["t/d=2/n.json"], ["t/lo.csv"]]


def test_the_doctor_does_not_mind_different_datasets(limno, lake):
    diagnosis = limno.json("doctor", write_files(lake, {"t/a.csv": ROWS, "u/a.json": '{"x":1}'}))
    assert (diagnosis["glue_tables"]["names"], diagnosis["splits"]) == (["t", "u"], [])


def test_bash_completion(limno):
    script = limno.run("completion", "bash").stdout
    for words, expected in [
        ("cr", "crawl"),
        ("crawl --dry", "--dry-run"),
        ("crawl x --rules g", "glue"),
        ("keys r", "revoke"),
    ]:
        complete = f'COMP_WORDS=(limno {words}); COMP_CWORD={len(words.split())}; _limno; echo "${{COMPREPLY[@]}}"'
        assert subprocess.check_output(["bash", "-c", script + complete], text=True).split() == [expected]


def test_every_finding_code_is_documented():
    sources = "".join(path.read_text() for path in (ROOT / "src").rglob("*.cc"))
    used = set(re.findall(r'(?:\.code = |Make\(\s*|Note\{\s*)"([a-z][a-z0-9_]+)"', sources))
    assert len(used) > 40
    assert used - set(re.findall(r"`(\w+)`", (ROOT / "docs/findings.md").read_text())) == set()
