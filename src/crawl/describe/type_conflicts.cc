#include "crawl/describe/type_conflicts.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "base/text.h"
#include "crawl/describe/notes.h"
#include "schema/merge.h"
#include "schema/type_text.h"

namespace limno::crawl {
namespace {

using FieldVisitor = std::function<void(const std::string& path, const schema::Type&)>;

void VisitType(const std::string& path, const schema::Type& type, const FieldVisitor& visit) {
  if (type.kind() == schema::TypeKind::kNull) return;
  visit(path, type);
  for (const schema::Field& child : type.children()) {
    if (type.kind() == schema::TypeKind::kStruct) VisitType(path + '.' + ToLower(child.name), child.type, visit);
    if (type.kind() == schema::TypeKind::kArray) VisitType(path + "[]", child.type, visit);
  }
}

// Parquet's column of nulls is declared as int, which says nothing of the data.
bool IsUntyped(const schema::Field& column, const classify::Classification& file) {
  return column.type.kind() == schema::TypeKind::kInt && std::ranges::any_of(file.notes, [&](const Note& note) {
           return note.code == "null_typed_column" && note.cause.contains(column.name);
         });
}

void VisitFile(const InferredTable& table, const classify::Classification& file, const FieldVisitor& visit) {
  for (std::size_t i = 0; i < file.columns.size(); ++i) {
    if (IsUntyped(file.columns[i], file)) continue;
    const bool goes_by_place = IsGeneratedName(file.columns[i].name) &&
                               file.binding == classify::Binding::kByPosition && i < table.columns.size();
    VisitType(goes_by_place ? table.columns[i].name : ToLower(file.columns[i].name), file.columns[i].type, visit);
  }
}

// Nested types are compared field by field, so here only their kind counts.
std::string Outline(const schema::Type& type) {
  return type.is_nested() ? std::string(schema::KindName(type.kind())) : type.ToString();
}

bool Conflict(const schema::Type& a, const schema::Type& b) {
  if (a.is_nested() && b.is_nested())
    return (a.kind() == schema::TypeKind::kArray) != (b.kind() == schema::TypeKind::kArray);
  return Outline(a) != Outline(b) && schema::Merge(a, b).kind() == schema::TypeKind::kString;
}

auto PartsWithColumns(const InferredTable& table) {
  return table.partitions | std::views::transform(&InferredPartition::parts) | std::views::join |
         std::views::filter(&Part::gives_columns);
}

}  // namespace

void VisitFieldTypes(const InferredTable& table,
                     const std::function<void(const std::string&, const schema::Type&, const Part&)>& visit) {
  for (const Part& part : PartsWithColumns(table)) {
    VisitFile(table, *part.file, [&](const std::string& path, const schema::Type& type) { visit(path, type, part); });
  }
}

void ReportTypeConflicts(InferredTable& table) {
  std::unordered_map<const classify::Classification*, std::uint64_t> files;
  for (const Part& part : PartsWithColumns(table)) files[part.file] += part.files();
  if (files.size() < 2) return;

  struct Tally {
    schema::Type type;
    std::uint64_t files = 0;
  };
  std::unordered_map<std::string, std::map<std::string, Tally>> tallies;
  for (const auto& [file, count] : files) {
    VisitFile(table, *file, [&](const std::string& path, const schema::Type& type) {
      Tally& tally = tallies[path][Outline(type)];
      tally.type = type.is_nested() ? schema::Type(type.kind()) : schema::Merge(tally.type, type);
      tally.files += count;
    });
  }
  // Where text is what most files hold, numbers in the others are no surprise.
  std::unordered_map<std::string, schema::Type> usual_types;
  for (const auto& [path, types] : tallies) {
    const auto rank = [](const auto& entry) { return std::pair(entry.second.files, entry.first != "string"); };
    const schema::Type& usual = std::ranges::max_element(types, {}, rank)->second.type;
    if (types.size() > 1 &&
        (usual.kind() != schema::TypeKind::kString ||
         std::ranges::any_of(types, [](const auto& entry) { return entry.second.type.is_nested(); }))) {
      usual_types.emplace(path, usual);
    }
  }
  if (usual_types.empty()) return;

  std::unordered_map<const classify::Classification*, std::vector<Note>> conflicts;
  for (const auto& [file, count] : files) {
    VisitFile(table, *file, [&](const std::string& path, const schema::Type& type) {
      const auto usual = usual_types.find(path);
      if (usual == usual_types.end() || !Conflict(usual->second, type)) return;
      conflicts[file].push_back(notes::TypeConflict(path, Outline(usual->second), Outline(type)));
    });
  }
  for (const Part& part : PartsWithColumns(table)) {
    for (const Note& note : conflicts[part.file]) table.findings.Add(note, part);
  }
}

}  // namespace limno::crawl
