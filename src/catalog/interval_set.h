#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace limno::catalog {

// A set of byte strings, as sorted half-open intervals that do not touch.
class IntervalSet {
 public:
  struct Interval {
    std::string from;
    std::string end;
  };

  IntervalSet() = default;
  explicit IntervalSet(std::vector<Interval> intervals);

  [[nodiscard]] const std::vector<Interval>& intervals() const { return intervals_; }
  [[nodiscard]] bool Contains(std::string_view bytes) const;
  // All of `whole` that is not in this set.
  [[nodiscard]] IntervalSet ComplementIn(const Interval& whole) const;

 private:
  std::vector<Interval> intervals_;
};

}  // namespace limno::catalog
