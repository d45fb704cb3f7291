#include "catalog/partition_filter.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace limno::catalog {
namespace {

using Node = PartitionFilter::Node;
using enum Node::Kind;

// Past this many, further keys and the gaps between ranges are left to the filter itself.
constexpr std::size_t kMaxRanges = 4096;

void MarkUsed(const Node& node, std::vector<bool>& used) {
  for (const Node& child : node.children) MarkUsed(child, used);
  if (node.kind == kAll || node.kind == kAny) return;
  used.resize(std::max(used.size(), node.key + 1));
  used[node.key] = true;
}

// SQL's LIKE. Going back to the last % alone is enough, so no pattern takes more than quadratic time.
bool IsLike(std::string_view text, std::string_view pattern) {
  const auto after_character = [&](std::size_t at) {
    ++at;
    while (at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0) == 0x80) ++at;
    return at;
  };
  std::size_t p = 0;
  std::optional<std::pair<std::size_t, std::size_t>> retry;
  for (std::size_t t = 0; t < text.size();) {
    if (p < pattern.size() && pattern[p] == '%') {
      retry = {++p, t};
    } else if (p < pattern.size() && (pattern[p] == '_' || pattern[p] == text[t])) {
      t = pattern[p++] == '_' ? after_character(t) : t + 1;
    } else if (retry) {
      p = retry->first;
      t = retry->second = after_character(retry->second);
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('%', p) == std::string_view::npos;
}

bool Evaluate(const Node& node, std::span<const std::string_view> segments) {
  const auto holds = [&](const Node& child) { return Evaluate(child, segments); };
  if (node.kind == kAll) return std::ranges::all_of(node.children, holds);
  if (node.kind == kAny) return std::ranges::any_of(node.children, holds);
  if (!node.segments.Contains(segments[node.key])) return false;
  return node.kind == kIn || IsLike(SegmentText(segments[node.key]), node.pattern) == (node.kind == kLike);
}

// What all, or any, of the sets hold. An intersection is made from the union of the gaps, since intersecting one set
// after another takes quadratic time.
IntervalSet Combine(Node::Kind kind, std::span<const IntervalSet> sets) {
  const auto as_needed = [kind](const IntervalSet& set) {
    return kind == kAll ? set.ComplementIn({"", {kAfterSegment}}) : set;
  };
  std::vector<IntervalSet::Interval> all;
  for (const IntervalSet& set : sets) all.append_range(as_needed(set).intervals());
  return as_needed(IntervalSet(std::move(all)));
}

// Makes one test of sibling comparisons of a key, so that Spark's chain of a thousand ORs costs a row one search.
void MergeComparisons(Node& node) {
  if (node.children.empty()) return;
  std::map<std::size_t, std::vector<IntervalSet>> by_key;
  std::vector<Node> others;
  for (Node& child : node.children) {
    MergeComparisons(child);
    if (child.kind == kIn) {
      by_key[child.key].push_back(std::move(child.segments));
    } else {
      others.push_back(std::move(child));
    }
  }
  node.children.clear();
  for (auto& [key, sets] : by_key) {
    node.children.push_back(
        {.kind = kIn, .key = key, .segments = sets.size() == 1 ? std::move(sets[0]) : Combine(node.kind, sets)});
  }
  std::ranges::move(others, std::back_inserter(node.children));
}

// Holds the segments that one key may have in a match; nothing if the expression leaves it free.
std::optional<IntervalSet> Bounds(const Node& node, std::size_t key) {
  if (node.kind != kAll && node.kind != kAny) return node.key == key ? std::optional(node.segments) : std::nullopt;
  std::vector<IntervalSet> sets;
  for (const Node& child : node.children) {
    if (auto bounds = Bounds(child, key)) sets.push_back(*std::move(bounds));
  }
  if (node.kind == kAll ? sets.empty() : sets.size() < node.children.size()) return std::nullopt;
  IntervalSet bounds = Combine(node.kind, sets);
  if (bounds.intervals().size() <= kMaxRanges) return bounds;
  return IntervalSet({{bounds.intervals().front().from, bounds.intervals().back().end}});
}

bool IsOneValue(const IntervalSet::Interval& interval) {
  return interval.from.ends_with('\0') && interval.end == interval.from + kAfterSegment;
}

}  // namespace

PartitionFilter::PartitionFilter(Node root, std::span<const PartitionKey> keys) : root_(std::move(root)), keys_(keys) {
  MergeComparisons(root_);
  MarkUsed(root_, used_);
  segments_.resize(used_.size());
}

Result<bool> PartitionFilter::Matches(std::string_view stored_key) const {
  for (std::size_t i = 0; i < used_.size(); ++i) {
    segments_[i] = TakeSegment(stored_key);
    if (used_[i] && segments_[i].starts_with(kIllTypedTag)) {
      return Fail(ErrorKind::kInvalidInput, "For input string: \"{}\" is not {}.", SegmentText(segments_[i]),
                  OrderNoun(keys_[i].order))
          .Code("InvalidStateException");
    }
  }
  return Evaluate(root_, segments_);
}

PartitionFilter::Plan PartitionFilter::PlanFor(std::span<const std::size_t> sorted_by) const {
  Plan plan;
  std::vector<std::string> prefixes = {""};
  for (const std::size_t key : sorted_by) {
    const auto bounds = Bounds(root_, key);
    if (!bounds || (plan.selectivity > 0 && prefixes.size() * bounds->intervals().size() > kMaxRanges)) break;
    const bool fixed = std::ranges::all_of(bounds->intervals(), IsOneValue);
    std::vector<std::string> longer;
    for (const std::string& prefix : prefixes) {
      // An ill-typed value must be met, so that it fails the call rather than go missing from its answer.
      if (keys_[key].order != KeyOrder::kText) plan.ranges.push_back(KeyRange::Prefix(prefix + kIllTypedTag));
      for (const auto& interval : bounds->intervals()) {
        if (IsOneValue(interval)) {
          longer.push_back(prefix + interval.from);
        } else {
          plan.ranges.push_back({prefix + interval.from, prefix + interval.end});
        }
      }
    }
    prefixes = std::move(longer);
    plan.selectivity += fixed ? 2 : 1;
    if (!fixed) break;
  }
  for (const std::string& prefix : prefixes) plan.ranges.push_back({prefix, prefix + kAfterSegment});
  std::ranges::sort(plan.ranges, {}, &KeyRange::from);
  return plan;
}

PartitionFilter::Plan PartitionFilter::PlanForOwnOrder() const {
  std::vector<std::size_t> keys(keys_.size());
  std::ranges::iota(keys, 0);
  return PlanFor(keys);
}

}  // namespace limno::catalog
