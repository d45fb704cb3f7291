#include "crawl/plan/dropped_columns.h"

#include <set>

#include "schema/type_text.h"

namespace limno::crawl {
namespace {

using Paths = std::set<std::string>;

// The parts of an array or a map have its own path.
std::string PathOf(const std::string& parent, const schema::Field& child) {
  return child.name.empty() ? parent : parent + '.' + child.name;
}

void AddPaths(const std::string& path, const schema::Type& type, Paths& paths) {
  paths.insert(path);
  for (const schema::Field& child : type.children()) AddPaths(PathOf(path, child), child.type, paths);
}

Paths PathsOf(const catalog::Columns& columns) {
  Paths paths;
  for (const catalog::Column& column : columns) {
    AddPaths(column.name, schema::ParseType(column.type).value_or(schema::Type()), paths);
  }
  return paths;
}

void EraseAll(Paths& paths, const catalog::Columns& columns) {
  for (const std::string& path : PathsOf(columns)) paths.erase(path);
}

schema::Type Without(const Paths& unwanted, const std::string& path, const schema::Type& type) {
  std::vector<schema::Field> kept;
  for (schema::Field child : type.children()) {
    if (unwanted.contains(PathOf(path, child))) continue;
    child.type = Without(unwanted, PathOf(path, child), child.type);
    kept.push_back(std::move(child));
  }
  return kept.empty() ? type : type.WithChildren(std::move(kept));
}

}  // namespace

std::vector<std::string> StillDropped(const std::vector<std::string>& dropped, const catalog::Columns& base,
                                      const catalog::Columns& current, const catalog::Columns& inferred) {
  if (dropped.empty() && (base == current || base == inferred)) return {};
  Paths paths = PathsOf(base);
  paths.insert_range(dropped);
  EraseAll(paths, current);
  EraseAll(paths, inferred);
  return {std::from_range, paths};
}

catalog::Columns WithoutDropped(const catalog::Columns& merged, const std::vector<std::string>& dropped,
                                const catalog::Columns& current, classify::Binding binding) {
  if (dropped.empty()) return merged;
  Paths unwanted(std::from_range, dropped);
  EraseAll(unwanted, current);

  std::vector<catalog::Column> columns = merged.items();
  const auto is_unwanted = [&](const catalog::Column& column) { return unwanted.contains(column.name); };
  // Read by position, a column must keep its place for the sake of those behind it.
  if (binding == classify::Binding::kByName) std::erase_if(columns, is_unwanted);
  while (!columns.empty() && is_unwanted(columns.back())) columns.pop_back();
  for (catalog::Column& column : columns) {
    const schema::Type type = schema::ParseType(column.type).value_or(schema::Type());
    if (const schema::Type less = Without(unwanted, column.name, type); less != type) column.type = less.ToString();
  }
  return columns;
}

}  // namespace limno::crawl
