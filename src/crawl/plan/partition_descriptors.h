#pragma once

#include <array>
#include <map>
#include <string>
#include <tuple>
#include <unordered_map>

#include "crawl/plan/partition_columns.h"
#include "crawl/plan/partition_sync.h"

namespace limno::crawl {

// The members of a storage descriptor that say how files are read.
constexpr std::array kReadingMembers = {"InputFormat", "OutputFormat", "SerdeInfo"};

// The storage descriptors of one table's partitions, without locations and counts. A partition is read as its own
// files need, with the edits that were made to how its table is read. Each distinct descriptor is made once.
class PartitionDescriptors {
 public:
  struct Descriptor {
    Json storage;  // Its large members are raw text, which is cheap to copy and to store.
    std::string text;
  };

  PartitionDescriptors(const InferredTable& table, const TableState& state, bool inherits)
      : table_(table), state_(state), inherits_(inherits), columns_(state.after["StorageDescriptor"]["Columns"]) {}

  const Descriptor& Of(const classify::Classification& layout);

 private:
  [[nodiscard]] Descriptor Make(const classify::Classification& layout,
                                const PartitionColumns::OwnTypes& own_types) const;

  const InferredTable& table_;
  const TableState& state_;
  bool inherits_;
  PartitionColumns columns_;
  std::unordered_map<const classify::Classification*, const Descriptor*> by_layout_;
  std::map<std::tuple<std::string, objects::Compression, classify::Storage, PartitionColumns::OwnTypes>, Descriptor>
      distinct_;
};

}  // namespace limno::crawl
