#include "crawl/plan/partition_sync.h"

#include <algorithm>
#include <deque>
#include <ranges>

#include "base/text.h"
#include "catalog/tables.h"
#include "crawl/describe/notes.h"
#include "crawl/plan/definitions.h"
#include "crawl/plan/existing_tables.h"
#include "crawl/plan/partition_descriptors.h"
#include "crawl/plan/partition_memory.h"
#include "crawl/scan/absence.h"

namespace limno::crawl {
namespace {

using Values = std::vector<std::string>;

std::string Joined(const Values& values) { return Join(values, {"\0", 1}); }

struct ExistingPartition {
  Values values;
  std::string location;
  bool is_crawled = false;  // A crawl wrote it.
  bool is_claimed = false;
};

// An existing partition that may need another definition.
struct Revision {
  const ExistingPartition* existing = nullptr;
  Values values;
  const InferredPartition* inferred = nullptr;  // Null if only its values change.
};

class PartitionSync {
 public:
  PartitionSync(const SyncContext& context, InferredTable& table, const TableState& state, TableReport& report)
      : context_(context),
        table_(table),
        state_(state),
        report_(report),
        address_(Json::Object{{"DatabaseName", context.database}, {"TableName", report.name}}),
        creations_(context.client, glue::Batcher::kCreatePartitions, address_),
        updates_(context.client, glue::Batcher::kUpdatePartitions, address_),
        deletions_(context.client, glue::Batcher::kDeletePartitions, address_) {
    for (const Json& key : state.after["PartitionKeys"].items())
      keys_.emplace_back(key["Name"].text(), key["Type"].text());
  }

  Result<> Run() {
    const bool had_keys = !state_.before["PartitionKeys"].items().empty();
    if (table_.is_registered && table_.partitions.empty() && table_.layout->format != "hudi") return {};
    if (!had_keys && keys_.empty() && table_.keys.empty()) return {};
    const std::string key = catalog::InferredTableKey(context_.database, report_.name) + "partitions";
    const auto noted = state_.before ? TRY(context_.notes.Get(catalog::kInferredTables, key)) : std::nullopt;
    const PartitionMemory memory(noted ? *noted : std::string_view());
    if (had_keys) TRY(ListExisting());
    // People copy a crawled descriptor, mark and all, for partitions of their own.
    for (ExistingPartition& partition : existing_) {
      if (noted && memory.Find(PlaceOf(partition)) == nullptr) partition.is_crawled = false;
    }

    PartitionMemory::Writer remembered;
    std::vector<Revision> revisions;
    std::vector<std::pair<const InferredPartition*, Values>> unplaced;
    const auto settle = [&](const InferredPartition& partition, ExistingPartition& existing, Values values) {
      existing.is_claimed = true;
      const PartitionMemory::Entry* before = memory.Find(Relative(partition.location));
      const PartitionMemory::Entry now = EntryOf(partition);
      const bool moves =
          existing.values.size() != keys_.size() || existing.location != ComparableLocation(partition.location);
      const bool follows = Updates() && (before == nullptr || *before != now || context_.policy.inherit_from_table);
      if (moves || follows) revisions.push_back({&existing, moves ? std::move(values) : existing.values, &partition});
      if (before != nullptr || Updates()) remembered.Add(Relative(partition.location), Updates() ? now : *before);
    };
    // Locations decide first, since the values of a partition that someone added may be spelled differently.
    for (const InferredPartition& partition : table_.partitions) {
      std::optional<Values> values = ValuesOf(partition);
      const auto here = by_location_.find(ComparableLocation(partition.location));
      if (here != by_location_.end() && !keys_.empty()) {
        // Whatever new folders make of the keys, a partition keeps the values that it has.
        Values kept = values.value_or(Values(keys_.size(), std::string(catalog::kDefaultPartition)));
        std::ranges::copy(here->second->values | std::views::take(keys_.size()), kept.begin());
        if (kept.size() != here->second->values.size()) by_values_.emplace(Joined(kept), here->second);
        settle(partition, *here->second, std::move(kept));
      } else if (values) {
        unplaced.emplace_back(&partition, *std::move(values));
      } else if (!keys_.empty() || !table_.keys.empty()) {
        table_.findings.Add(table_.keys.empty() ? notes::LooseFiles() : notes::PartitionDoesNotFitKeys(),
                            partition.parts);
      }
    }
    for (auto& [partition, values] : unplaced) {
      const auto same = by_values_.empty() ? by_values_.end() : by_values_.find(Joined(values));
      if (same == by_values_.end()) {
        report_.added.Add(values);
        TRY(creations_.Add(
            Definition(descriptors_.Of(*partition->layout).storage, *partition, partition->totals, values)));
        remembered.Add(Relative(partition->location), EntryOf(*partition));
      } else if (!same->second->is_claimed && same->second->is_crawled && AbsenceOf(*same->second) == Absence::kGone) {
        settle(*partition, *same->second, std::move(values));
      } else {
        same->second->is_claimed = true;
        table_.findings.Add(notes::PartitionElsewhere(), partition->parts);
      }
    }
    TRY(RetireUnclaimed(revisions, memory, remembered));
    for (std::size_t i = 0; i < revisions.size(); i += kRevisionsAtOnce) {
      TRY(Revise(std::span(revisions).subspan(i, std::min(kRevisionsAtOnce, revisions.size() - i)), memory));
    }
    for (glue::Batcher* batcher : {&creations_, &updates_, &deletions_}) TRY(batcher->Flush());
    return context_.Note(key, noted, remembered.bytes());
  }

