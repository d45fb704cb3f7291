"""What the tests of a crawl across machines have in common."""

from rigs.limno import write_files


def varied_lake(root, days=6):
    """Tables whose schemas, headers and findings can be settled only by putting several prefixes together."""
    files = {
        "loose.csv": "key,label\n1,a\n2,b\n",
        "orders/stray.csv": "id,amount\n1,2\n3,4\n",
        "orders/_temporary/0/part.csv": "id,amount\n1,2\n",
        "odd 100%25 näme/größe.json": '{"size": 1}\n',
        "scratch/notes.csv": "a,b\n1,2\n",
    }
    for day in range(days):
        files[f"orders/day={day}/part.csv"] = f"id,amount\n1,{'2.5' if day == 3 else day}\n2,7\n"
        files[f"logs/events/2024/{day + 1:02}/part.json"] = (
            f'{{"user": {day}, "kind": "x", "at": 1, "f{day % 2}": 1}}\n'
        )
    return write_files(root, files)


def whole_catalog(limno):
    """All tables and partitions, without their times."""
    tables = limno.tables()
    partitions = [partition for name in tables for partition in limno.partitions(f"db.{name}")]
    return [
        {name: value for name, value in entity.items() if not name.endswith("Time")}
        for entity in [*tables.values(), *partitions]
    ]
