#include "ddl/ddl.h"

#include <algorithm>

#include "base/digest.h"
#include "base/text.h"
#include "ddl/obstacles.h"

namespace limno::ddl {
namespace {

using enum SqlDialect;

bool HoldsUnion(const schema::Field& field) {
  return field.type.kind() == schema::TypeKind::kUnion || std::ranges::any_of(field.type.children(), HoldsUnion);
}

// The view's query, if it is written in this dialect. Athena and Trino share theirs, as do Hive and Spark.
std::string ViewQuery(SqlDialect dialect, const Json& view) {
  constexpr std::string_view kTrinoOpening = "/* Presto View: ";
  const bool is_trino = dialect == kTrino || dialect == kAthena;
  if (dialect == kDuckDb) return "";
  for (const Json& form : view["ViewDefinition"]["Representations"].items()) {
    if (form["Dialect"] == (is_trino ? "ATHENA" : "SPARK")) return form["ViewOriginalText"].text();
  }
  std::string_view text = view["ViewOriginalText"].text();
  if (text.starts_with(kTrinoOpening) != is_trino) return "";
  if (!is_trino) return std::string(text);
  text.remove_prefix(kTrinoOpening.size());
  const std::string decoded = FromBase64(text.substr(0, text.find(' '))).value_or("");
  return Json::Parse(decoded).value_or(Json())["originalSql"].text();
}

Result<Script> ViewScript(SqlDialect dialect, const HiveTable& view) {
  const std::string query = ViewQuery(dialect, view.definition);
  if (query.empty()) return Fail(ErrorKind::kUnsupported, "it is a view that is written in another dialect");
  // Athena parses views as Trino does.
  const Sql sql{dialect == kAthena ? kTrino : dialect};
  Script script;
  if (dialect != kAthena) script.push_back(fmt::format("USE {};", sql.Name(view.database)));
  script.push_back(fmt::format("CREATE OR REPLACE VIEW {} AS\n{}\n;", sql.Name(view.database, view.name), Trim(query)));
  return script;
}

// For a format that Hive lacks, Spark stores a stand-in: one column, and sequence files.
bool IsKnownOnlyToSpark(const HiveTable& table) {
  return table.kind == TableKind::kFiles && !table.Parameter("spark.sql.sources.provider").empty() &&
         table.storage()["InputFormat"].text().ends_with(".SequenceFileInputFormat");
}

std::string RemarkOnCopy(SqlDialect dialect, const HiveTable& table) {
  const bool is_replaced = dialect == kDuckDb || (dialect == kTrino && !table.keys.empty());
  return SqlComment(fmt::format("A clean copy of {}, which moves when it changes. Then {}print this again.",
                                table.Parameter("limno.source"), is_replaced ? "" : "drop the table, and "));
}

Result<Script> ScriptOf(SqlDialect dialect, const HiveTable& table) {
  if (table.kind == TableKind::kView) return ViewScript(dialect, table);
  if (std::ranges::any_of(table.columns, HoldsUnion)) {
    return Fail(ErrorKind::kUnsupported, "only Hive can declare a column of uniontype");
  }
  if (dialect != kAthena && EqualsIgnoringCase(table.Parameter("projection.enabled"), "true")) {
    return Fail(ErrorKind::kUnsupported, "its partitions are projected, so the catalog does not list them")
        .Fix("crawl its location into another table");
  }
  if (EqualsIgnoringCase(table.Parameter("transactional"), "true")) {
    return Fail(ErrorKind::kUnsupported, "it is a transactional Hive table, whose files hold deleted rows too");
  }
  if (IsKnownOnlyToSpark(table)) {
    return Fail(ErrorKind::kUnsupported, "Spark keeps its true columns and format in parameters of its own")
        .Fix("crawl its files into another table");
  }
  constexpr Result<Script> (*kWriters[])(const HiveTable&) = {AthenaScript, TrinoScript, SparkScript, DuckDbScript};
  TRY(CheckFindings(dialect, table));
  Script script;
  if (IsCopy(table.definition)) script.push_back(RemarkOnCopy(dialect, table));
  const std::optional<std::string> on_text = RemarkOnTextColumns(table.columns);
  if (on_text && dialect != kDuckDb) script.push_back(*on_text);
  script.append_range(TRY(kWriters[std::to_underlying(dialect)](table)));
  if (table.has_more_partitions) script.push_back(SqlComment("It has more partitions: `limno ddl` prints them all."));
  return script;
}

}  // namespace

std::vector<std::string> SqlDialectNames() { return {"athena", "trino", "spark", "duckdb"}; }

Result<SqlDialect> ParseSqlDialect(std::string_view name) {
  const std::vector<std::string> names = SqlDialectNames();
  const auto found = std::ranges::find(names, ToLower(name));
  if (found == names.end()) return Fail(ErrorKind::kInvalidInput, "the dialect must be one of {}", Join(names, ", "));
  return static_cast<SqlDialect>(found - names.begin());
}

std::string DatabaseDdl(SqlDialect dialect, std::string_view database) {
  const Sql sql{dialect};
  if (dialect == kSpark && database.contains("${")) return SqlComment("Spark cannot spell this database's name.");
  return fmt::format("CREATE {} IF NOT EXISTS {};", sql.is_hive() ? "DATABASE" : "SCHEMA", sql.Name(database));
}

Result<Script> TableDdl(glue::Client& catalog, SqlDialect dialect, const Json& table, const CrawlFacts& crawl,
                        std::size_t max_partitions) {
  Result<Script> script = ReadHiveTable(catalog, table, crawl, max_partitions).and_then([&](const HiveTable& read) {
    return ScriptOf(dialect, read);
  });
  if (script || script.error().kind != ErrorKind::kUnsupported) return script;
  return Failure(script.error()).About(fmt::format("{}.{}", table["DatabaseName"].text(), table["Name"].text()));
}

}  // namespace limno::ddl
