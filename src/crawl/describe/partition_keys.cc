#include "crawl/describe/partition_keys.h"

#include <algorithm>
#include <map>
#include <set>

#include "catalog/partition_key.h"
#include "crawl/describe/key_names.h"
#include "crawl/describe/notes.h"

namespace limno::crawl {
namespace {

// The folders from below a unit's root down to one with files, without those that are passed over.
struct Path {
  const Node* node = nullptr;
  Steps steps;
};

Path PathTo(const Node* folder, const Unit& unit) {
  Path path{.node = folder};
  for (const Node* node = folder; node != unit.root; node = node->parent) {
    if (!unit.passed_over.contains(node))
      path.steps.push_back(SplitKeyValue(node->name).value_or(KeyValue{"", node->name}));
  }
  std::ranges::reverse(path.steps);
  return path;
}

// Of two folders with files, one inside the other, only one can be a partition: engines that read subfolders would
// return the inner rows twice. The inner one wins, unless it is a bare exception to where most files lie,
// or would turn an existing table away from the files that it reads.
std::vector<Path> WithoutNested(std::vector<Path> paths, const Unit& unit, FindingList& findings) {
  std::map<int, std::size_t> folders_at_level;
  for (const Path& path : paths) ++folders_at_level[path.node->level];
  const std::uint64_t in_root = FilesIn(std::span(unit.folders).first(unit.folders.front() == unit.root ? 1 : 0));
  const std::uint64_t in_all = FilesIn(unit.folders);
  const bool stays_unpartitioned =
      unit.pin != nullptr && !unit.pin->is_partitioned && (!unit.pin->is_crawled || IsMost(in_root, in_all));
  std::vector<Path> kept;
  for (Path& path : paths) {
    if (!kept.empty() && path.node->url.starts_with(kept.back().node->url)) {
      const Node& outer = *kept.back().node;
      const bool is_bare = !SplitKeyValue(path.node->name);
      const bool is_exception = &outer == unit.root
                                    ? stays_unpartitioned || (is_bare && IsMost(in_root, in_all))
                                    : is_bare && folders_at_level[outer.level] > folders_at_level[path.node->level];
      if (is_exception) {
        findings.Add(notes::UnreachedFolder(), path.node->parts);
        continue;
      }
      findings.Add(notes::LooseFiles(), outer.parts);
      kept.pop_back();
    }
    kept.push_back(std::move(path));
  }
  return kept;
}

}  // namespace

KeyedFolders AssignKeys(const Unit& unit, Rules rules, ColumnSets& sets, FindingList& findings) {
  std::vector<Path> paths;
  for (const Node* folder : unit.folders) paths.push_back(PathTo(folder, unit));

  KeyedFolders keyed;
  std::vector<Steps> steps;
  std::set<const classify::Classification*> files;
  for (Path& path : WithoutNested(std::move(paths), unit, findings)) {
    KeyedFolder& folder = keyed.folders.emplace_back(path.node);
    for (const KeyValue& step : path.steps)
      folder.values.push_back(step.value.empty() ? std::string(catalog::kDefaultPartition)
                                                 : DecodeFolderText(step.value));
    for (const Part& part : path.node->parts) files.insert(part.file);
    steps.push_back(std::move(path.steps));
  }
  KeyNames names = NameKeys(steps, rules, [&](const std::string& name) {
    const ColumnSet column = sets.Of({&name, 1});
    return std::ranges::any_of(
        files, [&](const classify::Classification* file) { return CountShared(sets.Of(*file), column) > 0; });
  });
  for (std::size_t i = 0; i < keyed.folders.size(); ++i) keyed.folders[i].key_list = names.list_of[i];
  keyed.key_lists = std::move(names.lists);
  keyed.placed_keys = std::move(names.placed);
  return keyed;
}

std::vector<std::string> ValuesFor(std::span<const std::string> keys, std::span<const std::string> own_keys,
                                   std::span<const std::string> own_values) {
  std::vector<std::string> values;
  for (const std::string& key : keys) {
    const auto own = static_cast<std::size_t>(std::ranges::find(own_keys, key) - own_keys.begin());
    values.emplace_back(own < std::min(own_keys.size(), own_values.size()) ? own_values[own]
                                                                           : catalog::kDefaultPartition);
  }
  return values;
}

void MergeKeys(std::vector<std::string>& keys, const std::vector<std::string>& more) {
  std::ptrdiff_t place = 0;
  for (const std::string& key : more) {
    auto known = std::ranges::find(keys, key);
    if (known == keys.end()) known = keys.insert(keys.begin() + place, key);
    place = known - keys.begin() + 1;
  }
}

}  // namespace limno::crawl
