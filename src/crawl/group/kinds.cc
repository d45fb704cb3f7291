#include "crawl/group/kinds.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace limno::crawl {
namespace {

// A file is compared with the most common kinds only, so that a schema in every file costs linear time.
constexpr std::size_t kMaxCompared = 64;

// Without names, only the width and the types speak.
bool HasSameShape(const classify::Classification& a, const classify::Classification& b) {
  if (a.binding != classify::Binding::kByPosition || b.binding != classify::Binding::kByPosition) return false;
  if (MayBeShifted(a.columns, b.columns) || MayBeShifted(b.columns, a.columns)) return true;
  std::size_t alike = 0;
  for (std::size_t i = 0; i < std::min(a.columns.size(), b.columns.size()); ++i) {
    alike += AreAlike(a.columns[i].type, b.columns[i].type) ? 1 : 0;
  }
  const std::size_t widest = std::max(a.columns.size(), b.columns.size());
  return a.columns.size() == b.columns.size() ? 2 * alike >= widest : 2 * alike > widest;
}

bool AreRelated(const classify::Classification& a, const classify::Classification& b, ColumnSets& sets) {
  const ColumnSet& x = sets.Of(a);
  const ColumnSet& y = sets.Of(b);

  if (x.empty() || y.empty()) return HasSameShape(a, b);
  const std::size_t shared = CountShared(x, y);
  if (a.binding == classify::Binding::kByPosition && b.binding == classify::Binding::kByPosition) {
    // A few names that changed over the same types are one dataset's new header.
    const auto kind = [](const schema::Field& column) { return column.type.kind(); };
    const bool is_renamed = 2 * shared > x.size() && std::ranges::equal(a.columns, b.columns, {}, kind, kind);
    return shared > 0 &&
           (is_renamed || IsPrefixCompatible(a.columns, b.columns) || IsMost(shared, std::max(x.size(), y.size())));
  }
  return 2 * shared > std::min(x.size(), y.size());
}

}  // namespace

Kinds::Kinds(std::span<const Node* const> folders, ColumnSets& sets, bool combine) {
  std::vector<std::pair<const classify::Classification*, std::uint64_t>> members;
  for (const Node* folder : folders) {
    for (const Part& part : folder->parts) {
      const auto [index, is_new] = kind_of_.try_emplace(part.file, members.size());
      if (is_new) members.emplace_back(part.file, 0);
      members[index->second].second += part.files();
    }
  }
  std::ranges::stable_sort(members, std::greater(), [](const auto& member) { return member.second; });

  std::vector<Kind> kinds;
  std::map<ColumnSet, std::size_t> by_columns;
  for (const auto& [file, count] : members) {
    const ColumnSet& columns = sets.Of(*file);
    const auto compared = std::span(kinds).first(std::min(kinds.size(), kMaxCompared));
    const auto related = std::ranges::find_if(compared, [&](const Kind& kind) {
      return (combine && kind.leader->format == file->format) || AreRelated(*kind.leader, *file, sets);
    });
    std::size_t index = related != compared.end() ? static_cast<std::size_t>(related - compared.begin()) : kinds.size();
    if (!columns.empty()) index = by_columns.try_emplace(columns, index).first->second;
    if (index == kinds.size()) kinds.push_back({.leader = file});
    Kind& kind = kinds[kind_of_[file] = index];
    if (sets.Of(*kind.leader).empty() && !columns.empty()) kind.leader = file;  // Names tell more than a shape.
    kind.columns.append_range(columns);
    kind.files += count;
  }

  std::vector<std::size_t> order(kinds.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t index) { return kinds[index].files; });
  std::vector<std::size_t> rank(kinds.size());
  for (const std::size_t index : order) {
    rank[index] = kinds_.size();
    ColumnSet& columns = kinds_.emplace_back(std::move(kinds[index])).columns;
    std::ranges::sort(columns);
    columns.erase(std::ranges::unique(columns).begin(), columns.end());
  }
  for (auto& [file, index] : kind_of_) index = rank[index];
}

std::size_t Kinds::FavouredBy(const ColumnSet& existing) const {
  const auto shared = [&](const Kind& kind) {
    const std::size_t count = CountShared(kind.columns, existing);
    return IsMost(count, kind.columns.size()) ? SIZE_MAX : count;
  };
  return static_cast<std::size_t>(std::ranges::max_element(kinds_, {}, shared) - kinds_.begin());
}

}  // namespace limno::crawl
