#pragma once

#include <deque>
#include <memory>

#include "catalog/table_change.h"
#include "crawl/describe/inferred_table.h"

namespace limno::crawl {

// The changes of one table's partitions, in little memory: only an edited partition is held whole.
class PlannedPartitions {
 public:
  using Seen = catalog::PartitionChange::Seen;

  // A partition that is just as it was inferred.
  struct Plain {
    const InferredPartition* inferred = nullptr;
    const catalog::Storage* descriptor = nullptr;
  };

  // Where the descriptors of plain partitions are kept.
  std::deque<catalog::Storage>& descriptors() { return descriptors_; }

  void Add(const Plain& partition, const catalog::Values& values);
  void Replace(Seen before, const Plain& after, catalog::Time creation_time);
  void Change(catalog::PartitionChange change);

  [[nodiscard]] std::size_t size() const { return additions_.size() + others_.size(); }
  catalog::PartitionChange operator[](std::size_t index) const;

 private:
  struct Other {
    std::optional<Seen> before;
    Plain plain;
    catalog::Values values;
    catalog::Time creation_time;
    std::unique_ptr<catalog::Partition> whole;
    std::vector<catalog::ColumnStatistics> statistics;
  };

  std::deque<catalog::Storage> descriptors_;
  std::vector<Plain> additions_;  // Under the values that their folders spell.
  std::deque<Other> others_;
};

}  // namespace limno::crawl
