"""Reading and editing the database `db`, as a person would."""

ROWS = "id,name\n1,Ash\n"
TEXT_STORAGE = {
    "InputFormat": "org.apache.hadoop.mapred.TextInputFormat",
    "OutputFormat": "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
    "SerdeInfo": {
        "SerializationLibrary": "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
        "Parameters": {"field.delim": ","},
    },
}


def columns(entity):
    return " ".join(f"{column['Name']}:{column['Type']}" for column in entity["StorageDescriptor"]["Columns"])


def values(limno, table="t"):
    return ["/".join(partition["Values"]) for partition in limno.partitions(f"db.{table}")]


def edit(server, change, name="t"):
    table = server.glue.get_table(DatabaseName="db", Name=name)["Table"]
    change(table)
    allowed = server.glue.meta.service_model.shape_for("TableInput").members
    server.glue.update_table(DatabaseName="db", TableInput={k: v for k, v in table.items() if k in allowed})


def create_by_hand(server, name, location, keys=(), fields=(("visit", "int"), ("who", "string"))):
    server.glue.create_database(DatabaseInput={"Name": "db"})
    storage = {"Location": location, "Columns": [{"Name": n, "Type": t} for n, t in fields], **TEXT_STORAGE}
    keys = [{"Name": n, "Type": t} for n, t in keys]
    server.glue.create_table(
        DatabaseName="db", TableInput={"Name": name, "StorageDescriptor": storage, "PartitionKeys": keys}
    )
