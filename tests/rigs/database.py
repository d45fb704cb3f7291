import subprocess
import uuid


class Database:
    """What the PostgreSQL and MySQL rigs share. Each has a `client(database)`: the command that reads a script."""

    def sql(self, script, *database):
        done = subprocess.run(self.client(*database), input=script, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def new_database(self):
        name = f"db_{uuid.uuid4().hex[:8]}"
        self.sql(f"CREATE DATABASE {name}")
        return name
