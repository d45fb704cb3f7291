#include <algorithm>
#include <cstdlib>

#include "catalog/partition_filter.h"

// Whatever a filter matches must lie in the ranges of its plan.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace limno;
  using namespace catalog;
  const PartitionKey keys[] = {{"s", "string"}, {"n", "int"}, {"x", "decimal"}, {"d", "date"}, {"t", "timestamp"}};
  const auto filter = PartitionFilter::Parse({data, size}, keys);
  if (!filter) return 0;
  const std::size_t order[] = {0, 1, 2, 3, 4};
  const std::string values[] = {"ab", "06", "1.5", "2020-01-01", std::string(kDefaultPartition)};
  const std::string key = EncodePartitionKey(keys, values);
  const auto holds_key = [&](const KeyRange& range) { return range.from <= key && key < range.end; };
  if (filter->Matches(key).value_or(false) && std::ranges::none_of(filter->PlanFor(order).ranges, holds_key))
    std::abort();
  return 0;
}
