#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "crawl/group/tree.h"

namespace limno::crawl {

// Sorts files into kinds: those whose schemas are related enough to be one dataset.
class Kinds {
 public:
  struct Kind {
    const classify::Classification* leader = nullptr;  // Its most common member.
    ColumnSet columns;                                 // Of all its members.
    std::uint64_t files = 0;
  };

  // `combine` takes all files of one format as related, whatever their columns.
  Kinds(std::span<const Node* const> folders, ColumnSets& sets, bool combine);

  // The most common first.
  [[nodiscard]] const std::vector<Kind>& all() const { return kinds_; }
  [[nodiscard]] std::size_t Of(const Part& part) const { return kind_of_.at(part.file); }

  // Where several kinds share a folder, the most common of those that the table which exists there holds wins;
  // failing that, the one most like it.
  [[nodiscard]] std::size_t FavouredBy(const ColumnSet& existing) const;

 private:
  std::vector<Kind> kinds_;
  std::unordered_map<const classify::Classification*, std::size_t> kind_of_;
};

}  // namespace limno::crawl
