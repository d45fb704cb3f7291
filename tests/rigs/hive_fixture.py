"""A small metastore, written as SQL in the layout of several Hive versions, for PostgreSQL or MySQL."""

import re

STATISTICS = """COLUMN_NAME text, COLUMN_TYPE text, LAST_ANALYZED bigint, NUM_NULLS bigint, NUM_DISTINCTS bigint,
    NUM_TRUES bigint, NUM_FALSES bigint, AVG_COL_LEN real, MAX_COL_LEN bigint, LONG_LOW_VALUE bigint,
    LONG_HIGH_VALUE bigint, DOUBLE_LOW_VALUE real, DOUBLE_HIGH_VALUE real, BIG_DECIMAL_LOW_VALUE text,
    BIG_DECIMAL_HIGH_VALUE text"""
PARAMETER = "PARAM_KEY text, PARAM_VALUE text"

# Each table is indexed by its first column.
TABLES = {
    "VERSION": "VER_ID bigint, SCHEMA_VERSION text",
    "DBS": "DB_ID bigint, NAME text, DESC text, DB_LOCATION_URI text, OWNER_NAME text",
    "TBLS": """TBL_ID bigint, DB_ID bigint, SD_ID bigint, TBL_NAME text, TBL_TYPE text, OWNER text, RETENTION int,
        LAST_ACCESS_TIME int, VIEW_ORIGINAL_TEXT text, VIEW_EXPANDED_TEXT text""",
    "PARTITION_KEYS": "TBL_ID bigint, INTEGER_IDX int, PKEY_NAME text, PKEY_TYPE text, PKEY_COMMENT text",
    "PARTITIONS": "PART_ID bigint, TBL_ID bigint, SD_ID bigint, LAST_ACCESS_TIME int",
    "PARTITION_KEY_VALS": "PART_ID bigint, INTEGER_IDX int, PART_KEY_VAL text",
    "SDS": """SD_ID bigint, CD_ID bigint, SERDE_ID bigint, LOCATION text, INPUT_FORMAT text, OUTPUT_FORMAT text,
        NUM_BUCKETS int, IS_COMPRESSED boolean, IS_STOREDASSUBDIRECTORIES boolean""",
    "COLUMNS_V2": "CD_ID bigint, INTEGER_IDX int, COLUMN_NAME text, TYPE_NAME text, COMMENT text",
    "SERDES": "SERDE_ID bigint, NAME text, SLIB text",
    "BUCKETING_COLS": "SD_ID bigint, INTEGER_IDX int, BUCKET_COL_NAME text",
    "SORT_COLS": "SD_ID bigint, INTEGER_IDX int, COLUMN_NAME text, ORDER int",
    "SKEWED_COL_NAMES": "SD_ID bigint, INTEGER_IDX int, SKEWED_COL_NAME text",
    "SKEWED_VALUES": "SD_ID_OID bigint, INTEGER_IDX int, STRING_LIST_ID_EID bigint",
    "SKEWED_COL_VALUE_LOC_MAP": "SD_ID bigint, STRING_LIST_ID_KID bigint, LOCATION text",
    "SKEWED_STRING_LIST_VALUES": "STRING_LIST_ID bigint, INTEGER_IDX int, STRING_LIST_VALUE text",
    "DATABASE_PARAMS": f"DB_ID bigint, {PARAMETER}",
    "TABLE_PARAMS": f"TBL_ID bigint, {PARAMETER}",
    "PARTITION_PARAMS": f"PART_ID bigint, {PARAMETER}",
    "SD_PARAMS": f"SD_ID bigint, {PARAMETER}",
    "SERDE_PARAMS": f"SERDE_ID bigint, {PARAMETER}",
    "FUNCS": "FUNC_ID bigint, DB_ID bigint, FUNC_NAME text, CLASS_NAME text, OWNER_NAME text, OWNER_TYPE text",
    "FUNC_RU": "FUNC_ID bigint, INTEGER_IDX int, RESOURCE_TYPE int, RESOURCE_URI text",
    "TAB_COL_STATS": f"TBL_ID bigint, {STATISTICS}",
    "PART_COL_STATS": f"PART_ID bigint, {STATISTICS}",
    "TBL_PRIVS": "TBL_ID bigint, TBL_PRIV text",
}

