#include "crawl/describe/layouts.h"

#include <algorithm>

#include "base/text.h"
#include "classify/avro/avro_schema.h"
#include "classify/hive_classes.h"
#include "crawl/describe/column_union.h"
#include "crawl/describe/notes.h"
#include "schema/conversion.h"

namespace limno::crawl {
namespace {

using enum schema::TypeKind;

bool IsSkipSetting(std::string_view name) {
  return name == classify::kSkipHeaderLines || name == classify::kSkipFooterLines;
}

std::pair<std::uint32_t, std::uint32_t> SkippedLines(const classify::Classification& file) {
  if (file.dialect) return {file.dialect->title_lines + file.dialect->header_lines, file.dialect->footer_lines};
  const auto setting = [&](std::string_view name) {
    const auto found = file.storage.serde_parameters.find(name);
    return found == file.storage.serde_parameters.end() ? 0 : ParseNumber<std::uint32_t>(found->second).value_or(0);
  };
  return {setting(classify::kSkipHeaderLines), setting(classify::kSkipFooterLines)};
}

// Logs of two names may yet be read with one expression.
bool IsSameFormat(const classify::Classification& a, const classify::Classification& b) {
  return a.format == b.format || (a.storage.serde == classify::kRegexSerde && a.storage == b.storage);
}

// Whether the reader would take some of the file's text for its own quote or escape.
bool Swallows(const classify::Dialect& reader, const classify::Dialect& file) {
  return file.plain_marks.contains(reader.escape) || (reader.quoted && file.plain_marks.contains(reader.quote));
}

// Whether one SerDe with one set of settings splits both files' records alike.
bool SplitsAlike(const classify::Classification& a, const classify::Classification& b) {
  if (a.dialect && b.dialect) {
    const classify::Dialect& x = *a.dialect;
    const classify::Dialect& y = *b.dialect;
    return (x.delimiter == y.delimiter || x.delimiter.empty() || y.delimiter.empty()) &&
           (!x.quoted || !y.quoted || x.quote == y.quote) && !Swallows(x, y) && !Swallows(y, x);
  }
  const auto settings = [](const classify::Classification& file) {
    Parameters parameters = file.storage.serde_parameters;
    std::erase_if(parameters, [](const auto& entry) {
      return IsSkipSetting(entry.first) || entry.first == classify::kAvroSchemaLiteral;
    });
    return parameters;
  };
  return a.storage.serde == b.storage.serde && (a.storage.serde != classify::kRegexSerde || settings(a) == settings(b));
}

void MergeDialect(classify::Dialect& into, const classify::Dialect& other) {
  if (into.delimiter.empty()) into.delimiter = other.delimiter;
  if (!into.quoted && other.quoted) into.quote = other.quote;
  into.escape = std::max(into.escape, other.escape);
  into.plain_marks += other.plain_marks;
  into.quoted = into.quoted || other.quoted;
  into.all_quoted = into.all_quoted && other.all_quoted;
  if (!into.null_spelling) into.null_spelling = other.null_spelling;
}

classify::Storage DelimitedStorage(const classify::Dialect& dialect) {
  const bool is_open_csv = dialect.forced_serde.empty() ? dialect.quoted : dialect.forced_serde == "OpenCSVSerDe";
  classify::Storage storage = classify::TextStorage(is_open_csv ? classify::kOpenCsvSerde : classify::kLazySerde);

  const std::string delimiter = dialect.delimiter.empty() ? "," : dialect.delimiter;
  if (is_open_csv) {
    // The default escape is a backslash, which would eat those in the data.
    storage.serde_parameters = {
        {"separatorChar", delimiter}, {"quoteChar", {dialect.quote}}, {"escapeChar", {dialect.escape}}};
  } else {
    storage.serde_parameters = {{"field.delim", delimiter}};
    if (dialect.escape != '\0') storage.serde_parameters["escape.delim"] = {dialect.escape};
    if (dialect.null_spelling) storage.serde_parameters["serialization.null.format"] = *dialect.null_spelling;
  }
  storage.table_parameters = {{"delimiter", delimiter},
                              {"columnsOrdered", "true"},
                              {"areColumnsQuoted", dialect.all_quoted ? "true" : "false"}};
  if (dialect.comment != '\0') storage.table_parameters["commentCharacter"] = {dialect.comment};
  if (!dialect.forced_serde.empty()) storage.table_parameters["customSerde"] = dialect.forced_serde;
  return storage;
}

// With both orders of day and month among the patterns, the first would misread the other's dates.
bool HasBothDayOrders(const std::set<std::string>& formats) {
  return std::ranges::any_of(formats, [&](const std::string& format) {
    return format.starts_with("dd") && format.size() > 5 &&
           formats.contains("MM" + format.substr(2, 1) + "dd" + format.substr(5));
  });
}

void DeclareWhatIsRead(classify::Classification& layout) {
  const bool is_open_csv = UsesOpenCsv(layout);
  const bool loses_timestamps =
      is_open_csv ? !layout.timestamp_formats.empty() : HasBothDayOrders(layout.timestamp_formats);
  for (schema::Field& column : layout.columns) {
    const schema::TypeKind kind = column.type.kind();
    const bool fails_in_open_csv = kind == kDate || kind == kBoolean || kind == kDecimal;
    if ((is_open_csv && fails_in_open_csv) || (loses_timestamps && kind == kTimestamp)) DeclareAsString(column);
  }
  if (loses_timestamps || layout.timestamp_formats.empty()) return;
  layout.storage.serde_parameters["timestamp.formats"] =
      Join(std::vector(layout.timestamp_formats.begin(), layout.timestamp_formats.end()), ",");
}

// The part whose way of being read serves the most files.
std::size_t Leader(std::span<const Part> parts) {
  constexpr std::size_t kMaxCandidates = 16;
  std::size_t leader = 0;
  std::uint64_t most = 0;
  for (std::size_t i = 0; i < std::min(parts.size(), kMaxCandidates) && parts.size() > 1; ++i) {
    const classify::Classification& candidate = *parts[i].file;
    std::uint64_t served = 0;
    for (const Part& part : parts) {
      const bool in_order =
          candidate.binding == classify::Binding::kByName || IsPrefixCompatible(candidate.columns, part.file->columns);
      if (IsSameFormat(candidate, *part.file) && in_order && SplitsAlike(candidate, *part.file)) served += part.files();
    }
    if (served > most) std::tie(leader, most) = std::pair(i, served);
  }
  return leader;
}

}  // namespace

std::optional<std::string> CommonAvroSchema(std::span<const classify::Classification* const> files) {
  std::vector<std::string> schemas;
  for (const classify::Classification* file : files) {
    const auto schema = file->storage.serde_parameters.find(classify::kAvroSchemaLiteral);
    if (schema != file->storage.serde_parameters.end()) schemas.push_back(schema->second);
  }
  if (schemas.size() < 2 || files.front()->storage.serde != classify::kAvroSerde) return std::nullopt;
  return classify::MergeAvroSchemas(schemas);
}

bool UsesOpenCsv(const classify::Classification& layout) { return layout.storage.serde == classify::kOpenCsvSerde; }

void DeclareAsString(schema::Field& column) {
  if (column.inferred.kind() == kNull && column.type.kind() != kString) column.inferred = column.type;
  column.type = kString;
}

const classify::Classification& Layouts::Of(std::span<Part> parts, FindingList& findings) {
  std::vector<const classify::Classification*> files;
  for (const Part& part : parts) files.push_back(part.file);
  const auto [entry, is_new] = known_.try_emplace({std::move(files), Leader(parts)});
  if (is_new) entry->second = Merge(entry->first.first, entry->first.second);
  for (const auto& [index, note] : entry->second.misreadings) findings.Add(note, parts[index]);
  for (const std::size_t index : entry->second.left_out) parts[index].gives_columns = false;
  return entry->second.layout;
}

Layouts::Merged Layouts::Merge(std::span<const classify::Classification* const> files, std::size_t leader) const {
  Merged merged{.layout = *files[leader]};
  classify::Classification& layout = merged.layout;
  ColumnUnion columns;
  if (layout.binding == classify::Binding::kByPosition) columns.Add(layout);
  auto skipped = SkippedLines(layout);
  std::vector<std::size_t> fitting;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const classify::Classification& file = *files[i];
    const auto misread = !IsSameFormat(layout, file)  ? std::optional(notes::MixedFormats(layout.format, file.format))
                         : !SplitsAlike(layout, file) ? std::optional(notes::MixedDialects())
                         : !columns.FitsOrder(file)   ? std::optional(notes::MixedColumnOrder())
                                                      : std::nullopt;
    misread && !with_misfits_ ? merged.left_out.push_back(i) : columns.Add(file);
    if (misread) {
      merged.misreadings.emplace_back(i, *misread);
      continue;
    }
    fitting.push_back(i);
    if (layout.dialect && file.dialect) MergeDialect(*layout.dialect, *file.dialect);
    layout.timestamp_formats.insert_range(file.timestamp_formats);
    skipped = {std::min(skipped.first, SkippedLines(file).first), std::min(skipped.second, SkippedLines(file).second)};
  }
  layout.columns = columns.Columns();
  layout.notes.clear();
  if (const auto schema = CommonAvroSchema(files)) {
    layout.storage.table_parameters[std::string(classify::kAvroSchemaLiteral)] =
        layout.storage.serde_parameters[std::string(classify::kAvroSchemaLiteral)] = *schema;
  }

