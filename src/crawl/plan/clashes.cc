#include "crawl/plan/clashes.h"

#include "crawl/describe/notes.h"
#include "crawl/group/folder_names.h"
#include "schema/conversion.h"
#include "schema/type_text.h"

namespace limno::crawl {
namespace {

bool Fits(const InferredTable& table, const schema::Field& data, const schema::Type& declared) {
  if (table.layout->self_describing) {
    return table.keys.empty() ? schema::IsReadableAs(data.type, declared) : schema::IsCoercible(data.type, declared);
  }
  const bool has_truer_type = data.inferred.kind() != schema::TypeKind::kNull;
  return schema::IsParsableAs(data.type, declared) || (has_truer_type && schema::IsParsableAs(data.inferred, declared));
}

}  // namespace

Note EditConflict(std::string cause, const char* effect, Severity severity) {
  return {.code = "edit_conflict",
          .severity = severity,
          .cause = std::move(cause),
          .effect = effect,
          .remedy = "the table's definition was kept; change it, or correct the files"};
}

void Clashes::ReportSerde(const catalog::Table& merged, const catalog::Table& inferred) {
  const std::string& used = merged.storage.serde.library;
  const std::string& wanted = inferred.storage.serde.library;
  if (wanted.empty() || used == wanted) return;
  Report(EditConflict(fmt::format("the table is read with {}, but the files suggest {}", used, wanted),
                      "queries may fail or misread values"));
}

void Clashes::ReportColumns(const catalog::Table& merged, const Sources& sources) {
  const catalog::Storage& storage = merged.storage;
  const bool is_by_name = table_.binding == classify::Binding::kByName && !table_.is_registered;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (!sources[i]) continue;
    const schema::Field& data = table_.columns[*sources[i]];
    const std::string& name = storage.columns[i].name;
    if (is_by_name && name != data.name && !storage.serde.parameters.contains("mapping." + name)) {
      Report(
          EditConflict(fmt::format("the column {} is called {} in the files, which are read by name", name, data.name),
                       "queries return NULL for it"));
    }
    ReportType(storage.columns[i], data);
  }
  if (table_.layout->binding == classify::Binding::kByPosition && !table_.is_registered) {
    ReportPlaces(storage.columns, sources);
  }
}

void Clashes::ReportPlaces(const catalog::Columns& columns, const Sources& sources) {
  std::unordered_map<std::string_view, std::size_t> places;
  for (std::size_t i = 0; i < table_.columns.size(); ++i) {
    if (!IsGeneratedName(table_.columns[i].name)) places.emplace(table_.columns[i].name, i);
  }
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (!sources[i]) continue;
    const auto named = places.find(columns[i].name);
    const std::size_t place = named != places.end() ? named->second : *sources[i];
    if (place == i) continue;
    Report(EditConflict(
        fmt::format("the column {} is number {} in the table and number {} in the files, which are read by position",
                    columns[i].name, i + 1, place + 1),
        "queries return values in the wrong columns", Severity::kError));
  }
}

void Clashes::ReportType(const catalog::Column& column, const schema::Field& data) {
  const std::string held = data.type.ToString();
  if (column.type == held) return;
  const auto declared = schema::ParseType(column.type);
  if (!declared || declared->ToString() == held || Fits(table_, data, *declared)) return;
  Report(EditConflict(
      fmt::format("the column {} is declared as {}, but the files hold {}", column.name, declared->ToString(), held),
      "queries fail, or return NULL or cut values where they do not fit"));
}

void Clashes::ReportTakenPlaces(const catalog::Table& merged, const Sources& sources, std::size_t known) {
  if (table_.binding != classify::Binding::kByPosition) return;
  for (std::size_t i = known; i < sources.size(); ++i) {
    if (!sources[i] || *sources[i] < known) continue;
    const std::string& name = merged.storage.columns[i].name;
    const std::string& in_files = table_.columns[*sources[i]].name;
    if (name == in_files || IsGeneratedName(in_files)) continue;
    Report(EditConflict(fmt::format("the files have a new column, {}, where the table has {}", in_files, name),
                        "queries return the new column's values under the table's name for it"));
  }
}

void Clashes::ReportKeys(const catalog::Table& merged, const Sources& key_sources, bool is_adopted) {
  if (table_.keys.empty()) return;
  for (std::size_t i = 0; i < key_sources.size(); ++i) {
    const std::string& name = merged.keys[i].name;
    if (!key_sources[i]) {
      Report(notes::UnusedKey(name));
      continue;
    }
    const std::string& in_folders = table_.keys[*key_sources[i]].name;
    if (is_adopted && name != in_folders && !in_folders.starts_with(kGeneratedKeyPrefix)) {
      Report(notes::KeyByPlace(name, in_folders));
    }
  }
}

}  // namespace limno::crawl
