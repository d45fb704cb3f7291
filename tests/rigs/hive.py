import os
import subprocess
from importlib.util import find_spec
from pathlib import Path
from xml.sax.saxutils import escape

from rigs.process import Daemon, free_port, is_listening

# Hive's own main listens on every interface, so its handler is put behind a loopback socket here.
LAUNCHER = """
import java.net.InetSocketAddress;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.*;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

public class Launcher {
  public static void main(String[] arguments) throws Exception {
    var settings = new HiveConf(HiveMetaStore.HMSHandler.class);
    var handler = RetryingHMSHandler.getProxy(settings, new HiveMetaStore.HMSHandler("hms", settings, false), false);
    // Hive makes each table of its schema on first use, and in PostgreSQL then waits for its own transaction's locks.
    var store = new ObjectStore();
    store.setConf(settings);
    var models = "Table Partition Index Constraint Function TableColumnStatistics PartitionColumnStatistics RoleMap"
        + " DBPrivilege TablePrivilege TableColumnPrivilege PartitionPrivilege PartitionColumnPrivilege";
    var manager = store.getPersistenceManager();
    for (var model : models.split(" ")) {
      manager.newQuery(Class.forName("org.apache.hadoop.hive.metastore.model.M" + model)).execute();
    }
    manager.close();
    var socket = new TServerSocket(new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[0])));
    new TThreadPoolServer(new TThreadPoolServer.Args(socket).processor(new TSetIpAddressProcessor<>(handler))).serve();
  }
}
"""


class HiveMetastore(Daemon):
    """The Hive Metastore 2.3 in PySpark's jars, at `uri`. It makes its schema in a new `database` of `postgres`.

    `class_path` also serves to compile and run a Thrift client.
    """

    def __init__(self, folder, postgres, java_options=("-XX:TieredStopAtLevel=1",)):
        prefix = Path(os.environ["CONDA_PREFIX"])
        jars = Path(find_spec("pyspark").origin).parent / "jars"
        driver = next((prefix / "opt" / "trino-server" / "plugin" / "postgresql").glob("postgresql-*.jar"))
        self.class_path = f"{folder}:{jars}/*:{driver}"
        self.database = postgres.new_database()
        self.warehouse = folder / "warehouse"
        self.port = free_port()
        self.uri = f"thrift://127.0.0.1:{self.port}"
        settings = {
            "javax.jdo.option.ConnectionURL": f"jdbc:postgresql://127.0.0.1:{postgres.port}/{self.database}",
            "javax.jdo.option.ConnectionDriverName": "org.postgresql.Driver",
            "javax.jdo.option.ConnectionUserName": "postgres",
            "datanucleus.schema.autoCreateAll": "true",
            "datanucleus.connectionPoolingType": "HikariCP",
            "hive.metastore.schema.verification": "false",
            "hive.metastore.warehouse.dir": f"file://{self.warehouse}",
            "hive.stats.autogather": "false",
        }
        entries = (f"<property><name>{n}</name><value>{escape(v)}</value></property>" for n, v in settings.items())
        self.warehouse.mkdir(parents=True)
        (folder / "hive-site.xml").write_text(f"<configuration>{''.join(entries)}</configuration>")
        (folder / "Launcher.java").write_text(LAUNCHER)
        javac = [prefix / "bin" / "javac", "-proc:none", "-cp", self.class_path, "Launcher.java"]
        subprocess.run(javac, check=True, cwd=folder)
        java = [prefix / "bin" / "java", "-Xmx1G", *java_options, "-cp", self.class_path, "Launcher", self.port]
        super().__init__(java, folder / "metastore.log", cwd=folder)
        self.wait_until(lambda: is_listening(self.port), 600)
