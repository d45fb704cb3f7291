#include "api/table_ddl.h"

#include "ddl/ddl.h"

namespace limno {

Result<Json> GetTableDdl(const Errand& errand, Json& request) {
  constexpr std::size_t kMaxPartitions = 200;
  const SqlDialect dialect = TRY(ParseSqlDialect(request["Dialect"].text()));
  const Json lookup = Json::Object{{"DatabaseName", request["DatabaseName"]}, {"Name", request["TableName"]}};
  const Json table = TRY(errand.catalog.Call("GetTable", lookup)).Take("Table");
  Result<Script> script = TableDdl(errand.catalog, dialect, table, kMaxPartitions);
  if (!script && script.error().kind == ErrorKind::kUnsupported) script = Script{SqlComment(script.error().ToString())};
  return Reply("Statements", TRY(std::move(script)));
}

}  // namespace limno