 private:
  static constexpr std::size_t kRevisionsAtOnce = 100;

  [[nodiscard]] bool Updates() const {
    return context_.policy.updates || context_.policy.merge_new_columns || context_.policy.inherit_from_table;
  }

  [[nodiscard]] std::string_view Relative(std::string_view location) const {
    return location.substr(table_.location.size());
  }

  PartitionMemory::Entry EntryOf(const InferredPartition& partition) {
    return {descriptors_.Of(*partition.layout).text, partition.totals};
  }

  Result<> ListExisting() {
    Json request = address_;
    request.Set("ExcludeColumnSchema", true);
    request.Set("MaxResults", 1000);
    return glue::ForEachItem(
        context_.client, "GetPartitions", std::move(request), "Partitions", [&](Json& listed) -> Result<> {
          const Json& storage = listed["StorageDescriptor"];
          ExistingPartition& partition =
              existing_.emplace_back(listed["Values"].texts(), ComparableLocation(storage["Location"].text()),
                                     storage["Parameters"]["typeOfData"].is_string());
          // An interrupted change of keys leaves a location under both its old and its new values.
          const auto [here, is_first] = by_location_.emplace(partition.location, &partition);
          if (!is_first && here->second->values.size() != keys_.size()) here->second = &partition;
          by_values_.emplace(Joined(partition.values), &partition);
          return {};
        });
  }

  // The values under the table's own keys; nothing if the folder does not fit them.
  [[nodiscard]] std::optional<Values> ValuesOf(const InferredPartition& partition) const {
    const auto is_value = [](const std::string& value) { return value != catalog::kDefaultPartition; };
    Values values;
    bool fits = !keys_.empty() && !table_.keys.empty();
    std::ptrdiff_t placed = 0;
    for (std::size_t i = 0; fits && i < keys_.size(); ++i) {
      const auto& source = state_.key_sources[i];
      const std::string& value = values.emplace_back(source ? partition.values[*source] : catalog::kDefaultPartition);
      placed += is_value(value) ? 1 : 0;
      fits = value.size() <= kMaxValueLength &&
             (keys_[i].order == catalog::KeyOrder::kText ||
              !catalog::EncodeSegment(keys_[i].order, value).starts_with(catalog::kIllTypedTag));
    }
    if (fits && placed == std::ranges::count_if(partition.values, is_value)) return values;
    return std::nullopt;
  }

  static Json Definition(Json storage, const InferredPartition& partition, const Totals& totals, const Values& values) {
    storage.Set("Location", partition.location);
    SetCounts(storage.At("Parameters"), totals);
    Json definition = catalog::Reply("Values", values);
    definition.Set("StorageDescriptor", std::move(storage));
    definition.Set("Parameters", Json::Object{});
    return definition;
  }

  [[nodiscard]] Absence AbsenceOf(const ExistingPartition& partition) const {
    const bool is_in_table = partition.location.starts_with(ComparableLocation(table_.location));
    return is_in_table ? AbsenceAt(*context_.survey, partition.location) : Absence::kUnknown;
  }

  // Its key in the memory. A partition may be located at a file.
  [[nodiscard]] std::string_view PlaceOf(const ExistingPartition& partition) const {
    if (!partition.location.starts_with(table_.location)) return partition.location;
    const std::string_view relative = Relative(partition.location);
    return relative.substr(0, relative.size() - (table_.is_at_files ? 1 : 0));
  }

  // A partition that a crawl added goes with its data: all of it can be inferred again. One that is excluded, or that a
  // person added and where no file lies, goes only under DELETE_FROM_DATABASE.
  Result<> RetireUnclaimed(std::vector<Revision>& revisions, const PartitionMemory& memory,
                           PartitionMemory::Writer& remembered) {
    const OnDelete on_delete = context_.policy.on_delete;
    for (const ExistingPartition& partition : existing_) {
      if (partition.is_claimed) continue;
      const bool is_outdated = partition.values.size() != keys_.size();
      const bool is_superseded = is_outdated && (keys_.empty() || by_location_[partition.location] != &partition);
      // Under LOG, one whose files are still there is not given up to a new reading of the folders.
      const FolderSummary* folder =
          Updates() || context_.survey == nullptr ? nullptr : context_.survey->Find(partition.location);
      const Absence absence = folder != nullptr && folder->has_data() ? Absence::kUnknown : AbsenceOf(partition);
      const bool is_gone =
          absence != Absence::kUnknown && (partition.is_crawled || context_.survey->Below(partition.location).empty());
      const bool goes_by_default =
          partition.is_crawled && absence == Absence::kGone && on_delete == OnDelete::kDeprecate;
      if (is_superseded || goes_by_default || (is_gone && on_delete == OnDelete::kDelete)) {
        report_.deleted.Add(partition.values);
        TRY(deletions_.Add(catalog::Reply("Values", partition.values)));
        continue;
      }
      if (is_gone) report_.missing.Add(partition.values);
      if (const auto* entry = memory.Find(PlaceOf(partition))) remembered.Add(PlaceOf(partition), *entry);
      if (partition.values.size() < keys_.size()) {
        revisions.push_back({&partition, partition.values});
        revisions.back().values.resize(keys_.size(), std::string(catalog::kDefaultPartition));
      }
    }
    return {};
  }

