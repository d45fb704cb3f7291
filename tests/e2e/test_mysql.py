import pytest
from rigs.hive_fixture import MetastoreFixture, assert_imported
from rigs.jdbc import JdbcCrawls
from rigs.mysql import Mysql

TYPES = {
    "boolean": "boolean",
    "bit": "boolean",
    "bit(9)": "binary",
    "tinyint": "tinyint",
    "tinyint unsigned": "smallint",
    "smallint unsigned": "int",
    "mediumint unsigned": "int",
    "int": "int",
    "int(5) zerofill": "bigint",
    "bigint": "bigint",
    "bigint unsigned": "decimal(20,0)",
    "decimal": "decimal(10,0)",
    "decimal(12,3) unsigned": "decimal(12,3)",
    "decimal(65,2)": "string",
    "float": "float",
    "double": "double",
    "year": "smallint",
    "date": "date",
    "datetime(6)": "timestamp",
    "timestamp": "timestamp",
    **dict.fromkeys(["binary(2)", "varbinary(2)", "tinyblob", "blob", "mediumblob", "longblob"], "binary"),
    **dict.fromkeys(["char(2)", "varchar(2)", "text", "time", "json", "enum('unsigned')", "set('a')"], "string"),
}


@pytest.fixture(scope="module")
def mysql(tmp_path_factory):
    with Mysql(tmp_path_factory.mktemp("mysql")) as running:
        yield running


@pytest.fixture
def source(limno, server, mysql):
    return JdbcCrawls(limno, server.glue, mysql)


def test_every_type(source):
    source.sql(f"CREATE TABLE t ({', '.join(f'c{i} {native}' for i, native in enumerate(TYPES))})")
    source.crawl()
    assert dict(zip(TYPES, source.types("t"), strict=True)) == TYPES


def test_crawls_follow_changes(source):
    source.sql("""CREATE TABLE a (x int); CREATE TABLE tmp_a (x int);
        CREATE TABLE `B.c d` (`Größe` int COMMENT 'it''s') COMMENT 'mine'""")
    options = ["--exclude", "tmp_*", "--jdbc-metadata", "COMMENTS"]
    assert source.crawl("%", *options) == {"a": "created", "b_c_d": "created"}
    before = source.limno.tables()
    assert set(source.crawl("%", *options).values()) == {"unchanged"}
    assert source.limno.tables() == before
    table = source.table("b_c_d")
    assert table["StorageDescriptor"]["Location"] == f"{source.name}.B.c d"
    assert (table["Parameters"]["classification"], table["Parameters"]["aws:RawTableComment"]) == ("mysql", "mine")
    assert [(it["Name"], it["Comment"]) for it in source.columns("b_c_d")] == [("größe", "it's")]
    source.sql("DROP TABLE `B.c d`; ALTER TABLE a ADD y date; CREATE VIEW v AS SELECT y FROM a")
    assert source.crawl("%", *options) == {"a": "updated", "b_c_d": "deprecated", "v": "created"}
    assert source.table("v")["Parameters"]["typeOfData"] == "view"
    assert "write DATABASE/TABLE" in source.failure("a/b")


@pytest.mark.parametrize("mode", ["DISABLED", "PREFERRED", "REQUIRED"])
def test_the_default_authentication_of_mysql_8(source, mode):
    demand = "" if mode == "DISABLED" else "REQUIRE SSL"
    source.sql(f"""CREATE TABLE open (x int); CREATE TABLE shut (x int);
        CREATE USER u{mode} IDENTIFIED WITH caching_sha2_password BY 'right' {demand};
        GRANT SELECT ON open TO u{mode}""")
    url = f"{source.url}?sslMode={mode}".replace("127.0.0.1", "localhost")
    source.connect(url, USERNAME=f"u{mode}")
    assert "Access denied" in source.failure(env={"MYSQL_PWD": "right"})
    source.connect(url, USERNAME=f"u{mode}", PASSWORD="hunter2")
    message = source.failure()
    assert "Access denied" in message and "hunter2" not in message
    source.connect(url, USERNAME=f"u{mode}", PASSWORD="right")
    assert source.crawl() == {"open": "created"}


def test_a_certificate_is_verified(source, mysql):
    source.sql("CREATE TABLE t (x int)")
    source.connect(JDBC_ENFORCE_SSL="true")
    assert "certificate" in source.failure().partition("fix:")[0].lower()
    assert source.crawl(env={"SSL_CERT_FILE": mysql.ca_file}) == {"t": "created"}


def test_required_tls_never_falls_back(limno, server, tmp_path):
    with Mysql(tmp_path, "--tls-version=") as plain:
        source = JdbcCrawls(limno, server.glue, plain)
        assert source.crawl() == {}
        source.connect(f"{source.url}?sslMode=REQUIRED")
        assert "SSL is required" in source.failure()


@pytest.mark.parametrize("version", ["2.3.0", "4.1.0"])
def test_a_metastore_is_imported(limno, server, mysql, version):
    hive = MetastoreFixture(mysql, version)
    hive.sql(f"CREATE USER `hive{version}` IDENTIFIED BY 'pw'; GRANT SELECT ON * TO `hive{version}`")
    url = f"jdbc:{hive.url.replace('root@', '')}?createDatabaseIfNotExist=true&user=hive{version}"
    limno.run("import", "hive", f"{url}&ssl-ca={mysql.ca_file}", env={"MYSQL_PWD": "pw"})
    assert_imported(server.glue)
