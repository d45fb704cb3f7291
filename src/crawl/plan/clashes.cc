#include "crawl/plan/clashes.h"

#include <algorithm>
#include <unordered_map>

#include "crawl/describe/notes.h"
#include "crawl/group/folder_names.h"
#include "schema/conversion.h"
#include "schema/type_text.h"

namespace limno::crawl {
namespace {

void Report(InferredTable& table, std::string cause, const char* effect, Severity severity = Severity::kWarning) {
  table.findings.Add({.code = "edit_conflict",
                      .severity = severity,
                      .cause = std::move(cause),
                      .effect = effect,
                      .remedy = "the table's definition was kept; change it, or correct the files"},
                     table.location, table.totals.files);
}

}  // namespace

void ReportClashes(const Json& merged, const Json& inferred, const Sources& sources, InferredTable& table) {
  const Json& storage = merged["StorageDescriptor"];
  const Json& serde = inferred["StorageDescriptor"]["SerdeInfo"]["SerializationLibrary"];
  if (serde && storage["SerdeInfo"]["SerializationLibrary"] != serde) {
    Report(table,
           fmt::format("the table is read with {}, but the files suggest {}",
                       storage["SerdeInfo"]["SerializationLibrary"].text(), serde.text()),
           "queries may fail or misread values");
  }
  const bool is_by_position = table.layout->binding == classify::Binding::kByPosition && !table.is_registered;
  std::unordered_map<std::string_view, std::size_t> places;
  for (std::size_t i = 0; is_by_position && i < table.columns.size(); ++i) {
    if (!IsGeneratedName(table.columns[i].name)) places.emplace(table.columns[i].name, i);
  }
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (!sources[i]) continue;
    const schema::Field& data = table.columns[*sources[i]];
    const std::string& name = storage["Columns"].items()[i]["Name"].text();
    const bool is_mapped = static_cast<bool>(storage["SerdeInfo"]["Parameters"]["mapping." + name]);
    if (table.binding == classify::Binding::kByName && name != data.name && !is_mapped && !table.is_registered) {
      Report(table, fmt::format("the column {} is called {} in the files, which are read by name", name, data.name),
             "queries return NULL for it");
    }
    const auto named = places.find(name);
    if (const std::size_t place = named != places.end() ? named->second : *sources[i]; is_by_position && place != i) {
      Report(
          table,
          fmt::format("the column {} is number {} in the table and number {} in the files, which are read by position",
                      name, i + 1, place + 1),
          "queries return values in the wrong columns", Severity::kError);
    }
    const auto declared = schema::ParseType(storage["Columns"].items()[i]["Type"].text());
    if (!declared || declared->ToString() == data.type.ToString()) continue;
    const bool fits = !table.layout->self_describing ? schema::IsParsableAs(data.type, *declared) ||
                                                           (data.inferred.kind() != schema::TypeKind::kNull &&
                                                            schema::IsParsableAs(data.inferred, *declared))
                      : table.keys.empty()           ? schema::IsReadableAs(data.type, *declared)
                                                     : IsCoercible(data.type, *declared);
    if (!fits) {
      Report(table,
             fmt::format("the column {} is declared as {}, but the files hold {}", name, declared->ToString(),
                         data.type.ToString()),
             "queries fail, or return NULL or cut values where they do not fit");
    }
  }
}

void ReportTakenPlaces(const Json& merged, const Sources& sources, std::size_t known, InferredTable& table) {
  for (std::size_t i = known; table.binding == classify::Binding::kByPosition && i < sources.size(); ++i) {
    const std::string& name = merged["StorageDescriptor"]["Columns"].items()[i]["Name"].text();
    if (!sources[i] || *sources[i] < known) continue;
    const std::string& in_files = table.columns[*sources[i]].name;
    if (name == in_files || IsGeneratedName(in_files)) continue;
    Report(table, fmt::format("the files have a new column, {}, where the table has {}", in_files, name),
           "queries return the new column's values under the table's name for it");
  }
}

void ReportKeys(const Json& merged, const Sources& key_sources, bool is_adopted, InferredTable& table) {
  for (std::size_t i = 0; i < key_sources.size() && !table.keys.empty(); ++i) {
    const std::string& name = merged["PartitionKeys"].items()[i]["Name"].text();
    if (!key_sources[i]) {
      table.findings.Add(notes::UnusedKey(name), table.location, table.totals.files);
      continue;
    }
    const std::string& in_folders = table.keys[*key_sources[i]].name;
    if (is_adopted && name != in_folders && !in_folders.starts_with(kGeneratedKeyPrefix))
      table.findings.Add(notes::KeyByPlace(name, in_folders), table.location, table.totals.files);
  }
}

}  // namespace limno::crawl
