#include "crawl/describe/table_columns.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>
#include <utility>

#include "base/text.h"
#include "classify/hive_classes.h"
#include "crawl/describe/layouts.h"
#include "crawl/describe/notes.h"
#include "schema/hive_names.h"

namespace limno::crawl {
namespace {

constexpr std::size_t kMaxTypeLength = 131'072;  // Glue's.

// Engines refuse a column that is named like a key. Read by name it can go; by position it must keep its place.
void MakeRoomForKeys(schema::Schema& columns, std::size_t positional_count, InferredTable& table) {
  const auto is_key = [&](const schema::Field& column) {
    return std::ranges::contains(table.keys, ToLower(column.name), &schema::Field::name);
  };
  if (std::ranges::all_of(columns, is_key)) positional_count = columns.size();  // A table needs a column.
  for (schema::Field& column : std::span(columns).first(positional_count)) {
    if (is_key(column)) column.name += "_in_file";
  }
  for (const schema::Field& column : columns | std::views::filter(is_key)) {
    table.reasons.push_back(fmt::format(
        "the files' column {} is named like a key, so queries return the folder's value for it", column.name));
  }
  std::erase_if(columns, is_key);
}

// Once a table tells keys apart by case, it reads one spelling of each.
void ReportOtherSpellings(const schema::Schema& source, InferredTable& table) {
  std::unordered_set<std::string_view> known;
  for (const schema::Schema* fields : {&source, &std::as_const(table.keys)}) {
    for (const schema::Field& field : *fields) known.insert(field.name);
  }
  for (const InferredPartition& partition : table.partitions) {
    for (const Part& part : partition.parts) {
      const auto other =
          std::ranges::find_if(part.file->columns, [&](const schema::Field& it) { return !known.contains(it.name); });
      if (other == part.file->columns.end() || part.file->storage.serde != classify::kJsonSerde) continue;
      table.findings.Add(notes::OtherSpelling(other->name), part);
    }
  }
}

// Only the schema of such a file is read, so nothing shows how large its integers are.
void ReportRoundedIntegers(InferredTable& table) {
  std::unordered_set<std::string> doubles;
  for (const schema::Field& column : table.columns) {
    if (column.type.kind() == schema::TypeKind::kDouble) doubles.insert(column.name);
  }
  std::unordered_map<const classify::Classification*, const schema::Field*> rounded;
  for (const InferredPartition& partition : table.partitions) {
    const auto [column, is_new] = rounded.try_emplace(partition.layout);
    if (is_new && partition.layout->self_describing) {
      for (const schema::Field& stored : partition.layout->columns) {
        if (stored.type.kind() == schema::TypeKind::kBigint && doubles.contains(ToLower(stored.name)))
          column->second = &stored;
      }
    }
    if (column->second != nullptr) table.findings.Add(notes::RoundedIntegers(column->second->name), partition.parts);
  }
}

void ReportPossibleShifts(InferredTable& table) {
  std::span<const schema::Field> narrowest = table.layout->columns;
  for (const InferredPartition& partition : table.partitions) {
    for (const Part& part : partition.parts) {
      if (part.file->columns.size() < narrowest.size()) narrowest = part.file->columns;
    }
  }
  for (const InferredPartition& partition : table.partitions) {
    for (const Part& part : partition.parts) {
      if (part.file->dialect && MayBeShifted(narrowest, part.file->columns) &&
          IsPrefixCompatible(narrowest, part.file->columns))
        table.findings.Add(notes::MaybeShifted(), part);
    }
  }
}

// A file that fixes its own types is matched by name, or else, as ORC is, by name within its columns.
void ReportRenamedFields(const schema::Schema& source, const schema::HiveSchema& named, InferredTable& table) {
  if (named.renamed.empty()) return;
  bool matches_fields = false;
  bool matches_columns = false;
  for (const InferredPartition& partition : table.partitions) {
    matches_fields |= partition.layout->self_describing;
    matches_columns |= partition.layout->self_describing && partition.layout->binding == classify::Binding::kByName;
  }
  for (const auto& [name, spelling] : named.renamed) {
    const bool is_matched =
        matches_columns || (matches_fields && !std::ranges::contains(source, spelling, &schema::Field::name));
    if (is_matched && !EqualsIgnoringCase(name, spelling))
      table.findings.Add(notes::RenamedField(spelling, name), table.location, table.totals.files);
  }
}

Parameters JsonMappings(const schema::Schema& source, const schema::HiveSchema& named) {
  Parameters mappings;
  std::vector<std::string> paths;
  for (const schema::Field& column : source) paths.push_back(column.name);
  std::ranges::sort(paths);
  mappings["paths"] = Truncate(Join(paths, ","), 500'000);
  if (named.has_case_collisions) mappings["case.insensitive"] = "false";
  for (const auto& [name, key] : named.renamed)
    mappings["mapping." + name] = named.has_case_collisions ? key : ToLower(key);
  return mappings;
}

}  // namespace

void DeclareColumns(InferredTable& table, const ColumnUnion& columns) {
  const auto all_layouts = [&](auto test) {
    return std::ranges::all_of(table.partitions,
                               [&](const InferredPartition& partition) { return test(*partition.layout); });
  };
  const auto is_json = [](const classify::Classification& layout) {
    return layout.storage.serde == classify::kJsonSerde;
  };
  schema::Schema source = columns.Columns();
  if (source.size() > schema::kMaxColumns) {
    source.resize(schema::kMaxColumns);
    table.findings.Add(notes::TooManyColumns(), table.location, table.totals.files);
  }
  table.binding = columns.positional_count() > 0 ? classify::Binding::kByPosition : classify::Binding::kByName;
  MakeRoomForKeys(source, columns.positional_count(), table);

  const bool has_json = !all_layouts(std::not_fn(is_json));
  schema::HiveSchema named = schema::ToHiveNames(source, all_layouts(is_json));
  if (has_json) table.name_mappings = JsonMappings(source, named);
  if (has_json && named.has_case_collisions) ReportOtherSpellings(source, table);
  ReportRenamedFields(source, named, table);
  table.columns = std::move(named.columns);
  ReportRoundedIntegers(table);
  ReportPossibleShifts(table);
  for (schema::Field& column : table.columns) {
    // Trino presents every column of an OpenCSV table as text, and Athena fails on an empty cell in any other type.
    if (UsesOpenCsv(*table.layout)) DeclareAsString(column);
    if (column.type.is_nested() && column.type.ToString().size() > kMaxTypeLength) {
      column.type = schema::TypeKind::kString;
      table.findings.Add(notes::TypeTooLong(column.name), table.location, table.totals.files);
    }
  }
}

}  // namespace limno::crawl
