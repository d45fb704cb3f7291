#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "crawl/describe/inferred_table.h"
#include "crawl/plan/column_sources.h"
#include "crawl/plan/partition_columns.h"

namespace limno::crawl {

// Glue lists a JSON table's columns in this setting. No SerDe reads it, and on partitions each new column would change
// it.
constexpr std::string_view kJsonPaths = "paths";

struct TableState {
  const std::optional<catalog::Table>& before;  // Nothing for a new table.
  const catalog::Table& after;
  const catalog::Table& base;  // What `after` would be without edits.
  Sources key_sources;
};

// The storage descriptors of one table's partitions, without locations and counts. A partition is read as its own
// files need, with the edits that were made to how its table is read. Each distinct descriptor is made once.
class PartitionDescriptors {
 public:
  // The descriptors are kept in `made`.
  PartitionDescriptors(const InferredTable& table, const TableState& state, bool inherits,
                       std::deque<catalog::Storage>& made)
      : table_(table), state_(state), inherits_(inherits), columns_(state.after.storage.columns), made_(made) {}

  const catalog::Storage& Of(const classify::Classification& layout);

 private:
  [[nodiscard]] catalog::Storage Make(const classify::Classification& layout,
                                      const PartitionColumns::OwnTypes& own_types) const;

  using Traits = std::tuple<std::string, objects::Compression, classify::Storage, PartitionColumns::OwnTypes>;

  const InferredTable& table_;
  const TableState& state_;
  bool inherits_;
  PartitionColumns columns_;
  std::deque<catalog::Storage>& made_;
  std::unordered_map<const classify::Classification*, const catalog::Storage*> by_layout_;
  std::map<Traits, const catalog::Storage*> by_traits_;
};

}  // namespace limno::crawl