  schema::SchemaUnion declared;
  if (layout.self_describing && fitting.size() > 1) declared.Add(layout.columns);
  for (const std::size_t i : fitting) {
    if (SkippedLines(*files[i]) != skipped) merged.misreadings.emplace_back(i, notes::MixedHeaders());
    if (const auto note =
            classify::NoteOtherAvroUnits(files[i]->storage.serde_parameters, layout.storage.serde_parameters))
      merged.misreadings.emplace_back(i, *note);
    for (const schema::Field& column : files[i]->columns) {
      const schema::Field* same = declared.Find(column.name);
      if (same != nullptr && !schema::IsReadableAs(column.type, same->type))
        merged.misreadings.emplace_back(i, notes::MixedTypes(column.name));
    }
  }

  if (layout.dialect) layout.storage = DelimitedStorage(*layout.dialect);
  std::erase_if(layout.storage.serde_parameters, [](const auto& entry) { return IsSkipSetting(entry.first); });
  if (skipped.first > 0)
    layout.storage.serde_parameters.emplace(classify::kSkipHeaderLines, std::to_string(skipped.first));
  if (skipped.second > 0)
    layout.storage.serde_parameters.emplace(classify::kSkipFooterLines, std::to_string(skipped.second));
  DeclareWhatIsRead(layout);
  return merged;
}

}  // namespace limno::crawl
