#include <re2/re2.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "base/location.h"
#include "base/text.h"
#include "ddl/conversion.h"
#include "ddl/dialects.h"

namespace limno::ddl {
namespace {

using enum FileFormat;

constexpr Sql kSql{SqlDialect::kDuckDb};

// A query with the column limno_file, and how its other columns become the wanted ones.
struct Source {
  std::string from;
  std::vector<std::string> selected;
};

std::string PathOf(const std::string& location) {
  const std::string url = CanonicalUrl(location).value_or(location);
  return url.starts_with(kFileScheme) ? url.substr(kFileScheme.size()) : url;
}

// Engines pass over files whose names start with a dot or an underscore.
std::string Pattern(std::string_view path) {
  std::string pattern;
  for (const char c : path) pattern += c == '*' || c == '?' || c == '[' ? std::string{'[', c, ']'} : std::string{c};
  return path.ends_with('/') ? pattern + "[!._]*" : pattern;
}

// Reads every cell as text, into c0, c1 and so on.
Result<std::string> ReadCsv(const std::string& files, std::size_t width, const FileLayout& layout) {
  if (layout.footer_lines() > 0) return Fail(ErrorKind::kUnsupported, "DuckDB cannot skip the last lines of a file");
  if (layout.settings.contains("escape.delim")) {
    return Fail(ErrorKind::kUnsupported, "DuckDB knows no escape character outside quotes");
  }
  std::vector<std::string> columns;
  while (columns.size() < width) columns.push_back(fmt::format("c{}: 'varchar'", columns.size()));
  const bool is_quoted = layout.format == kQuotedCsv;
  const std::string quote = is_quoted ? layout.Setting("quoteChar", "\"") : "";
  const std::string escape = is_quoted ? layout.Setting("escapeChar", "\\") : "";
  // No cell is a line break, so that spelling makes none null.
  const std::string null = layout.format == kDelimited ? layout.Setting("serialization.null.format", "\\N") : "\n";
  return fmt::format(
      "read_csv({},\n  columns = {{{}}}, delim = {}, quote = {}, escape = {}, nullstr = {}, skip = {},\n"
      "  header = false, auto_detect = false, null_padding = true, strict_mode = false{})",
      files, Join(columns, ", "), kSql.Text(layout.delimiter()), kSql.Text(quote),
      kSql.Text(escape == std::string(1, '\0') ? quote : escape), kSql.Text(null), layout.header_lines(),
      is_quoted ? ", parallel = false" : "");
}

Result<Source> TextSource(const std::string& files, const schema::Schema& wanted, const FileLayout& layout) {
  const Conversion conversion(kSql, layout);
  Source source;
  std::vector<std::string> cells;
  for (const schema::Field& column : wanted) {
    cells.push_back(fmt::format("c{}", cells.size()));
    source.selected.push_back(layout.format == kJson ? TRY(conversion.Member("f.members", column))
                                                     : TRY(conversion.FromText("f." + cells.back(), column.type)));
  }
  if (layout.format == kJson) {
    source.from = fmt::format("(SELECT limno_file, {} AS members\n  FROM read_json_objects({}, format = 'auto'))",
                              conversion.Members("json"), files);
  } else if (layout.format == kRegex) {
    if (const RE2 compiled(layout.Setting("input.regex"), RE2::Quiet); !compiled.ok()) {
      return Fail(ErrorKind::kUnsupported, "DuckDB does not take its regular expression: {}", compiled.error());
    }
    const std::string regex = kSql.Text(fmt::format("^(?:{})$", layout.Setting("input.regex")));
    source.from = fmt::format(
        "(SELECT limno_file, unnest(CASE WHEN regexp_matches(c0, {0}) THEN regexp_extract(c0, {0}, [{1}]) END)\n"
        "  FROM {2})",
        regex, kSql.Texts(cells), TRY(ReadCsv(files, 1, layout)));
  } else {
    source.from = TRY(ReadCsv(files, wanted.size(), layout));
  }
  return source;
}

std::string NoRows(const schema::Schema& columns, bool are_typed) {
  std::vector<std::string> items;
  for (const schema::Field& column : columns) {
    items.push_back(
        fmt::format("NULL{} AS {}", are_typed ? "::" + kSql.TypeName(column.type) : "", kSql.Name(column.name)));
  }
  return fmt::format("SELECT {} WHERE false", Join(items, ", "));
}

Result<Source> SourceOf(const HiveTable& table, const std::string& files, const FileLayout& layout) {
  if (layout.format == kOrc || layout.format == kOther) {
    return Fail(ErrorKind::kUnsupported, "DuckDB has no reader for {} with {}", layout.serde, layout.input_format);
  }
  if (layout.format != kParquet && layout.format != kAvro) {
    if (table.rare_compression.empty()) return TextSource(files, table.columns, layout);
    return Fail(ErrorKind::kUnsupported, "DuckDB does not read text compressed with {}", table.rare_compression);
  }
  // The empty query supplies the columns that no file has.
  Source source{.from =
                    fmt::format("(FROM read_{}({}, union_by_name = true)\n  UNION ALL BY NAME {})",
                                layout.format == kParquet ? "parquet" : "avro", files, NoRows(table.columns, false))};
  for (const schema::Field& column : table.columns) {
    source.selected.push_back(fmt::format("CAST(f.{} AS {})", kSql.Name(column.name), kSql.TypeName(column.type)));
  }
  return source;
}

// The catalog's values are joined to the files by location: folder names need not hold them.
Result<std::string> Select(const HiveTable& table, const PlaceGroup& group) {
  if (group.places.empty()) return NoRows(table.ColumnsAndKeys(), true);
  std::set<std::string> patterns;
  std::vector<std::string> rows;
  for (const FilePlace& place : group.places) {
    const std::string path = table.is_at_files ? PathOf(place.location) : AsFolder(PathOf(place.location));
    patterns.insert(kSql.Text(Pattern(path)));
    std::string row = kSql.Text(path);
    for (const std::string& value : place.values) row += ", " + (value == kNullPartition ? "NULL" : kSql.Text(value));
    rows.push_back('(' + row + ')');
  }
  const std::string files = fmt::format("[\n    {}\n  ], filename = 'limno_file', hive_partitioning = false",
                                        Join(std::vector(patterns.begin(), patterns.end()), ",\n    "));
  const Source source = TRY(SourceOf(table, files, group.layout));
  std::vector<std::string> items;
  for (const auto& [selected, column] : std::views::zip(source.selected, table.columns)) {
    items.push_back(fmt::format("{} AS {}", selected, kSql.Name(column.name)));
  }
  for (const auto& [index, key] : std::views::enumerate(table.keys)) {
    items.push_back(fmt::format("CAST(p.col{} AS {}) AS {}", index + 1, kSql.TypeName(key.type), kSql.Name(key.name)));
  }
  std::string query = fmt::format("SELECT\n  {}\nFROM {} AS f", Join(items, ",\n  "), source.from);
  if (table.keys.empty()) return query;
  const std::string_view folder = "regexp_replace(f.limno_file, '[^/]*$', '')";
  return fmt::format("{}\nJOIN (VALUES\n  {}\n) AS p ON p.col0 = {}{}", query, Join(rows, ",\n  "), folder,
                     table.is_at_files ? " OR p.col0 = f.limno_file" : "");
}

Result<std::string> Query(const HiveTable& table) {
  if (table.kind == TableKind::kHudi) return Fail(ErrorKind::kUnsupported, "DuckDB does not read Hudi tables");
  if (table.kind == TableKind::kDelta) return fmt::format("FROM delta_scan({})", kSql.Text(PathOf(table.location)));
  if (table.kind == TableKind::kIceberg) {
    return fmt::format("FROM iceberg_scan({})", kSql.Text(PathOf(table.Parameter("metadata_location"))));
  }
  if (table.has_more_partitions) {
    return Fail(ErrorKind::kUnsupported, "its view names every partition, and there are too many to show")
        .Fix("run `limno ddl`");
  }
  std::vector<std::string> selects;
  for (const PlaceGroup& group : table.groups) selects.push_back(TRY(Select(table, group)));
  return Join(selects, "\nUNION ALL\n");
}

}  // namespace

Result<Script> DuckDbScript(const HiveTable& table) {
  const std::string query = TRY(Query(table));
  return Script{fmt::format("CREATE VIEW {} AS\n{};", kSql.Name(table.database, table.name), query)};
}

}  // namespace limno::ddl
