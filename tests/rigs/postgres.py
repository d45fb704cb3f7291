import os
import shutil
import signal
import subprocess
import tempfile
import uuid
from pathlib import Path

from rigs.process import Daemon, free_port

# PostgreSQL refuses to run as root.
AS_USER = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}


class Postgres:
    """A server whose superuser `postgres` needs no password. Syncing matters only to timings, and slows tests."""

    def __init__(self, syncs=False):
        self.syncs = syncs
        self.folder = Path(tempfile.mkdtemp(prefix="limno-postgres-"))
        self.port = free_port()
        if AS_USER:
            os.chown(self.folder, AS_USER["user"], AS_USER["group"])
        initdb = ["initdb", "-D", self.folder / "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run([*initdb, "--locale=C"], check=True, capture_output=True, cwd=self.folder, **AS_USER)
        self.start()

    def start(self):
        command = ["postgres", "-D", self.folder / "data", "-h", "127.0.0.1", "-p", self.port, "-k", ""]
        command += [] if self.syncs else ["-F"]
        self.daemon = Daemon(command, self.folder / "postgres.log", cwd=self.folder, **AS_USER)
        self.daemon.wait_until(lambda: "ready to accept connections" in self.daemon.output())

    def stop(self):
        self.daemon.process.send_signal(signal.SIGINT)
        self.daemon.process.wait(60)

    def url(self, database="postgres"):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{database}"

    def sql(self, script, database="postgres"):
        command = ["psql", "-XAtq", "-v", "ON_ERROR_STOP=1", self.url(database)]
        done = subprocess.run(command, input=script, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def new_database(self):
        name = f"db_{uuid.uuid4().hex[:8]}"
        self.sql(f"CREATE DATABASE {name}")
        return name

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)
