#include "crawl/plan/partition_memory.h"

#include "base/bytes.h"

namespace limno::crawl {

// A descriptor is written out where it is first used, and by its number after that.
PartitionMemory::PartitionMemory(std::string_view bytes) {
  std::vector<std::string_view> descriptors;
  ByteReader in(bytes);
  while (!in.empty()) {
    const std::string_view location = in.Sized();
    const std::uint64_t number = in.Varint();
    if (number == descriptors.size()) descriptors.push_back(in.Sized());
    if (number >= descriptors.size()) in.Fail();
    if (in.ok()) entries_[location] = {descriptors[number], {in.Varint(), in.Varint(), in.Varint(), in.Varint()}};
  }
  if (!in.ok()) entries_.clear();
}

const PartitionMemory::Entry* PartitionMemory::Find(std::string_view location) const {
  const auto found = entries_.find(location);
  return found == entries_.end() ? nullptr : &found->second;
}

void PartitionMemory::Writer::Add(std::string_view location, const Entry& entry) {
  AppendSized(bytes_, location);
  const auto [number, is_new] = numbers_.try_emplace(entry.descriptor.begin(), numbers_.size());
  AppendVarint(bytes_, number->second);
  if (is_new) AppendSized(bytes_, entry.descriptor);
  const Totals& totals = entry.totals;
  for (const std::uint64_t count : {totals.files, totals.bytes, totals.records, totals.record_bytes})
    AppendVarint(bytes_, count);
}

}  // namespace limno::crawl
