#include "catalog/interval_set.h"

#include <algorithm>

namespace limno::catalog {

IntervalSet::IntervalSet(std::vector<Interval> intervals) {
  std::ranges::sort(intervals, {}, &Interval::from);
  for (Interval& interval : intervals) {
    if (interval.from >= interval.end) continue;
    if (intervals_.empty() || intervals_.back().end < interval.from) {
      intervals_.push_back(std::move(interval));
    } else if (intervals_.back().end < interval.end) {
      intervals_.back().end = std::move(interval.end);
    }
  }
}

bool IntervalSet::Contains(std::string_view bytes) const {
  const auto first = std::ranges::partition_point(intervals_, [&](const Interval& it) { return it.end <= bytes; });
  return first != intervals_.end() && first->from <= bytes;
}

IntervalSet IntervalSet::ComplementIn(const Interval& whole) const {
  std::vector<Interval> gaps = {whole};
  for (const Interval& interval : intervals_) {
    gaps.back().end = std::min(interval.from, whole.end);
    gaps.push_back({std::max(interval.end, whole.from), whole.end});
  }
  return IntervalSet(std::move(gaps));
}

}  // namespace limno::catalog
