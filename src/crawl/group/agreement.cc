#include "crawl/group/agreement.h"

#include <algorithm>
#include <map>

namespace limno::crawl {
namespace {

double Similarity(const ColumnSet& a, const ColumnSet& b) {
  const std::size_t shared = CountShared(a, b);
  return shared == 0 ? 0 : static_cast<double>(shared) / static_cast<double>(a.size() + b.size() - shared);
}

// The names that more than half of the siblings have. Any cluster that is large enough shares no others.
ColumnSet UsualNames(std::span<const Offers> siblings) {
  std::map<std::uint32_t, std::size_t> counts;
  for (const Offers& offers : siblings) {
    ColumnSet names;
    for (const ColumnSet& offer : offers) names = Union(names, offer);
    for (const std::uint32_t name : names) ++counts[name];
  }
  ColumnSet usual;
  for (const auto& [name, count] : counts) {
    if (2 * count > siblings.size()) usual.push_back(name);
  }
  return usual;
}

}  // namespace

std::vector<std::size_t> AgreeingSiblings(std::span<const Offers> siblings) {
  struct Candidate {
    std::size_t index;
    const ColumnSet* names;
    double similarity;
  };
  const ColumnSet usual = UsualNames(siblings);
  std::vector<Candidate> candidates;
  for (std::size_t i = 0; i < siblings.size(); ++i) {
    const auto best =
        std::ranges::max_element(siblings[i], {}, [&](const ColumnSet& offer) { return Similarity(offer, usual); });
    if (best != siblings[i].end() && !best->empty()) candidates.push_back({i, &*best, Similarity(*best, usual)});
  }
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::similarity);

  std::vector<std::size_t> cluster;
  ColumnSet shared;
  ColumnSet in_all;
  for (const Candidate& candidate : candidates) {
    ColumnSet new_shared = cluster.empty() ? *candidate.names : Intersection(shared, *candidate.names);
    ColumnSet new_in_all = Union(in_all, *candidate.names);
    if (!IsMost(new_shared.size(), new_in_all.size())) continue;
    shared = std::move(new_shared);
    in_all = std::move(new_in_all);
    cluster.push_back(candidate.index);
  }
  if (cluster.size() < 2 || !IsMost(cluster.size(), siblings.size())) return {};
  std::ranges::sort(cluster);
  return cluster;
}

bool Agree(const Offers& a, const Offers& b) {
  return std::ranges::any_of(a, [&](const ColumnSet& x) {
    return std::ranges::any_of(b, [&](const ColumnSet& y) { return Similarity(x, y) > 0.7; });
  });
}

}  // namespace limno::crawl
