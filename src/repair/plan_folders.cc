#include <algorithm>
#include <set>

#include "base/location.h"
#include "base/text.h"
#include "crawl/describe/partition_keys.h"
#include "crawl/group/common_stem.h"
#include "crawl/group/folder_names.h"
#include "crawl/group/kinds.h"
#include "repair/plan.h"
#include "rows/source.h"

namespace limno::repair {
namespace {

// Where a folder's files belong.
struct Place {
  std::span<const std::string> keys;
  std::span<const std::string> values;
  bool is_loose = false;
};

// As Hive escapes the names of partition folders.
std::string Escaped(std::string_view text) {
  constexpr std::string_view kSpecial = "\"#%'*/:=?\\{[]^\x7F";
  std::string escaped;
  for (const char& c : text)
    escaped += static_cast<unsigned char>(c) < ' ' || kSpecial.contains(c) ? PercentEncode({&c, 1}) : std::string{c};
  return escaped;
}

// A crawl keys only one of two folders that lie in each other. An inner one joins the partition that it lies in; an
// outer one is loose, and has the first keys of the partitions in it.
Place PlaceOf(const crawl::Node& folder, const crawl::Unit& unit, const crawl::KeyedFolders& keyed) {
  const auto url_of = [](const crawl::KeyedFolder& it) { return it.node->url; };
  const auto next = std::ranges::lower_bound(keyed.folders, folder.url, {}, url_of);
  const bool holds_next = next != keyed.folders.end() && next->node->url.starts_with(folder.url);
  const crawl::KeyedFolder& near = holds_next || next == keyed.folders.begin() ? *next : *std::prev(next);
  // The steps that both paths share.
  std::size_t steps = 0;
  for (const crawl::Node* node = near.node; node != unit.root; node = node->parent)
    steps += folder.url.starts_with(node->url) && !unit.passed_over.contains(node) ? 1 : 0;
  return {std::span(keyed.key_lists[near.key_list]).first(steps), std::span(near.values).first(steps),
          steps < near.values.size()};
}

// Schemas may drift from one partition to the next. A kind of file is another dataset if it shares a partition with
// a more common kind, or lies in no partition.
struct MainDataset {
  MainDataset(const crawl::Kinds& kinds, const crawl::KeyedFolders& keyed) {
    std::set<std::size_t> outranked;
    std::size_t shared_folders = 0;
    for (const crawl::KeyedFolder& folder : keyed.folders) {
      std::set<std::size_t> here;
      for (const crawl::Part& part : folder.node->parts) here.insert(kinds.Of(part));
      own_kinds.insert(*here.begin());
      outranked.insert(std::next(here.begin()), here.end());
      shared_folders += here.size() > 1 ? 1 : 0;
    }
    for (const std::size_t kind : outranked) own_kinds.erase(kind);
    shares_most_folders = 2 * shared_folders > keyed.folders.size();
  }

  std::set<std::size_t> own_kinds;
  bool shares_most_folders = false;
};

class Planner {
 public:
  Planner(const crawl::Tree& tree, const crawl::GroupingOptions& options, const LoosePartition& loose)
      : tree_(tree), options_(options), loose_(loose) {}

  Result<Plan> Make() && {
    for (const crawl::Unit& unit : crawl::GroupAutomatically(tree_, options_, {}).units) {
      if (unit.root->is_table_format()) {
        plan_.left_out.Add(
            NotCopied("it is an Iceberg, Delta Lake or Hudi table, whose metadata says what its rows are",
                      "crawl it where it is"),
            std::string(unit.root->url));
      } else {
        AddUnit(unit);
      }
    }
    for (const auto& [key, value] : loose_) {
      if (used_keys_.contains(key)) continue;
      return Fail(ErrorKind::kInvalidInput, "no loose files lack a partition key named {}", key)
          .Fix("see the keys with --dry-run, and without --loose-partition");
    }
    AccountForTheRest();
    NameFolders();
    return std::move(plan_);
  }

 private:
  struct Draft {
    Dataset dataset;
    std::vector<Place> places;  // One for each file.
  };

  void AddUnit(const crawl::Unit& unit) {
    crawl::FindingList mended;
    const crawl::KeyedFolders keyed = crawl::AssignKeys(unit, crawl::Rules::kAuto, tree_.column_sets(), mended);
    const crawl::Kinds kinds(unit.folders, tree_.column_sets(), options_.combine_compatible_schemas);
    const MainDataset main(kinds, keyed);
    std::map<std::size_t, Draft> drafts;  // The main one is at 0.
    std::uint64_t partitioned_files = 0;
    for (const crawl::Node* folder : unit.folders) {
      const Place place = PlaceOf(*folder, unit, keyed);
      crawl::VisitDataFiles(*folder, [&](const crawl::Part& part, const crawl::FileEntry& file) {
        if (!rows::CanRead(*part.file)) return LeaveOut(*folder, part, file);
        Draft& draft = drafts[main.own_kinds.contains(kinds.Of(part)) ? 0 : kinds.Of(part) + 1];
        draft.dataset.files.push_back({.folder = folder->summary, .entry = file, .classification = part.file});
        draft.places.push_back(place);
        partitioned_files += place.is_loose ? 0 : 1;
      });
    }
    for (auto& [rank, draft] : drafts) {
      const bool is_the_table =
          rank == 0 && (!main.shares_most_folders || crawl::IsMost(draft.places.size(), partitioned_files));
      draft.dataset.name = is_the_table ? std::string(unit.named_after->name) : NameOfFiles(draft.dataset);
      PlaceFiles(draft);
      plan_.datasets.push_back(std::move(draft.dataset));
      parents_.push_back(is_the_table ? ParentFolder(unit.named_after->url) : unit.named_after->url);
    }
  }