  Result<std::unordered_map<std::string, Json>> Fetch(std::span<const Revision> revisions) {
    std::unordered_map<std::string, Json> fetched;
    Json request = address_;
    for (const Revision& revision : revisions)
      request.At("PartitionsToGet").Append(catalog::Reply("Values", revision.existing->values));
    while (!request["PartitionsToGet"].items().empty()) {
      Json reply = TRY(context_.client.Call("BatchGetPartition", request));
      if (reply["Partitions"].items().empty() && !reply["UnprocessedKeys"].items().empty()) {
        return Fail(ErrorKind::kUnavailable, "the catalog returns none of the partitions asked for").Fix("crawl again");
      }
      for (Json& partition : reply.At("Partitions").MutableItems()) {
        std::string values = Joined(partition["Values"].texts());
        fetched.emplace(std::move(values), std::move(partition));
      }
      request.Set("PartitionsToGet", reply.Take("UnprocessedKeys"));
    }
    return fetched;
  }

  Json Revised(const Json& current, const Revision& revision, const PartitionMemory& memory) {
    if (revision.inferred == nullptr) return current;
    const InferredPartition& partition = *revision.inferred;
    const auto definition = [&](const PartitionMemory::Entry& entry) {
      Json& storage = parsed_[entry.descriptor.begin()];
      if (!storage) storage = Json::Parse(entry.descriptor).value_or(Json());
      return Definition(storage, partition, entry.totals, revision.existing->values);
    };
    const PartitionMemory::Entry* before = memory.Find(Relative(partition.location));
    const Json inferred = definition(EntryOf(partition));
    // One that a crawl wrote but that is not remembered has no edits that could be known.
    const Json base = before != nullptr ? definition(*before)
                      : revision.existing->is_crawled
                          ? catalog::Reply("StorageDescriptor", current["StorageDescriptor"])
                          : Json();
    Json merged = MergeDefinition(
        base, current, inferred,
        {partition.layout->binding, context_.policy.merge_new_columns && partition.layout->self_describing});
    Json& storage = merged.At("StorageDescriptor");
    if (context_.policy.inherit_from_table) {
      for (const char* member : kReadingMembers) storage.Set(member, inferred["StorageDescriptor"][member]);
      storage.Set("Columns", inferred["StorageDescriptor"]["Columns"]);
    }
    if (revision.existing->location != ComparableLocation(partition.location))
      storage.Set("Location", partition.location);
    // It stays known as a person's.
    if (!revision.existing->is_crawled) storage.At("Parameters").Take("typeOfData");
    return merged;
  }

  Result<> Revise(std::span<const Revision> revisions, const PartitionMemory& memory) {
    auto fetched = TRY(Fetch(revisions));
    for (const Revision& revision : revisions) {
      const Json& current = fetched[Joined(revision.existing->values)];
      if (!current) continue;
      Json revised = Revised(current, revision, memory);
      revised.Set("Values", revision.values);
      if (revised == current) continue;
      report_.updated.Add(revision.values);
      if (revision.values == revision.existing->values) {
        Json entry = catalog::Reply("PartitionInput", std::move(revised));
        entry.Set("PartitionValueList", revision.values);
        TRY(updates_.Add(std::move(entry)));
      } else {
        // Glue does not let an update change the values. The new one is written before the old one goes.
        TRY(creations_.Add(std::move(revised)));
        superseded_.push_back(revision.existing);
      }
    }
    TRY(creations_.Flush());
    for (const ExistingPartition* old : std::exchange(superseded_, {}))
      TRY(deletions_.Add(catalog::Reply("Values", old->values)));
    return {};
  }

  static constexpr std::size_t kMaxValueLength = 1024;

  const SyncContext& context_;
  InferredTable& table_;
  const TableState& state_;
  TableReport& report_;
  Json address_;
  glue::Batcher creations_;
  glue::Batcher updates_;
  glue::Batcher deletions_;
  std::vector<catalog::PartitionKey> keys_;
  std::deque<ExistingPartition> existing_;
  std::unordered_map<std::string_view, ExistingPartition*> by_location_;
  std::unordered_map<std::string, ExistingPartition*> by_values_;
  std::vector<const ExistingPartition*> superseded_;
  PartitionDescriptors descriptors_{table_, state_, context_.policy.inherit_from_table};
  std::unordered_map<const char*, Json> parsed_;
};

}  // namespace

Result<> SyncPartitions(const SyncContext& context, InferredTable& table, const TableState& state,
                        TableReport& report) {
  return PartitionSync(context, table, state, report).Run();
}

}  // namespace limno::crawl
