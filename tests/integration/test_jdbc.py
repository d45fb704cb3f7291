import socket
import subprocess

import pytest
from rigs.jdbc import JdbcCrawls

TYPES = {
    "boolean": "boolean",
    "bit": "boolean",
    "bit(3)": "string",
    "smallint": "smallint",
    "serial": "int",
    "bigint": "bigint",
    "real": "float",
    "double precision": "double",
    "numeric(10,2)": "decimal(10,2)",
    "numeric(3,-2)": "decimal(5,0)",
    "numeric(2,5)": "decimal(5,5)",
    "numeric(39)": "string",
    "numeric": "decimal(38,18)",
    "discount": "decimal(6,2)",
    "date": "date",
    "timestamp(3)": "timestamp",
    "timestamptz": "timestamp",
    "bytea": "binary",
    **dict.fromkeys(["text", "varchar(5)", "char(2)", "time", "interval", "uuid", "jsonb", "xml", "inet"], "string"),
    **dict.fromkeys(["money", "point", "int4range", "integer[]", "numeric(4,1)[]", "mood"], "string"),
}


@pytest.fixture
def source(limno, server, postgres):
    return JdbcCrawls(limno, server.glue, postgres)


def test_the_documented_example(limno, server, postgres):
    postgres.sql("CREATE DATABASE shop")
    postgres.sql("CREATE TABLE orders (id bigint, total numeric(10,2)); CREATE TABLE tmp_load (id int)", "shop")
    url = f"jdbc:postgresql://127.0.0.1:{postgres.port}/shop"
    properties = {"JDBC_CONNECTION_URL": url, "USERNAME": "postgres", "PASSWORD": "secret"}
    server.glue.create_connection(
        ConnectionInput={"Name": "shop", "ConnectionType": "JDBC", "ConnectionProperties": properties}
    )
    limno.run("crawl", "--jdbc", "shop=shop/public/%", "--exclude", "tmp_*", "--database", "sales")
    [(name, table)] = limno.tables("sales").items()
    assert (name, table["StorageDescriptor"]["Location"]) == ("shop_public_orders", "shop.public.orders")
    assert table["StorageDescriptor"]["Columns"] == [
        {"Name": "id", "Type": "bigint"},
        {"Name": "total", "Type": "decimal(10,2)"},
    ]
    expected = {"classification": "postgresql", "connectionName": "shop", "typeOfData": "table"}
    assert expected.items() <= table["Parameters"].items()


def test_crawls_follow_new_changed_and_dropped_tables(source):
    source.sql("CREATE TABLE a (x int); CREATE TABLE b (x int, y int); CREATE SCHEMA s; CREATE TABLE s.c (x int)")
    assert source.crawl() == {"public_a": "created", "public_b": "created", "s_c": "created"}
    before = source.limno.tables()
    assert set(source.crawl().values()) == {"unchanged"}
    assert source.limno.tables() == before
    source.sql("DROP TABLE a; ALTER TABLE b DROP x, ALTER y TYPE bigint, ADD z date; CREATE VIEW v AS TABLE b")
    assert source.crawl("public/%") == {"public_a": "deprecated", "public_b": "updated", "public_v": "created"}
    assert source.types("public_b") == ["bigint", "date"]
    assert source.table("public_v")["Parameters"]["typeOfData"] == "view"


def test_every_type(source):
    source.sql("CREATE TYPE mood AS ENUM ('ok'); CREATE DOMAIN price AS numeric(6,2); CREATE DOMAIN discount AS price")
    source.sql(f"CREATE TABLE t ({', '.join(f'c{i} {native}' for i, native in enumerate(TYPES))})")
    source.crawl()
    assert dict(zip(TYPES, source.types("public_t"), strict=True)) == TYPES


def test_paths_and_exclusions_choose_tables(source):
    source.sql("""CREATE TABLE a_1 (x int); CREATE TABLE ab1 (x int); CREATE SCHEMA hr; CREATE TABLE hr.a_1 (x int);
        CREATE TABLE log (x int) PARTITION BY LIST (x); CREATE TABLE log_1 PARTITION OF log FOR VALUES IN (1)""")
    for path, exclusion, expected in [
        ("%", "hr", {"public_a_1", "public_ab1", "public_log"}),
        ("%", "public/a*", {"hr_a_1", "public_log"}),
        ("%/a_1", "none", {"public_a_1", "hr_a_1"}),
        ("public/a%", "*_1", {"public_ab1"}),
        ("public/log_1", "none", {"public_log_1"}),
    ]:
        assert set(source.crawl(path, "--exclude", exclusion, "--dry-run")) == expected, (path, exclusion)
    assert "DATABASE/SCHEMA/TABLE" in source.failure("a/b/c")


def test_a_path_that_matches_nothing_is_a_finding(source):
    source.sql("CREATE TABLE a (x int)")
    report = source.limno.crawl("--jdbc", f"source={source.name}/PUBLIC/%")
    assert [finding["code"] for finding in report["findings"]] == ["empty_target"]


