#include "crawl/plan/partition_descriptors.h"

#include "crawl/plan/definitions.h"

namespace limno::crawl {

const PartitionDescriptors::Descriptor& PartitionDescriptors::Of(const classify::Classification& layout) {
  const Descriptor*& known = by_layout_[&layout];
  if (known != nullptr) return *known;
  const auto own_types = inherits_ ? PartitionColumns::OwnTypes() : columns_.OwnTypesOf(layout);
  const auto [entry, is_new] = distinct_.try_emplace({layout.format, layout.compression, layout.storage, own_types});
  if (is_new) entry->second = Make(layout, own_types);
  return *(known = &entry->second);
}

PartitionDescriptors::Descriptor PartitionDescriptors::Make(const classify::Classification& layout,
                                                            const PartitionColumns::OwnTypes& own_types) const {
  const Json& of_table = state_.after["StorageDescriptor"];
  Json storage = StorageOf(layout, table_);
  for (const char* member : kReadingMembers) {
    if (inherits_) {
      storage.Set(member, of_table[member]);
    } else if (layout.storage.serde == table_.layout->storage.serde) {
      storage.Set(member, MergeValue(state_.base["StorageDescriptor"][member], of_table[member], storage[member]));
    }
  }
  // No SerDe reads `paths`, and a long one would be most of every listing of the partitions.
  constexpr std::size_t kMaxPathsLength = 2'000;
  if (storage["SerdeInfo"]["Parameters"]["paths"].text().size() > kMaxPathsLength)
    storage.At("SerdeInfo").At("Parameters").Take("paths");
  for (const char* member : {"NumberOfBuckets", "BucketColumns", "SortColumns"}) {
    if (of_table[member]) storage.Set(member, of_table[member]);
  }
  if (inherits_) storage.At("Parameters").Set("classification", state_.after["Parameters"]["classification"]);
  storage.Set("Columns", columns_.With(own_types));
  for (auto& [name, value] : storage.MutableMembers()) {
    if (name == "Columns" || name == "SerdeInfo") value = Json::Raw(value.Dump());
  }
  std::string text = storage.Dump();
  return {std::move(storage), std::move(text)};
}

}  // namespace limno::crawl
