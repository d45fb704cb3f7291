#include "ddl/duckdb_files.h"

#include <algorithm>
#include <ranges>

#include "base/location.h"
#include "base/text.h"
#include "classify/hive_classes.h"
#include "ddl/obstacles.h"

namespace limno::ddl {
namespace {

constexpr std::size_t kMaxNamedFiles = 10'000;
constexpr std::uint64_t kMaxBytesTakenWhole = 64 << 20;
constexpr std::size_t kMaxDelimiterBytes = 4;  // Of read_csv.

// Engines pass over files whose names start with a dot or an underscore.
std::string Pattern(std::string_view path) {
  std::string pattern;
  for (const char c : path) pattern += c == '*' || c == '?' || c == '[' ? std::string{'[', c, ']'} : std::string{c};
  return path.ends_with('/') ? pattern + "[!._]*" : pattern;
}

Failure CannotRead(const KnownFile& file, std::string_view why) {
  return Fail(ErrorKind::kUnsupported, "DuckDB cannot read {}, since {}", file.url, why).Fix(kCopyRemedy);
}

// For a file that its folder's settings do not fit.
FileLayout WithDialect(FileLayout layout, const classify::Dialect& dialect) {
  const std::string delimiter = dialect.delimiter.empty() ? "," : dialect.delimiter;
  layout.format = dialect.quoted ? FileFormat::kQuotedCsv : FileFormat::kDelimited;
  layout.settings[dialect.quoted ? "separatorChar" : "field.delim"] = delimiter;
  layout.settings["quoteChar"] = {dialect.quote};
  layout.settings["escapeChar"] = {dialect.escape};
  layout.settings.erase("escape.delim");
  if (dialect.escape != '\0' && !dialect.quoted) layout.settings["escape.delim"] = {dialect.escape};
  if (dialect.null_spelling) layout.settings["serialization.null.format"] = *dialect.null_spelling;
  layout.settings[std::string(classify::kSkipHeaderLines)] = std::to_string(dialect.title_lines + dialect.header_lines);
  layout.settings[std::string(classify::kSkipFooterLines)] = std::to_string(dialect.footer_lines);
  return layout;
}

Result<std::vector<std::optional<std::size_t>>> PositionsByName(const HiveTable& table, const KnownFile& file) {
  if (file.own->dialect->header != classify::Header::kPresent) {
    return CannotRead(file, "it has other columns than the files beside it, and no header that names them");
  }
  std::vector<std::optional<std::size_t>> positions(table.columns.size());
  for (std::size_t position = 0; position < file.own->columns.size(); ++position) {
    const std::string& name = file.own->columns[position].name;
    const auto column = std::ranges::find(table.columns, ToLower(name), &schema::Field::name);
    if (column == table.columns.end()) return CannotRead(file, fmt::format("the table lacks its column {}", name));
    positions[static_cast<std::size_t>(column - table.columns.begin())] = position;
  }
  return positions;
}

// read_csv streams, and is many times faster than splitting a file in SQL.
Result<> ChooseReader(const KnownFile& file, FileReading& reading) {
  const classify::Dialect& dialect = *file.own->dialect;
  const std::int64_t footer_lines = reading.layout.footer_lines();
  const bool ends_in_blank_lines =
      footer_lines > 0 && footer_lines == dialect.footer_lines && !file.Has("footer_skipped");
  const bool has_footer = footer_lines > 0 && !ends_in_blank_lines;
  const bool has_other_lines = has_footer || reading.repeats_header || reading.comment != '\0';
  const bool has_odd_delimiter = reading.is_aligned || reading.layout.delimiter().size() > kMaxDelimiterBytes;
  const bool must_be_whole = has_other_lines || has_odd_delimiter || !reading.encoding.empty();
  const bool can_be_whole = file.own->compression == objects::Compression::kNone && file.bytes <= kMaxBytesTakenWhole &&
                            dialect.escape == '\0';
  if (must_be_whole && !can_be_whole) {
    return CannotRead(file,
                      "its encoding, delimiter or extra lines need it in memory whole, and it is large, "
                      "compressed or has escapes");
  }

  // read_csv misreads CR CR LF, which shows as blank lines, and skips records where the setting counts lines.
  const bool has_blank_lines = ends_in_blank_lines || file.Has("blank_lines");
  const auto holds_quote = [&](const schema::Field& column) { return column.name.contains(dialect.quote); };
  const bool has_odd_top = reading.layout.header_lines() > 1 || std::ranges::any_of(file.own->columns, holds_quote);
  const bool is_safer_whole = has_blank_lines || (dialect.quoted && (has_odd_top || reading.is_spaced));
  reading.is_taken_whole = must_be_whole || (is_safer_whole && can_be_whole);
  if (reading.is_taken_whole) return {};
  reading.has_blank_lines = has_blank_lines;
  reading.layout.settings.erase(std::string(classify::kSkipFooterLines));
  return {};
}

Result<> SetDelimited(const HiveTable& table, const KnownFile& file, FileReading& reading) {
  const classify::Dialect& dialect = *file.own->dialect;
  const bool is_misfit = file.Has("mixed_dialects") || file.Has("column_order");
  if (is_misfit || file.Has("mixed_headers")) reading.layout = WithDialect(reading.layout, dialect);
  if (is_misfit) reading.positions = TRY(PositionsByName(table, file));
  reading.repeats_header = file.Has("repeated_header");
  reading.is_aligned = dialect.aligned;
  reading.is_spaced = file.Has("spaced_delimiter");
  reading.comment = file.Has("comment_lines") ? dialect.comment : '\0';
  reading.encoding = dialect.encoding;

  return ChooseReader(file, reading);
}

Result<FileReading> ReadingOf(const HiveTable& table, const FileLayout& layout, const KnownFile& file) {
  using enum objects::Compression;
  FileReading reading{.layout = layout};
  const objects::Compression compression = file.own->compression;
  if (compression != kNone && compression != kGzip && compression != kZstd) {
    return CannotRead(file, fmt::format("it is compressed with {}", objects::CompressionName(compression)));
  }
  if (file.Has("compression_extension")) reading.compression = objects::CompressionName(compression);
  const bool is_delimited = layout.format == FileFormat::kDelimited || layout.format == FileFormat::kQuotedCsv;
  if (is_delimited && file.own->dialect) {
    TRY(SetDelimited(table, file, reading));
  } else if (file.Has("mixed_dialects") || file.Has("column_order") || file.Has("not_utf8")) {
    return CannotRead(file, "the table's settings do not fit it");
  }
  return reading;
}

class Batcher {
 public:
  explicit Batcher(const HiveTable& table) : table_(table) {
    std::size_t count = 0;
    for (const auto& files : std::views::values(table.crawl->files)) count += files.size();
    names_all_files_ = count <= kMaxNamedFiles;
  }