ROWS = """
INSERT INTO DBS VALUES (1, 'sales', 'größe 🙂', 's3a://lake/sales', NULL);
INSERT INTO DATABASE_PARAMS VALUES (1, 'team', 'data');
INSERT INTO TBLS VALUES
    (1, 1, 1, 'orders', 'EXTERNAL_TABLE', 'etl', 0, 1700000000, NULL, NULL),
    (2, 1, 2, 'recent', 'VIRTUAL_VIEW', '', 0, 0, 'select id from orders', 'select `id` from `sales`.`orders`'),
    (3, 1, NULL, 'ledger', 'MANAGED_TABLE', 'etl', 0, 0, NULL, NULL);
INSERT INTO TABLE_PARAMS VALUES (1, 'comment', 'it''s all'), (1, 'blank', NULL), (3, 'transactional', 'true');
INSERT INTO TBL_PRIVS VALUES (1, 'select');
INSERT INTO PARTITION_KEYS VALUES (1, 1, 'region', 'string', NULL), (1, 0, 'day', 'date', 'of sale');
INSERT INTO SDS VALUES
    (1, 1, 1, 's3a://lake/sales/orders', 'a.In', 'a.Out', 4, true, false),
    (2, 2, 2, NULL, NULL, '', -1, false, false),
    (3, 1, 1, 's3a://lake/sales/orders/1', 'a.In', 'a.Out', -1, false, false),
    (4, 2, 1, 'hdfs://old/2', 'b.In', 'b.Out', -1, false, true);
INSERT INTO COLUMNS_V2 VALUES
    (1, 1, 'amount', 'decimal(9,2)', repeat('x', 300)), (1, 0, 'id', 'bigint', ''), (2, 0, 'id', 'int', NULL);
INSERT INTO SERDES VALUES (1, NULL, 'a.Serde'), (2, NULL, NULL);
INSERT INTO SERDE_PARAMS VALUES (1, 'field.delim', ',');
INSERT INTO SD_PARAMS VALUES (1, 'k', 'v');
INSERT INTO BUCKETING_COLS VALUES (1, 0, 'id');
INSERT INTO SORT_COLS VALUES (1, 0, 'amount', 0);
INSERT INTO SKEWED_COL_NAMES VALUES (1, 0, 'id'), (1, 1, 'amount');
INSERT INTO SKEWED_VALUES VALUES (1, 0, 1);
INSERT INTO SKEWED_COL_VALUE_LOC_MAP VALUES (1, 2, 's3a://lake/skew');
INSERT INTO SKEWED_STRING_LIST_VALUES VALUES (1, 0, '7'), (1, 1, '9.50'), (2, 0, '7'), (2, 1, '9.50');
INSERT INTO PARTITIONS VALUES (1, 1, 3, 0), (2, 1, 4, 0);
INSERT INTO PARTITION_KEY_VALS VALUES (1, 1, 'a/b=c'), (1, 0, '2024-05-01'), (2, 0, '2024-05-02'), (2, 1, 'eu');
INSERT INTO PARTITION_PARAMS VALUES (1, 'rows', '3');
INSERT INTO FUNCS VALUES (1, 1, 'mask', 'a.Mask', 'etl', 'USER');
INSERT INTO FUNC_RU VALUES (1, 1, 3, 's3a://lake/a.zip'), (1, 0, 1, 's3a://lake/a.jar');
INSERT INTO TAB_COL_STATS (TBL_ID, COLUMN_NAME, COLUMN_TYPE, LAST_ANALYZED, NUM_NULLS, NUM_DISTINCTS,
        BIG_DECIMAL_LOW_VALUE, BIG_DECIMAL_HIGH_VALUE) VALUES
    (1, 'amount', 'decimal(9,2)', 20, 1, 5, '-1.29', '1.28E+4'), (1, 'amount', 'decimal(9,2)', 10, 0, 1, '0', '0');
INSERT INTO PART_COL_STATS (PART_ID, COLUMN_NAME, COLUMN_TYPE, LAST_ANALYZED, NUM_NULLS, NUM_DISTINCTS,
        LONG_LOW_VALUE, LONG_HIGH_VALUE) VALUES
    (1, 'id', 'bigint', 20, 0, 3, -1, 9007199254740993), (2, 'id', 'int', 20, -1, 3, NULL, NULL);
"""

SINCE_3 = """
ALTER TABLE DBS ADD CTLG_NAME varchar(256) DEFAULT 'hive';
INSERT INTO DBS (DB_ID, NAME, CTLG_NAME) VALUES (2, 'sales', 'spark');
"""

SINCE_4 = """
ALTER TABLE DBS ADD TYPE varchar(32) DEFAULT 'native';
INSERT INTO DBS (DB_ID, NAME, TYPE) VALUES (3, 'linked', 'REMOTE');
"""

NAMES = {*TABLES, "CTLG_NAME", "TYPE", *re.findall(r"\b[A-Z][A-Z_]+\b", " ".join(TABLES.values()))}


