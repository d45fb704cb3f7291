#include "crawl/describe/partition_keys.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "catalog/partition_key.h"
#include "crawl/describe/notes.h"
#include "crawl/group/folder_names.h"

namespace limno {
namespace {

// The folders from below a unit's root down to one with files, without those that are passed over.
struct Path {
  const Node* node = nullptr;
  std::vector<KeyValue> steps;  // A bare step has no key.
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

std::string Decoded(std::string_view text) {
  std::string decoded = PercentDecode(text);
  return IsValidUtf8(decoded) ? decoded : std::string(text);
}

std::string KeyName(std::string_view written) {
  std::string name = ToLower(Truncate(Decoded(written), 240));
  std::ranges::replace_if(name, [](unsigned char c) { return c < 0x20; }, '_');
  return name;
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

// The name for bare steps at each position: that of other folders' key there, or else what their values look like.
std::vector<std::string> BareKeyNames(std::span<const Path> paths, Rules rules, ColumnSets& sets) {
  std::vector<std::vector<std::string_view>> values;
  std::vector<std::string> names;
  std::set<const Classification*> files;
  for (const Path& path : paths) {
    values.resize(std::max(values.size(), path.steps.size()));
    names.resize(values.size());
    for (std::size_t i = 0; i < path.steps.size(); ++i) {
      if (path.steps[i].key.empty()) values[i].push_back(path.steps[i].value);
      if (!path.steps[i].key.empty() && names[i].empty()) names[i] = KeyName(path.steps[i].key);
    }
    for (const Part& part : path.node->parts) files.insert(part.file);
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!names[i].empty() && rules == Rules::kAuto) continue;
    const std::string guess(rules == Rules::kAuto ? KeyNameFromShape(values[i], i > 0 ? names[i - 1] : "") : "");
    names[i] = guess.empty() || std::ranges::contains(names, guess) ? fmt::format("partition_{}", i) : guess;
  }
  // A key hides the column of its name, which a name that is only our guess must not do.
  for (std::size_t i = 0; i < names.size(); ++i) {
    const ColumnSet name = sets.Of({&names[i], 1});
    const auto has_it = [&](const Classification* file) { return CountShared(sets.Of(*file), name) > 0; };
    if (values[i].size() == paths.size() && std::ranges::any_of(files, has_it))
      names[i] = fmt::format("partition_{}", i);
  }
  return names;
}

}  // namespace

KeyedFolders AssignKeys(const Unit& unit, Rules rules, ColumnSets& sets, FindingList& findings) {
  std::vector<Path> paths;
  for (const Node* folder : unit.folders) paths.push_back(PathTo(folder, unit));
  paths = WithoutNested(std::move(paths), unit, findings);
  const std::vector<std::string> bare_names = BareKeyNames(paths, rules, sets);

  KeyedFolders keyed;
  std::map<std::vector<std::string>, std::size_t> known_lists;
  for (const Path& path : paths) {
    KeyedFolder& folder = keyed.folders.emplace_back(path.node);
    std::vector<std::string> keys;
    for (const auto& [key, value] : path.steps) {
      std::string name = key.empty() ? bare_names[keys.size()] : KeyName(key);
      while (std::ranges::contains(keys, name)) name += "_2";
      keys.push_back(std::move(name));
      folder.values.push_back(value.empty() ? std::string(kDefaultPartition) : Decoded(value));
    }
    const auto [list, is_new] = known_lists.try_emplace(keys, keyed.key_lists.size());
    if (is_new) keyed.key_lists.push_back(std::move(keys));
    folder.key_list = list->second;
  }
  return keyed;
}

std::vector<std::string> ValuesFor(std::span<const std::string> keys, std::span<const std::string> own_keys,
                                   std::span<const std::string> own_values) {
  std::vector<std::string> values;
  for (const std::string& key : keys) {
    const auto own = static_cast<std::size_t>(std::ranges::find(own_keys, key) - own_keys.begin());
    values.emplace_back(own < std::min(own_keys.size(), own_values.size()) ? own_values[own] : kDefaultPartition);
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

}  // namespace limno
