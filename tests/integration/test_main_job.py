"""A lake on S3 is crawled and served, and boto3 reads the right tables and partitions."""

from cases.main_job import LAKE
from rigs.limno import Limno


def test_boto3_reads_a_crawled_lake(tmp_path, minio):
    limno = Limno(tmp_path, env=minio.env)
    bucket = minio.new_bucket(LAKE.contents())
    limno.crawl(f"s3://{bucket}", database="Lake")

    with limno.serve() as server:
        glue = server.glue
        assert [database["Name"] for database in glue.get_databases()["DatabaseList"]] == ["lake"]
        tables = {table["Name"]: table for table in glue.get_tables(DatabaseName="lake")["TableList"]}
        assert list(tables) == ["clicks", "sales", "trips"]

        sales = tables["sales"]
        sizes = [len(content) for path, content in LAKE.contents().items() if path.startswith("Sales/")]
        counts = {"objectCount": "16", "sizeKey": str(sum(sizes)), "recordCount": "48"}
        assert sales["Parameters"].items() >= {"classification": "csv", "skip.header.line.count": "1", **counts}.items()
        assert (sales["Owner"], sales["TableType"], sales["VersionId"]) == ("owner", "EXTERNAL_TABLE", "0")
        assert sales["PartitionKeys"] == [{"Name": name, "Type": "string"} for name in ("year", "month", "day")]
        assert sales["StorageDescriptor"]["Location"] == f"s3://{bucket}/Sales/"
        assert sales["StorageDescriptor"]["SerdeInfo"]["Parameters"]["field.delim"] == ","
        assert sales["StorageDescriptor"]["Parameters"] == sales["Parameters"]

        clicks = tables["clicks"]
        assert (clicks["Parameters"]["compressionType"], clicks["StorageDescriptor"]["Compressed"]) == ("gzip", True)
        assert clicks["StorageDescriptor"]["SerdeInfo"]["Parameters"]["paths"] == "id,page"
        assert tables["trips"]["StorageDescriptor"]["InputFormat"].endswith("MapredParquetInputFormat")

        def values(**request):
            pages = glue.get_paginator("get_partitions").paginate(DatabaseName="lake", TableName="sales", **request)
            return ["/".join(partition["Values"]) for page in pages for partition in page["Partitions"]]

        everything = values(PaginationConfig={"PageSize": 3})
        assert len(set(everything)) == 8
        assert values(Expression="year = '2011' AND day > '1'") == ["2011/feb/2", "2011/mar/2"]
        segments = [values(Segment={"SegmentNumber": n, "TotalSegments": 3}) for n in range(3)]
        assert sorted(sum(segments, [])) == everything

        storage = glue.get_partition(DatabaseName="lake", TableName="sales", PartitionValues=["2010", "feb", "1"])
        storage = storage["Partition"]["StorageDescriptor"]
        assert storage["Location"] == f"s3://{bucket}/Sales/year=2010/month=feb/day=1/"
        assert storage["Columns"] == sales["StorageDescriptor"]["Columns"]
        assert (storage["Parameters"]["objectCount"], storage["Parameters"]["recordCount"]) == ("2", "6")
