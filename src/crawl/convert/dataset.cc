#include "crawl/convert/dataset.h"

#include <algorithm>
#include <map>
#include <set>

#include "crawl/convert/families.h"
#include "crawl/describe/partition_keys.h"
#include "crawl/group/common_stem.h"

namespace limno::crawl {
namespace {

// Where a folder's files belong.
struct Place {
  const Node* folder = nullptr;
  std::span<const std::string> keys;
  std::span<const std::string> values;
  bool is_loose = false;
};

// A crawl keys only one of two folders that lie in each other. An inner one joins the partition that it lies in; an
// outer one is loose, and has the first keys of the partitions in it.
Place PlaceOf(const Node& folder, const Unit& unit, const KeyedFolders& keyed) {
  const auto url_of = [](const KeyedFolder& it) { return it.node->url; };
  const auto next = std::ranges::lower_bound(keyed.folders, folder.url, {}, url_of);
  const bool holds_next = next != keyed.folders.end() && next->node->url.starts_with(folder.url);
  const KeyedFolder& near = holds_next || next == keyed.folders.begin() ? *next : *std::prev(next);

  std::size_t shared_steps = 0;
  for (const Node* node = near.node; node != unit.root; node = node->parent) {
    shared_steps += folder.url.starts_with(node->url) && !unit.passed_over.contains(node) ? 1 : 0;
  }
  return {&folder, std::span(keyed.key_lists[near.key_list]).first(shared_steps),
          std::span(near.values).first(shared_steps), shared_steps < near.values.size()};
}

// Schemas may drift from one partition to the next. A family of files is another dataset if it shares a partition with
// a more common one, or lies in no partition.
struct MainDataset {
  MainDataset(const Families& families, const KeyedFolders& keyed) {
    std::set<std::size_t> outranked;
    std::size_t shared_folders = 0;
    for (const KeyedFolder& folder : keyed.folders) {
      std::set<std::size_t> here;
      for (const Part& part : folder.node->parts) here.insert(families.Of(part));
      const std::size_t best = here.contains(families.favoured()) ? families.favoured() : *here.begin();
      own_families.insert(best);
      here.erase(best);
      outranked.insert_range(here);
      shared_folders += here.empty() ? 0 : 1;
    }
    for (const std::size_t family : outranked) own_families.erase(family);
    shares_most_folders = 2 * shared_folders > keyed.folders.size();
  }

  std::set<std::size_t> own_families;
  bool shares_most_folders = false;
};

struct Draft {
  std::vector<SourceFile> files;
  std::vector<const Place*> places;  // One for each file.
};

std::string NameOfFiles(std::span<const SourceFile> files) {
  std::vector<std::string_view> names;
  for (const SourceFile& file : files) names.emplace_back(file.entry.object.name);
  return CommonStem(names);
}

Dataset Partitioned(Draft draft) {
  Dataset dataset{.files = std::move(draft.files)};
  const Place* last = nullptr;
  for (const Place* place : draft.places) {
    if (std::exchange(last, place) != place) MergeKeys(dataset.keys, {place->keys.begin(), place->keys.end()});
  }

  std::map<std::vector<std::string>, std::size_t> numbers;
  for (std::size_t i = 0; i < dataset.files.size(); ++i) {
    const Place& place = *draft.places[i];
    if (i > 0 && draft.places[i - 1] == &place) {
      dataset.files[i].partition = dataset.files[i - 1].partition;
      continue;
    }
    const auto [known, is_new] = numbers.try_emplace(ValuesFor(dataset.keys, place.keys, place.values), numbers.size());
    const bool lacks_keys = place.is_loose && place.keys.size() < dataset.keys.size();
    if (is_new) dataset.partitions.push_back({known->first, place.folder, lacks_keys});
    dataset.files[i].partition = known->second;
  }
  return dataset;
}

Dataset DatasetOfOneFile(const Unit& unit) {
  Dataset dataset{.is_named_after_files = true,
                  .partitions = {{.folder = unit.folders.front()}},
                  .files = {{*unit.only_file->first, unit.only_file->second}}};
  dataset.name = NameOfFiles(dataset.files);
  return dataset;
}

}  // namespace

std::vector<Dataset> DatasetsOf(const Unit& unit, const Tree& tree, const GroupingOptions& options) {
  if (unit.only_file) return {DatasetOfOneFile(unit)};

  ColumnSets& sets = tree.column_sets();
  FindingList mended;
  const KeyedFolders keyed = AssignKeys(unit, Rules::kAuto, sets, mended);
  const Families families(unit, sets, options.combine_compatible_schemas);
  const MainDataset main(families, keyed);

  constexpr std::size_t kMain = 0;
  std::map<std::size_t, Draft> drafts;
  std::deque<Place> places;
  std::uint64_t partitioned_files = 0;
  for (const Node* folder : unit.folders) {
    const Place& place = places.emplace_back(PlaceOf(*folder, unit, keyed));
    VisitDataFiles(*folder, [&](const Part& part, const FileEntry& file) {
      Draft& draft = drafts[main.own_families.contains(families.Of(part)) ? kMain : families.Of(part) + 1];
      draft.files.push_back({part, file});
      draft.places.push_back(&place);
      partitioned_files += place.is_loose ? 0 : 1;
    });
  }

  std::vector<Dataset> datasets;
  for (auto& [rank, draft] : drafts) {
    const bool stands_out =
        unit.pin != nullptr || !main.shares_most_folders || IsMost(draft.files.size(), partitioned_files);
    Dataset& dataset = datasets.emplace_back(Partitioned(std::move(draft)));
    dataset.is_named_after_files = rank != kMain || !stands_out;
    dataset.name = dataset.is_named_after_files ? NameOfFiles(dataset.files) : std::string(unit.named_after->name);
  }
  return datasets;
}

}  // namespace limno::crawl
