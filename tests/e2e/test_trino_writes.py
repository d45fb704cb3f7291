"""Trino keeps its own tables in the catalog, through the Hive and the Iceberg connector."""

import uuid

import pytest
from rigs.glue import columns
from rigs.trino import QueryError


@pytest.fixture
def schema(trino, minio):
    name = f"s{uuid.uuid4().hex[:8]}"
    trino.query(f"CREATE SCHEMA {name} WITH (location = 's3://{minio.new_bucket()}/{name}')")
    return name


def test_a_partitioned_hive_table(trino, shared_server, schema):
    table = f"{schema}.sales"
    trino.query(
        f"CREATE TABLE {table} (id bigint COMMENT 'the key', price decimal(9, 2), paid date, ratio double, "
        "city varchar, n int) WITH (format = 'PARQUET', partitioned_by = ARRAY['city', 'n'])"
    )
    trino.query(
        f"INSERT INTO {table} VALUES (1, 2.5, DATE '2024-05-01', 0.5, 'Alba', 9), (2, -3, NULL, 1, 'O''Dea', 10), "
        "(3, NULL, NULL, NULL, NULL, NULL), (4, 1, NULL, 2, 'a/b=c', 10)"
    )
    trino.query(f"INSERT INTO {table} VALUES (5, 7, DATE '1960-01-01', 3, 'Alba', 9)")
    for condition, expected in {
        "true": [1, 2, 3, 4, 5],
        "city = 'O''Dea'": [2],
        "city IN ('Alba', 'a/b=c') AND n > 9": [4],
        "city IS NULL": [3],
        "city <> 'Alba'": [2, 4],
        "city > 'B' OR city IS NULL": [2, 3, 4],
        "n IS NOT NULL AND city LIKE 'A%'": [1, 5],
    }.items():
        assert sum(trino.query(f"SELECT id FROM {table} WHERE {condition} ORDER BY 1"), []) == expected, condition

    trino.query(f"ANALYZE {table}")
    statistics = {row[0]: row for row in trino.query(f"SHOW STATS FOR {table}")}
    assert statistics[None][4] == 5
    assert [statistics[column][5:] for column in ("price", "paid")] == [["-3.0", "7.0"], ["1960-01-01", "2024-05-01"]]

    trino.query(f"DELETE FROM {table} WHERE city = 'Alba'")
    trino.query(f"ALTER TABLE {table} ADD COLUMN note varchar")
    trino.query(f"COMMENT ON TABLE {table} IS 'all sales'")
    assert trino.query(f"SELECT count(*), count(note) FROM {table}") == [[3, 0]]
    assert len(shared_server.glue.get_partitions(DatabaseName=schema, TableName="sales")["Partitions"]) == 3
    trino.query(f"DROP TABLE {table}")
    trino.query(f"DROP SCHEMA {schema}")
    assert [schema] not in trino.query("SHOW SCHEMAS")


def test_more_partitions_than_one_batch(trino, schema):
    trino.query(f"CREATE TABLE {schema}.t (id bigint, k varchar) WITH (partitioned_by = ARRAY['k'])")
    for first in (0, 60):
        trino.query(
            f"INSERT INTO {schema}.t SELECT n, format('%03d', n) FROM UNNEST(sequence({first}, {first + 59})) t(n)"
        )
    assert trino.query(f"SELECT count(*), sum(id) FROM {schema}.t") == [[120, 7140]]
    assert trino.query(f"SELECT count(*) FROM {schema}.t WHERE k BETWEEN '050' AND '109'") == [[60]]


def test_hive_views(trino, schema):
    trino.query(f"CREATE TABLE {schema}.t AS SELECT 1 AS id, 'é' AS name")
    for column in ("id", "name"):
        trino.query(f"CREATE OR REPLACE VIEW {schema}.v AS SELECT {column} FROM {schema}.t")
    assert trino.query(f"SELECT * FROM {schema}.v") == [["é"]]
    assert trino.query(f"SHOW TABLES FROM {schema}") == [["t"], ["v"]]
    trino.query(f"DROP VIEW {schema}.v")
    with pytest.raises(QueryError, match="TABLE_NOT_FOUND"):
        trino.query(f"SELECT * FROM {schema}.v")
    with pytest.raises(QueryError, match="cannot be renamed"):
        trino.query(f"ALTER SCHEMA {schema} RENAME TO other")


def test_an_iceberg_table(trino, schema):
    def run(sql):
        return trino.query(sql.format(s=schema), "iceberg")

    run("CREATE TABLE {s}.t (id bigint, day date) WITH (partitioning = ARRAY['month(day)'])")
    run("INSERT INTO {s}.t VALUES (1, DATE '2024-05-01'), (2, DATE '2024-06-01')")
    run("ALTER TABLE {s}.t ADD COLUMN note varchar")
    run("UPDATE {s}.t SET note = 'x' WHERE id = 2")
    run("ALTER TABLE {s}.t RENAME TO {s}.u")
    run("CREATE VIEW {s}.v AS SELECT id, note FROM {s}.u")
    run("CREATE MATERIALIZED VIEW {s}.m AS SELECT count(*) AS n FROM {s}.u")
    run("REFRESH MATERIALIZED VIEW {s}.m")
    assert run("SELECT * FROM {s}.v, {s}.m ORDER BY id") == [[1, None, 2], [2, "x", 2]]
    for statement in ("MATERIALIZED VIEW {s}.m", "VIEW {s}.v", "TABLE {s}.u"):
        run("DROP " + statement)
    assert run("SHOW TABLES FROM {s}") == []


def test_an_iceberg_table_that_the_server_made(trino, shared_server, minio, schema):
    storage = {"Location": f"s3://{minio.new_bucket()}/t", "Columns": columns("id:bigint tags:array<string>")}
    shared_server.glue.create_table(
        DatabaseName=schema,
        TableInput={"Name": "t", "StorageDescriptor": storage},
        OpenTableFormatInput={"IcebergInput": {"MetadataOperation": "CREATE"}},
    )
    trino.query(f"INSERT INTO {schema}.t VALUES (1, ARRAY['a'])", "iceberg")
    assert trino.query(f"SELECT * FROM {schema}.t", "iceberg") == [[1, ["a"]]]