  void LeaveOut(const crawl::Node& folder, const crawl::Part& part, const crawl::FileEntry& file) {
    plan_.left_out.Add(
        NotCopied(fmt::format("its format is {}, and only CSV, JSON, Parquet and ORC are repaired", part.file->format),
                  "convert it with an engine that reads it"),
        std::string(folder.url) + file.object.name);
  }

  static std::string NameOfFiles(const Dataset& dataset) {
    std::vector<std::string_view> names;
    for (const SourceFile& file : dataset.files) names.emplace_back(file.entry.object.name);
    return crawl::CommonStem(names);
  }

  void PlaceFiles(Draft& draft) {
    Dataset& dataset = draft.dataset;
    for (const Place& place : draft.places) crawl::MergeKeys(dataset.keys, {place.keys.begin(), place.keys.end()});
    std::map<std::string, std::uint64_t> loose_files;
    for (std::size_t i = 0; i < dataset.files.size(); ++i) {
      const Place& place = draft.places[i];
      std::vector<std::string> values = crawl::ValuesFor(dataset.keys, place.keys, place.values);
      std::string& partition = dataset.files[i].partition;
      for (std::size_t k = 0; k < values.size(); ++k) {
        const std::string& key = dataset.keys[k];
        if (place.is_loose && loose_.contains(key) && !std::ranges::contains(place.keys, key)) {
          values[k] = loose_.at(key);
          used_keys_.insert(key);
        }
        partition += fmt::format("{}={}/", Escaped(key), Escaped(values[k]));
      }
      if (place.is_loose && place.keys.size() < dataset.keys.size()) ++loose_files[partition];
    }
    for (const auto& [partition, count] : loose_files)
      dataset.changes.push_back(fmt::format("{} put in {}", Counted(count, "loose file"), partition));
  }

  void AccountForTheRest() {
    for (const crawl::FolderSummary& folder : tree_.survey().folders) {
      for (const crawl::FileGroup& group : folder.groups()) {
        using enum crawl::Status;
        const crawl::Verdict& verdict = *group.verdict;
        if (std::ranges::contains(std::array{kUnknown, kDamaged, kUnreadable, kNotSampled, kSkipped}, verdict.status)) {
          plan_.left_out.Add(NotCopied(verdict.reason, verdict.remedy), folder, group);
        } else if (verdict.status != kData && verdict.status != kElsewhere) {
          plan_.passed_over += group.totals.files;
        }
      }
    }
  }

  // A name that is not the only one of its spelling, or would pass for a partition's, takes its parent's too.
  void NameFolders() {
    std::map<std::string, int> uses;
    for (const Dataset& dataset : plan_.datasets) ++uses[ToLower(dataset.name)];
    std::set<std::string> taken;
    for (std::size_t i = 0; i < plan_.datasets.size(); ++i) {
      Dataset& dataset = plan_.datasets[i];
      std::string name = dataset.name;
      if (uses[ToLower(name)] > 1 || crawl::IsValue(name)) name = fmt::format("{}_{}", BaseName(parents_[i]), name);
      std::ranges::replace(name, '=', '_');
      if (name.empty() || name.starts_with('_') || name.starts_with('.') || crawl::IsValue(name))
        name.insert(0, "table_");
      dataset.name = name;
      for (int number = 2; !taken.insert(ToLower(dataset.name)).second; ++number)
        dataset.name = fmt::format("{}_{}", name, number);
      // The copy of a location that is one table is one table.
      const bool is_all = plan_.datasets.size() == 1 && parents_[i] == ParentFolder(tree_.root().url);
      if (!is_all) dataset.folder = dataset.name + '/';
    }
  }

  const crawl::Tree& tree_;
  const crawl::GroupingOptions& options_;
  const LoosePartition& loose_;
  Plan plan_;
  std::vector<std::string_view> parents_;  // For each dataset, the folder that holds what it is named after.
  std::set<std::string> used_keys_;
};

}  // namespace

Note NotCopied(std::string_view cause, std::string_view remedy) {
  return {.code = "not_copied",
          .severity = Severity::kError,
          .cause = std::string(cause),
          .effect = "the copy has none of its rows",
          .remedy = std::string(remedy.empty() ? "mend it, or leave it out with --exclude" : remedy)};
}

Result<Plan> PlanFolders(const crawl::Tree& tree, const crawl::GroupingOptions& options, const LoosePartition& loose) {
  return Planner(tree, options, loose).Make();
}

}  // namespace limno::repair
