"""What a person does to the partitions and statistics of the database `db`, and reads back."""

PARTITION_INPUT = ("Values", "StorageDescriptor", "Parameters")


def about(table):
    return {"DatabaseName": "db", "TableName": table}


def statistics(distinct):
    """Statistics of the column `id`, told apart by their count of distinct values."""
    data = {"Type": "LONG", "LongColumnStatisticsData": {"NumberOfNulls": 0, "NumberOfDistinctValues": distinct}}
    return [{"ColumnName": "id", "ColumnType": "bigint", "AnalyzedTime": 1_600_000_000, "StatisticsData": data}]


def set_distinct(glue, distinct, values=None, table="t"):
    """Sets the statistics of a partition, or with no values those of the table."""
    request = about(table) | {"ColumnStatisticsList": statistics(distinct)}
    if values is None:
        reply = glue.update_column_statistics_for_table(**request)
    else:
        reply = glue.update_column_statistics_for_partition(**request, PartitionValues=values)
    assert not reply.get("Errors")


def get_distinct(glue, values=None, table="t", database="db"):
    """What `set_distinct` set, or None."""
    request = {"DatabaseName": database, "TableName": table, "ColumnNames": ["id"]}
    if values is None:
        reply = glue.get_column_statistics_for_table(**request)
    else:
        reply = glue.get_column_statistics_for_partition(**request, PartitionValues=values)
    found = (it["StatisticsData"]["LongColumnStatisticsData"] for it in reply["ColumnStatisticsList"])
    return next((data["NumberOfDistinctValues"] for data in found), None)


def get_partition(glue, values, table="t"):
    return glue.get_partition(**about(table), PartitionValues=values)["Partition"]


def edit_partition(glue, change, values, table="t"):
    partition = {"Parameters": {}} | get_partition(glue, values, table)
    change(partition)
    changed = {name: partition[name] for name in PARTITION_INPUT}
    glue.update_partition(**about(table), PartitionValueList=values, PartitionInput=changed)


def actions(report):
    return {table["name"]: table["action"] for table in report["tables"]}


def tables_with(code, report):
    return {finding["table"] for finding in report["findings"] if finding["code"] == code}