def test_odd_names_comments_and_raw_types(source):
    source.sql("""CREATE SCHEMA "o'd.d"; CREATE TABLE "o'd.d".other (x int);
        CREATE TABLE "o'd.d"."My Table" ("Id" int, id varchar(3), "größe; --" text);
        COMMENT ON TABLE "o'd.d"."My Table" IS 'mine'; COMMENT ON COLUMN "o'd.d"."My Table".id IS 'it''s'""")
    metadata = ["--jdbc-metadata", "COMMENTS", "--jdbc-metadata", "RAWTYPES"]
    source.crawl("o'd.d/%", *metadata)
    assert source.table("o_d_d_my_table")["Parameters"]["aws:RawTableComment"] == "mine"
    first, second, third = source.columns("o_d_d_my_table")
    assert (first["Name"], second["Name"], third["Name"]) == ("id", "id_2", "größe; --")
    assert first["Parameters"] == {"aws:RawType": "integer", "limno.source_name": "Id"}
    assert (second["Comment"], second["Parameters"]["aws:RawType"]) == ("it's", "character varying(3)")
    source.sql("""DROP TABLE "o'd.d"."My Table";""")
    assert source.crawl("o'd.d/%", *metadata) == {"o_d_d_other": "unchanged", "o_d_d_my_table": "deprecated"}


def test_a_crawler_sees_what_its_user_may_read(source, server):
    source.sql("""CREATE TABLE open (x int); CREATE TABLE shut (x int);
        CREATE ROLE reader LOGIN; GRANT SELECT ON open TO reader""")
    source.connect(USERNAME="reader")
    targets = {"JdbcTargets": [{"ConnectionName": "source", "Path": f"{source.name}/%"}]}
    server.glue.create_crawler(Name="c", Role="role", DatabaseName="db", Targets=targets)
    assert server.run_crawler("c")["Status"] == "SUCCEEDED"
    assert list(source.limno.tables()) == [f"{source.name}_public_open"]


def test_only_the_connections_own_password_is_used(source, postgres, tmp_path):
    password = "it's a \\secret"
    source.sql(f"CREATE TABLE t (x int); CREATE ROLE guarded LOGIN SUPERUSER PASSWORD $${password}$$")
    rules = postgres.folder / "data" / "pg_hba.conf"
    rules.write_text("host all guarded 127.0.0.1/32 scram-sha-256\n" + rules.read_text())
    postgres.sql("SELECT pg_reload_conf()")
    (tmp_path / "pgpass").write_text("*:*:*:guarded:it's a \\\\secret\n")
    (tmp_path / "pgpass").chmod(0o600)
    source.connect(USERNAME="guarded")
    assert "no password" in source.failure(env={"PGPASSWORD": password, "PGPASSFILE": tmp_path / "pgpass"})
    source.connect(USERNAME="guarded", PASSWORD="hunter2")
    message = source.failure()
    assert "authentication failed" in message and "hunter2" not in message
    source.connect(USERNAME="guarded", PASSWORD=password)
    assert source.crawl(env={"PGSSLMODE": "require", "PGOPTIONS": "-c no_such=1"}) == {"public_t": "created"}


def test_tls_is_required_and_verified_when_asked(source, postgres):
    source.sql("CREATE TABLE t (x int)")
    source.connect(f"{source.url}?sslmode=require")
    assert "does not support SSL" in source.failure()
    data = postgres.folder / "data"
    request = "openssl req -x509 -nodes -newkey ed25519 -subj /CN=127.0.0.1 -keyout server.key -out server.crt"
    subprocess.run(request.split(), cwd=data, check=True, capture_output=True, user=data.stat().st_uid)
    postgres.sql("ALTER SYSTEM SET ssl = on; SELECT pg_reload_conf()")
    assert source.crawl() == {"public_t": "created"}
    source.connect(JDBC_ENFORCE_SSL="true")
    assert "certificate verify failed" in source.failure()
    assert source.crawl(env={"SSL_CERT_FILE": data / "server.crt"}) == {"public_t": "unchanged"}
    postgres.sql("ALTER SYSTEM RESET ssl; SELECT pg_reload_conf()")


def test_failures_name_their_cause(source):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        for url, properties, cause in [
            ("jdbc:sqlserver://127.0.0.1:1;password=hunter2", {}, "sqlserver URLs are not supported"),
            (f"{source.url}?service=x", {}, "service is not supported"),
            (f"{source.url}?sslrootcert=ca.pem", {}, "names a local file"),
            (source.url, {"SECRET_ID": "x"}, "SECRET_ID is not supported"),
            (f"jdbc:postgresql://u:hunter2@127.0.0.1:{silent.getsockname()[1]}/d?connectTimeout=1", {}, "timeout"),
        ]:
            source.connect(url, **properties)
            message = source.failure()
            assert cause in message and "connection source" in message and "hunter2" not in message
