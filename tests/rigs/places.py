"""A local folder and a prefix on MinIO, behind one interface, for lakes and warehouses."""

import shutil
from pathlib import Path

from rigs.limno import write_files


class Folder:
    def __init__(self, path):
        self.path = Path(path)
        self.url = f"file://{self.path}/"

    def at(self, url):
        return Folder(url.removeprefix("file://"))

    def write(self, files):
        write_files(self.path, files)

    def read(self, path):
        return (self.path / path).read_bytes()

    def paths(self):
        return sorted(str(file.relative_to(self.path)) for file in self.path.rglob("*") if file.is_file())

    def delete(self, path):
        """Deletes a file or a folder, and the folders that this leaves empty, as on S3."""
        gone = self.path / path
        shutil.rmtree(gone) if gone.is_dir() else gone.unlink()
        for parent in gone.parents:
            if parent == self.path or any(parent.iterdir()):
                break
            parent.rmdir()


class Prefix:
    def __init__(self, minio, url):
        self.minio, self.url = minio, url.rstrip("/") + "/"
        self.bucket, _, self.prefix = self.url.removeprefix("s3://").partition("/")

    def at(self, url):
        return Prefix(self.minio, url)

    def write(self, files):
        self.minio.put(self.bucket, {self.prefix + path: content for path, content in files.items()})

    def read(self, path):
        return self.minio.s3.get_object(Bucket=self.bucket, Key=self.prefix + path)["Body"].read()

    def paths(self):
        pages = self.minio.s3.get_paginator("list_objects_v2").paginate(Bucket=self.bucket, Prefix=self.prefix)
        return [item["Key"].removeprefix(self.prefix) for page in pages for item in page.get("Contents", [])]

    def delete(self, path):
        for found in self.paths():
            if found == path or found.startswith(path + "/"):
                self.minio.s3.delete_object(Bucket=self.bucket, Key=self.prefix + found)


def snapshot(place):
    return {path: place.read(path) for path in place.paths()}