  Result<> AddPlace(const FileLayout& layout, const FilePlace& place) {
    const std::string url = CanonicalUrl(place.location).value_or(place.location);
    const std::string key = table_.is_at_files ? url : AsFolder(url);
    const auto known = table_.crawl->files.find(key);
    if (known == table_.crawl->files.end() || std::ranges::none_of(known->second, &KnownFile::own)) {
      if (!table_.rare_compression.empty()) {
        return Fail(ErrorKind::kUnsupported, "DuckDB does not read text compressed with {}", table_.rare_compression)
            .Fix(kCopyRemedy);
      }
      Add({.layout = layout}, key, place);
      return {};
    }

    std::vector<std::pair<FileReading, const KnownFile*>> own;
    for (const KnownFile& file : known->second) {
      if (file.own == nullptr) continue;
      FileReading reading = TRY(ReadingOf(table_, layout, file));
      own.emplace_back(std::move(reading), &file);
    }
    const auto is_like_first = [&](const auto& one) { return one.first == own.front().first; };
    const bool pattern_will_do = own.size() == known->second.size() && std::ranges::all_of(own, is_like_first);
    if (pattern_will_do && !names_all_files_) {
      Add(own.front().first, key, place);
    } else {
      for (const auto& [reading, file] : own) Add(reading, file->url, place);
    }
    return {};
  }

  std::vector<FileBatch> Finish() && { return std::move(batches_); }

 private:
  void Add(const FileReading& reading, const std::string& url, const FilePlace& place) {
    auto batch = std::ranges::find(batches_, reading, &FileBatch::reading);
    if (batch == batches_.end()) batch = batches_.insert(batch, {.reading = reading});
    batch->patterns.insert(Pattern(DuckDbPath(url)));
    if (batch->places.empty() || batch->places.back() != &place) batch->places.push_back(&place);
  }

  const HiveTable& table_;
  bool names_all_files_ = true;
  std::vector<FileBatch> batches_;
};

}  // namespace

std::string DuckDbPath(const std::string& location) {
  const std::string url = CanonicalUrl(location).value_or(location);
  return url.starts_with(kFileScheme) ? url.substr(kFileScheme.size()) : url;
}

Result<std::vector<FileBatch>> BatchFiles(const HiveTable& table) {
  Batcher batcher(table);
  for (const PlaceGroup& group : table.groups) {
    for (const FilePlace& place : group.places) TRY(batcher.AddPlace(group.layout, place));
  }
  return std::move(batcher).Finish();
}

}  // namespace limno::ddl
