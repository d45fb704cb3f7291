#include "crawl/plan/misreading.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "base/text.h"
#include "classify/hive_classes.h"
#include "crawl/plan/definitions.h"

namespace limno::crawl {
namespace {

// Several SerDes read each format.
std::string_view FormatReadBy(std::string_view serde) {
  const std::string name = ToLower(serde.substr(serde.rfind('.') + 1));
  for (const std::string_view format : {"parquet", "orc", "avro", "json"}) {
    if (name.contains(format)) return format;
  }
  return "text";
}

struct Misreading {
  std::string cause;
  bool is_about_header = false;
};

std::optional<Misreading> MisreadingOf(const classify::Classification& layout, const catalog::Serde& serde,
                                       const Parameters& table_parameters) {
  const std::string& library = serde.library;
  const auto setting = [&](std::string_view name, const std::string& otherwise) {
    for (const Parameters* parameters : {&table_parameters, &serde.parameters}) {
      if (parameters->contains(name)) return std::string(ValueOf(*parameters, name));
    }
    return otherwise;
  };
  if (FormatReadBy(library) != FormatReadBy(layout.storage.serde)) {
    return Misreading{fmt::format("they are {}, but are read with {}", layout.format, library)};
  }
  if (!layout.dialect || (library != classify::kLazySerde && library != classify::kOpenCsvSerde)) return std::nullopt;
  const std::string delimiter = library == classify::kLazySerde
                                    ? setting("field.delim", setting("serialization.format", "\x01"))
                                    : setting("separatorChar", ",");
  // A number stands for the character with that code.
  const std::string used =
      AllDigits(delimiter) ? std::string(1, ParseNumber<char>(delimiter).value_or('\0')) : delimiter;
  if (layout.columns.size() > 1 && used != layout.dialect->delimiter) {
    return Misreading{
        fmt::format("their delimiter is '{}', but they are split at '{}'", layout.dialect->delimiter, used)};
  }
  const auto own = layout.storage.serde_parameters.find(classify::kSkipHeaderLines);
  const std::string lines = own == layout.storage.serde_parameters.end() ? "0" : own->second;
  const std::string skipped = setting(classify::kSkipHeaderLines, "0");
  if (skipped == lines) return std::nullopt;
  return Misreading{
      fmt::format("the lines above their rows number {}, but {} is {}", lines, classify::kSkipHeaderLines, skipped),
      true};
}

}  // namespace

void ReportMisreadFiles(const catalog::Table& definition, PartitionSettings settings, const InferredTable& table,
                        FindingList& findings) {
  std::unordered_map<const classify::Classification*, std::optional<Misreading>> by_layout;
  for (const InferredPartition& partition : table.partitions) {
    const classify::Classification& layout = *partition.layout;
    const auto [misreading, is_new] = by_layout.try_emplace(&layout);
    if (is_new) {
      const bool has_tables_serde =
          table.keys.empty() || settings == PartitionSettings::kInherited ||
          (settings == PartitionSettings::kEditedLikeTheTable && layout.storage == table.layout->storage);
      const catalog::Serde serde = has_tables_serde ? definition.storage.serde : StorageOf(layout, table).serde;
      misreading->second = MisreadingOf(layout, serde, definition.parameters);
    }
    if (!misreading->second) continue;
    for (const Part& part : partition.parts) {
      // Where the header was a guess, a person knows better.
      if (misreading->second->is_about_header && std::ranges::contains(part.file->notes, "header_guessed", &Note::code))
        continue;
      findings.Add({.code = "settings_mismatch",
                    .severity = Severity::kError,
                    .cause = misreading->second->cause,
                    .effect = "queries fail, lose rows or return wrong values",
                    .remedy = "correct the table's settings, or let a crawl update it without InheritFromTable"},
                   part);
    }
  }
}

}  // namespace limno::crawl
