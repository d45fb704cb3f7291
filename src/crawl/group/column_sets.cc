#include "crawl/group/column_sets.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace limno {

std::size_t CountShared(const ColumnSet& a, const ColumnSet& b) {
  if (a.size() > b.size()) return CountShared(b, a);
  return static_cast<std::size_t>(
      std::ranges::count_if(a, [&](std::uint32_t name) { return std::ranges::binary_search(b, name); }));
}

ColumnSet Union(const ColumnSet& a, const ColumnSet& b) {
  ColumnSet both;
  std::ranges::set_union(a, b, std::back_inserter(both));
  return both;
}

ColumnSet Intersection(const ColumnSet& a, const ColumnSet& b) {
  ColumnSet shared;
  std::ranges::set_intersection(a, b, std::back_inserter(shared));
  return shared;
}

bool IsGeneratedName(std::string_view name) {
  return std::ranges::any_of(std::array<std::string_view, 3>{"col", "_col", "_c"}, [&](std::string_view prefix) {
    return name.starts_with(prefix) && AllDigits(name.substr(prefix.size()));
  });
}

bool IsPrefixCompatible(std::span<const Field> a, std::span<const Field> b) {
  const auto has_no_names = [](std::span<const Field> fields) {
    return std::ranges::all_of(fields, IsGeneratedName, &Field::name) &&
           (fields.empty() || fields.front().name.ends_with('0'));
  };
  if (has_no_names(a) || has_no_names(b)) return true;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    // A blank header cell goes with any real name, but col1 and col2 in two headers are two columns.
    if (!EqualsIgnoringCase(a[i].name, b[i].name) && IsGeneratedName(a[i].name) == IsGeneratedName(b[i].name))
      return false;
  }
  return true;
}

const ColumnSet& ColumnSets::Of(const Classification& file) {
  const auto [set, is_new] = sets_.try_emplace(&file);
  if (is_new) {
    std::vector<std::string> names;
    for (const Field& column : file.columns) names.push_back(column.name);
    set->second = Of(names);
  }
  return set->second;
}

ColumnSet ColumnSets::Of(std::span<const std::string> names) {
  std::vector<std::string> chosen;
  for (const std::string& name : names) {
    if (!IsGeneratedName(name)) chosen.push_back(ToLower(name));
  }
  return OfExactly(chosen);
}

ColumnSet ColumnSets::OfExactly(std::span<const std::string> texts) {
  ColumnSet set;
  for (const std::string& text : texts) set.push_back(numbers_.try_emplace(text, numbers_.size()).first->second);
  std::ranges::sort(set);
  set.erase(std::ranges::unique(set).begin(), set.end());
  return set;
}

}  // namespace limno