class MetastoreFixture:
    def __init__(self, rig, version="2.3.0"):
        self.rig = rig
        self.database = rig.new_database()
        self.url = rig.url(self.database)
        self.is_mysql = self.url.startswith("mysql")
        script = ""
        for table, columns in TABLES.items():
            script += f"CREATE TABLE {table} ({columns.replace('boolean', 'bit(1)') if self.is_mysql else columns});"
            script += f"CREATE INDEX by_{table.lower()} ON {table} ({columns.split()[0]});"
        script += f"{ROWS} INSERT INTO VERSION VALUES (1, '{version}');"
        self.sql(script + (SINCE_3 if version >= "3" else "") + (SINCE_4 if version >= "4" else ""))

    def sql(self, script):
        """Runs a script, with Hive's names quoted for it."""
        quote = "`" if self.is_mysql else '"'
        quoted = re.sub(r"\w+", lambda word: f"{quote}{word[0]}{quote}" if word[0] in NAMES else word[0], script)
        return self.rig.sql(quoted, self.database)

    def add_partitions(self, count):
        """Gives sales.orders more partitions, each with rows of its own as in Hive. Only for PostgreSQL."""
        numbers = f"FROM generate_series(100, {99 + count}) n"
        self.sql(f"""
            INSERT INTO PARTITIONS SELECT n, 1, n, 0 {numbers};
            INSERT INTO PARTITION_KEY_VALS SELECT n, i,
                CASE i WHEN 0 THEN (date '2000-01-01' + n / 100)::text ELSE 'r' || n % 100 END
                {numbers}, generate_series(0, 1) i;
            INSERT INTO PARTITION_PARAMS SELECT n, 'transient_lastDdlTime', 1700000000 + n {numbers};
            INSERT INTO SDS SELECT n, 1, n, 's3a://lake/sales/orders/' || n, 'a.In', 'a.Out', -1, false, false
                {numbers};
            INSERT INTO SERDES SELECT n, NULL, 'a.Serde' {numbers};
            INSERT INTO SERDE_PARAMS SELECT n, 'field.delim', ',' {numbers};
        """)


def assert_imported(glue):
    """Checks that a catalog holds all of the fixture."""
    database = glue.get_database(Name="sales")["Database"]
    assert (database["Description"], database["Parameters"]) == ("größe 🙂", {"team": "data"})
    orders, recent = glue.get_tables(DatabaseName="sales")["TableList"]
    assert (orders["Owner"], orders["LastAccessTime"].timestamp()) == ("etl", 1700000000)
    assert orders["Parameters"] == {"comment": "it's all", "blank": ""}
    assert orders["PartitionKeys"] == [
        {"Name": "day", "Type": "date", "Comment": "of sale"},
        {"Name": "region", "Type": "string"},
    ]
    assert orders["StorageDescriptor"] == {
        "Columns": [{"Name": "id", "Type": "bigint"}, {"Name": "amount", "Type": "decimal(9,2)", "Comment": "x" * 300}],
        "Location": "s3a://lake/sales/orders",
        "InputFormat": "a.In",
        "OutputFormat": "a.Out",
        "Compressed": True,
        "NumberOfBuckets": 4,
        "SerdeInfo": {"SerializationLibrary": "a.Serde", "Parameters": {"field.delim": ","}},
        "BucketColumns": ["id"],
        "SortColumns": [{"Column": "amount", "SortOrder": 0}],
        "Parameters": {"k": "v"},
        "SkewedInfo": {
            "SkewedColumnNames": ["id", "amount"],
            "SkewedColumnValues": ["1$74$9.50"],
            "SkewedColumnValueLocationMaps": {"1$74$9.50": "s3a://lake/skew"},
        },
        "StoredAsSubDirectories": False,
    }
    assert (recent["TableType"], recent["ViewOriginalText"]) == ("VIRTUAL_VIEW", "select id from orders")
    assert "Location" not in recent["StorageDescriptor"]

    table = {"DatabaseName": "sales", "TableName": "orders"}
    first, second = glue.get_partitions(**table)["Partitions"]
    assert (first["Values"], first["Parameters"]) == (["2024-05-01", "a/b=c"], {"rows": "3"})
    storage = second["StorageDescriptor"]
    assert (storage["Location"], storage["Columns"]) == ("hdfs://old/2", [{"Name": "id", "Type": "int"}])

    function = glue.get_user_defined_function(DatabaseName="sales", FunctionName="mask")["UserDefinedFunction"]
    assert function["ClassName"] == "a.Mask"
    assert [resource["ResourceType"] for resource in function["ResourceUris"]] == ["JAR", "ARCHIVE"]

    [amount] = glue.get_column_statistics_for_table(**table, ColumnNames=["amount"])["ColumnStatisticsList"]
    assert amount["StatisticsData"]["DecimalColumnStatisticsData"] == {
        "MinimumValue": {"UnscaledValue": b"\xff\x7f", "Scale": 2},
        "MaximumValue": {"UnscaledValue": b"\x00\x80", "Scale": -2},
        "NumberOfNulls": 1,
        "NumberOfDistinctValues": 5,
    }
    reply = glue.get_column_statistics_for_partition(**table, PartitionValues=first["Values"], ColumnNames=["id"])
    assert reply["ColumnStatisticsList"][0]["StatisticsData"]["LongColumnStatisticsData"]["MaximumValue"] == 2**53 + 1
