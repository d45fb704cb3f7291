#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "ddl/dialects.h"
#include "ddl/obstacles.h"

namespace limno::ddl {
namespace {

// Hive sets these itself, and Spark refuses its own.
bool IsReserved(std::string_view parameter) {
  return parameter == "EXTERNAL" || parameter == "transient_lastDdlTime" || parameter == "comment" ||
         parameter.starts_with("spark.sql.");
}

// Athena looks for these among the table's properties.
bool IsOfTable(std::string_view setting) { return setting.starts_with("skip."); }

std::string Buckets(Sql sql, const Json& storage) {
  if (storage["NumberOfBuckets"].integer() <= 0 || storage["BucketColumns"].items().empty()) return "";
  std::vector<std::string> names;
  for (const Json& column : storage["BucketColumns"].items()) names.push_back(sql.Name(column.text()));
  return fmt::format("\nCLUSTERED BY ({}) INTO {} BUCKETS", Join(names, ", "), storage["NumberOfBuckets"].integer());
}

}  // namespace

Result<FileLayout> OnlyLayout(const HiveTable& table) {
  if (table.is_at_files) {
    return Fail(ErrorKind::kUnsupported, "it is located at single files, and this engine reads whole folders")
        .Fix(kCopyRemedy);
  }
  const auto odd = std::ranges::find_if(table.groups, [&](const PlaceGroup& group) {
    return &group != table.groups.data() || !group.layout.stored_columns.empty();
  });
  if (odd == table.groups.end()) return table.groups.front().layout;
  return Fail(ErrorKind::kUnsupported,
              "the files at {} have a format, settings or types of their own, which this dialect cannot give a "
              "partition",
              odd->places.front().location)
      .Fix(fmt::format("let the engine read this catalog, or {} under --copy always", kCopyRemedy));
}

std::string HiveCreateTable(Sql sql, const HiveTable& table, const std::string& name, const schema::Schema& columns,
                            const FileLayout& layout) {
  Parameters of_serde;
  Parameters of_table;
  for (const auto& setting : layout.settings) (IsOfTable(setting.first) ? of_table : of_serde).insert(setting);
  if (sql.dialect == SqlDialect::kAthena) {
    for (const auto& [key, value] : table.definition["Parameters"].members()) {
      if (!IsReserved(key)) of_table.emplace(key, value.text());
    }
  }
  std::string text = fmt::format("CREATE EXTERNAL TABLE IF NOT EXISTS {} {}", name, sql.Columns(columns));
  if (!table.comment().empty()) text += "\nCOMMENT " + sql.Text(table.comment());
  if (!table.keys.empty()) text += "\nPARTITIONED BY " + sql.Columns(table.keys);
  text += Buckets(sql, table.storage()) + "\nROW FORMAT SERDE " + sql.Text(layout.serde);
  if (!of_serde.empty()) text += "\nWITH SERDEPROPERTIES " + sql.Properties(of_serde);
  if (!layout.input_format.empty() && !layout.output_format.empty()) {
    text += fmt::format("\nSTORED AS INPUTFORMAT {}\nOUTPUTFORMAT {}", sql.Text(layout.input_format),
                        sql.Text(layout.output_format));
  }
  text += "\nLOCATION " + sql.Text(table.location);
  if (!of_table.empty()) text += "\nTBLPROPERTIES " + sql.Properties(of_table);
  return text + ';';
}

Script HiveAddPartitions(Sql sql, const HiveTable& table, const std::string& name, const PlaceGroup& group) {
  // A hundred of S3's longest keys still fit in one of Athena's statements.
  constexpr std::size_t kPartitionsAStatement = 100;
  Script script;
  if (table.keys.empty()) return script;
  for (const auto places : std::views::chunk(group.places, kPartitionsAStatement)) {
    std::string text = fmt::format("ALTER TABLE {} ADD IF NOT EXISTS", name);
    for (const FilePlace& place : places) {
      std::vector<std::string> pairs;
      for (const auto& [key, value] : std::views::zip(table.keys, place.values)) {
        const bool is_null = sql.dialect == SqlDialect::kSpark && value == kNullPartition;
        pairs.push_back(fmt::format("{} = {}", sql.Name(key.name), is_null ? "null" : sql.Text(value)));
      }
      text += fmt::format("\n  PARTITION ({}) LOCATION {}", Join(pairs, ", "), sql.Text(place.location));
    }
    script.push_back(text + ';');
  }
  return script;
}

Result<Script> AthenaScript(const HiveTable& table) {
  constexpr Sql kSql{SqlDialect::kAthena};
  const std::string name = kSql.Name(table.database, table.name);
  if (table.kind == TableKind::kIceberg) {
    return Fail(ErrorKind::kUnsupported, "Athena has no statement that registers an existing Iceberg table")
        .Fix("crawl it with --catalog glue://REGION");
  }
  Script script;
  if (!table.location.starts_with("s3://")) script.push_back(SqlComment("Athena reads only locations in s3://."));
  if (table.kind == TableKind::kDelta) {
    script.push_back(
        fmt::format("CREATE EXTERNAL TABLE IF NOT EXISTS {}\nLOCATION {}\nTBLPROPERTIES ('table_type' = 'DELTA');",
                    name, kSql.Text(table.location)));
    return script;
  }
  script.push_back(HiveCreateTable(kSql, table, name, table.columns, TRY(OnlyLayout(table))));
  script.append_range(HiveAddPartitions(kSql, table, name, table.groups.front()));
  return script;
}

}  // namespace limno::ddl
