#include "crawl/targets.h"

#include <algorithm>

#include "base/location.h"
#include "base/text.h"
#include "crawl/group/folder_names.h"
#include "crawl/scan/glob.h"

namespace limno::crawl {
namespace {

Result<bool> IsPartitionOf(const Target& inner, const Target& outer) {
  if (inner.table_format || outer.table_format) return false;
  std::string path = AsFolder(inner.url).substr(AsFolder(outer.url).size());
  path.pop_back();
  return std::ranges::any_of(Split(path, '/'), IsValue) &&
         TRY(Exclusions::Compile(outer.exclusions)).MatchFolder(path) == nullptr;
}

void AddExclusions(Target& outer, const Target& inner) {
  for (std::string& glob : ExclusionsFrom(AsFolder(outer.url), inner)) {
    if (!std::ranges::contains(outer.exclusions, glob)) outer.exclusions.push_back(std::move(glob));
  }
}

}  // namespace

std::vector<std::string> ExclusionsFrom(std::string_view folder, const Target& target) {
  std::vector<std::string> globs = target.exclusions;
  for (std::string& glob : globs) glob.insert(0, EscapeGlob(AsFolder(target.url).substr(folder.size())));
  return globs;
}

Result<> SeparateTargets(std::vector<Target>& targets, const GroupingOptions& grouping) {
  std::ranges::stable_sort(targets, {},
                           [](const Target& target) { return std::pair(AsFolder(target.url), target.table_format); });
  std::vector<Target> kept;
  std::vector<std::size_t> outer;  // Those of `kept` that hold the target at hand, the nearest last.
  for (Target& target : targets) {
    const std::string folder = AsFolder(target.url);
    while (!outer.empty() && !folder.starts_with(AsFolder(kept[outer.back()].url))) outer.pop_back();
    if (!outer.empty()) {
      Target& nearest = kept[outer.back()];
      // A plain target finds every table format too.
      const bool is_covered = folder == AsFolder(nearest.url)
                                  ? !nearest.table_format || nearest.table_format == target.table_format
                                  : grouping.finds_roots_itself() && TRY(IsPartitionOf(target, nearest));
      if (is_covered && nearest.table_format == target.table_format) AddExclusions(nearest, target);
      if (is_covered) continue;
    }
    for (const std::size_t i : outer) {
      if (folder != AsFolder(kept[i].url)) kept[i].other_targets.push_back(folder);
    }
    target.other_targets.clear();
    outer.push_back(kept.size());
    kept.push_back(std::move(target));
  }
  targets = std::move(kept);
  return {};
}

}  // namespace limno::crawl
