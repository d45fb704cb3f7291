import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.hadoop.hive.metastore.api.*;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;

/**
 * HiveClient PORT LOCATION: the counterpart of load_client, and prints the same. A call is a line:
 * "create COLUMN...", "add DAY/REGION...", "get" or "filter EXPRESSION".
 */
public class HiveClient {
  private final ThriftHiveMetastore.Client metastore;
  private final String location;
  private final List<FieldSchema> columns = new ArrayList<>();

  private HiveClient(int port, String location) throws Exception {
    var socket = new TSocket("127.0.0.1", port);
    socket.open();
    this.metastore = new ThriftHiveMetastore.Client(new TBinaryProtocol(socket));
    this.location = location;
  }

  private StorageDescriptor descriptor(String folder) {
    var serde = new SerDeInfo("", "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe", new HashMap<>());
    return new StorageDescriptor(columns, location + folder,
        "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
        "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat",
        false, 0, serde, List.of(), List.of(), new HashMap<>());
  }

  /** Does all that need not be timed. The call gives the number of partitions in its reply. */
  private Callable<Integer> prepare(String operation, String argument) {
    switch (operation) {
      case "create":
        for (String name : argument.split(" ")) columns.add(new FieldSchema(name, "string", null));
        var keys = List.of(new FieldSchema("dt", "string", null), new FieldSchema("region", "string", null));
        var table = new Table("events", "default", "bench", 0, 0, 0, descriptor(""), keys,
            new HashMap<>(java.util.Map.of("EXTERNAL", "TRUE")), null, null, "EXTERNAL_TABLE");
        return () -> {
          metastore.create_table(table);
          return 0;
        };
      case "add":
        var batch = new ArrayList<Partition>();
        for (String folder : argument.split(" ")) {
          batch.add(new Partition(List.of(folder.split("/")), "default", "events", 0, 0, descriptor("/" + folder),
              new HashMap<>()));
        }
        return () -> metastore.add_partitions(batch);
      case "get":
        return () -> {
          metastore.get_table("default", "events");
          return 0;
        };
      default:
        return () -> metastore.get_partitions_by_filter("default", "events", argument, (short) -1).size();
    }
  }

  public static void main(String[] arguments) throws Exception {
    var client = new HiveClient(Integer.parseInt(arguments[0]), arguments[1]);
    var calls = new ArrayList<Callable<Integer>>();
    for (String line : new BufferedReader(new InputStreamReader(System.in)).lines().toList()) {
      String[] words = line.split(" ", 2);
      calls.add(client.prepare(words[0], words[words.length - 1]));
    }
    for (var call : calls) {
      long start = System.nanoTime();
      int partitions = call.call();
      System.out.println(start + " " + System.nanoTime() + " 200 " + partitions);
    }
  }
}
