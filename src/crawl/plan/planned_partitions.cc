#include "crawl/plan/planned_partitions.h"

#include "crawl/plan/definitions.h"

namespace limno::crawl {
namespace {

catalog::Partition Spelt(const PlannedPartitions::Plain& plain, const catalog::Values& values) {
  return PartitionDefinition(values, *plain.descriptor, plain.inferred->served_from(), plain.inferred->totals);
}

}  // namespace

void PlannedPartitions::Add(const Plain& partition, const catalog::Values& values) {
  if (values == partition.inferred->values) return additions_.push_back(partition);
  others_.push_back({.plain = partition, .values = values});
}

void PlannedPartitions::Replace(Seen before, const Plain& after, catalog::Time creation_time) {
  catalog::Values values = before.values;
  others_.push_back({std::move(before), after, std::move(values), creation_time});
}

void PlannedPartitions::Change(catalog::PartitionChange change) {
  Other& other = others_.emplace_back(std::move(change.before));
  if (change.after) other.whole = std::make_unique<catalog::Partition>(*std::move(change.after));
  other.statistics = std::move(change.statistics);
}

catalog::PartitionChange PlannedPartitions::operator[](std::size_t index) const {
  if (index < additions_.size()) return {.after = Spelt(additions_[index], additions_[index].inferred->values)};
  const Other& other = others_[index - additions_.size()];
  catalog::PartitionChange change{.before = other.before, .statistics = other.statistics};
  if (other.whole) change.after = *other.whole;
  if (other.plain.inferred != nullptr) {
    change.after = Spelt(other.plain, other.values);
    change.after->creation_time = other.creation_time;
  }
  return change;
}

}  // namespace limno::crawl
