import os
import random
import statistics
import time

from integration.faults.support import IS_FULL, csv_lake, is_sanitized, megabytes, partition_batch, table_input
from rigs.limno import write_files


def one_round(server, lake, number, rng):
    """Some of everything, on a new connection. The catalog and the lake end as large as they began."""
    glue = server.client("glue")
    write_files(lake, {f"t0/day={number % 20:03}/part.csv": f"id0,name0,amount0\n1,ann,{number}.5\n2,bob,3.5\n"})
    glue.start_crawler(Name="lake")
    name = f"scratch{number}"
    table = {"DatabaseName": "db", "TableName": name}
    glue.create_table(DatabaseName="db", TableInput=table_input(name))
    assert glue.batch_create_partition(**table, PartitionInputList=partition_batch(1, 100))["Errors"] == []
    for generation in range(10):
        glue.update_table(DatabaseName="db", TableInput=table_input("steady", number * 10 + generation))
        glue.get_table(DatabaseName="db", Name="steady")
        low = rng.randrange(95)
        assert len(glue.get_partitions(**table, Expression=f"item between {low} and {low + 4}")["Partitions"]) == 5
        assert glue.search_tables(SearchText=name)["TableList"]
    try:
        glue.get_table(DatabaseName="db", Name=f"missing{number}")
    except glue.exceptions.EntityNotFoundException:
        glue.delete_table(DatabaseName="db", Name=name)
    assert server.wait_for_crawler("lake")["Status"] == "SUCCEEDED"
    glue.close()


def test_memory_and_file_handles_stay_flat(limno, lake):
    rounds, seconds_a_round = (600, 6) if IS_FULL else (8, 0)
    rng = random.Random(1)
    write_files(lake, csv_lake(5, 20))
    memory, handles = [], []
    with limno.serve("--allow-local", lake, "--keep-versions", 10) as server:
        server.glue.create_database(DatabaseInput={"Name": "db"})
        server.glue.create_table(DatabaseName="db", TableInput=table_input("steady"))
        targets = {"S3Targets": [{"Path": str(lake)}]}
        server.glue.create_crawler(Name="lake", Role="crawler", DatabaseName="db", Targets=targets)
        start = time.monotonic()
        for number in range(rounds):
            one_round(server, lake, number, rng)
            time.sleep(max(0, start + (number + 1) * seconds_a_round - time.monotonic()))
            memory.append(megabytes(server, "VmRSS"))
            handles.append(len(os.listdir(f"/proc/{server.process.pid}/fd")))
            if number % 10 == 9:
                minutes = (time.monotonic() - start) / 60
                print(f"{minutes:3.0f} min: {memory[-1]:.1f} MB, {handles[-1]} file handles", flush=True)

    def growth(samples):
        """From the second quarter, when caches and pools have filled, to the last."""
        quarter = rounds // 4
        return statistics.median(samples[-quarter:]) - statistics.median(samples[quarter : 2 * quarter])

    assert growth(handles) <= 6
    assert is_sanitized() or growth(memory) < 16
