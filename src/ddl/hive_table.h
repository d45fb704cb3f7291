#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ddl/crawl_facts.h"
#include "glue/client/client.h"
#include "schema/type.h"

namespace limno::ddl {

enum class FileFormat : std::uint8_t { kDelimited, kQuotedCsv, kJson, kRegex, kParquet, kOrc, kAvro, kOther };
enum class TableKind : std::uint8_t { kFiles, kView, kIceberg, kDelta, kHudi };

constexpr std::string_view kNullPartition = "__HIVE_DEFAULT_PARTITION__";

// One way of reading files.
struct FileLayout {
  FileFormat format = FileFormat::kOther;
  std::string serde;
  std::string input_format;
  std::string output_format;
  Parameters settings;            // The SerDe's, under those of the table, which win.
  schema::Schema stored_columns;  // Set if the files have types that engines do not read as the table's.

  [[nodiscard]] std::string Setting(std::string_view name, std::string_view otherwise = "") const;
  [[nodiscard]] std::string delimiter() const;
  [[nodiscard]] std::int64_t header_lines() const;
  [[nodiscard]] std::int64_t footer_lines() const;
  // Whether its Avro schema stores a logical type as this plain one, at any depth.
  [[nodiscard]] bool HasAvroType(std::string_view logical, std::string_view stored) const;

  bool operator==(const FileLayout&) const = default;
};

struct FilePlace {
  std::vector<std::string> values;
  std::string location;
};

// The partitions that are read in one way. A table without keys has its own location as the one place.
struct PlaceGroup {
  FileLayout layout;
  std::vector<FilePlace> places;
};

// What statements say of a table.
struct HiveTable {
  Json definition;
  std::string database;
  std::string name;
  std::string location;
  TableKind kind = TableKind::kFiles;
  schema::Schema columns;
  schema::Schema keys;
  std::vector<PlaceGroup> groups;  // At least one, if the table is of files.
  std::string rare_compression;    // One in use that is neither gzip nor zstd.
  bool is_at_files = false;        // Its locations are files, not folders.
  bool has_more_partitions = false;
  const CrawlFacts* crawl = nullptr;

  [[nodiscard]] const Json& storage() const { return definition["StorageDescriptor"]; }
  [[nodiscard]] const std::string& Parameter(std::string_view key) const {
    return definition["Parameters"][key].text();
  }
  // Hive keeps it in a parameter.
  [[nodiscard]] const std::string& comment() const {
    return definition["Description"] ? definition["Description"].text() : Parameter("comment");
  }
  [[nodiscard]] schema::Schema ColumnsAndKeys() const;
};

TableKind KindOfTable(const Json& definition);
// Whether it is served from a clean copy in a warehouse.
bool IsCopy(const Json& definition);

// `crawl` must outlive the result.
Result<HiveTable> ReadHiveTable(glue::Client& catalog, const Json& definition, const CrawlFacts& crawl,
                                std::size_t max_partitions);

}  // namespace limno::ddl
