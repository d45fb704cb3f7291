import subprocess

from rigs.database import Database
from rigs.process import Daemon, free_port


class Mysql(Daemon, Database):
    """A server whose `root` needs no password. It offers TLS, with a certificate from the authority in `ca_file`."""

    def __init__(self, folder, *options):
        self.port = free_port()
        self.ca_file = folder / "data" / "ca.pem"
        command = ["mysqld", "--no-defaults", "--user=root", f"--datadir={folder / 'data'}", "--skip-log-bin"]
        command += ["--performance-schema=OFF", "--innodb-flush-method=nosync", "--innodb-doublewrite=OFF"]
        if not self.ca_file.exists():
            subprocess.run([*command, "--initialize-insecure"], check=True, capture_output=True)
        command += ["--bind-address=127.0.0.1", f"--port={self.port}", "--socket=mysql.sock", "--mysqlx=OFF"]
        super().__init__([*command, *options], folder / "mysql.log")
        self.wait_until(lambda: "ready for connections" in self.output())

    def url(self, database):
        return f"mysql://root@127.0.0.1:{self.port}/{database}"

    def client(self, database="mysql"):
        command = ["mysql", "--no-defaults", "-BN", "-uroot", "-h127.0.0.1", f"-P{self.port}", database]
        return [*command, "--default-character-set=utf8mb4"]
