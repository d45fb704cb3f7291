#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "crawl/group/tree.h"

namespace limno::crawl {

// Collects findings, folding those with the same note. Files are unpacked only while examples are still wanted.
class FindingList {
 public:
  static constexpr std::size_t kNoDetail = -1;

  // About all files of a group. `detail` picks which of each file's details follows its URL.
  void Add(const Note& note, const FolderSummary& folder, const FileGroup& group, std::size_t detail = kNoDetail);
  void Add(const Note& note, const Part& part, std::size_t detail = kNoDetail);
  void Add(const Note& note, std::span<const Part> parts);
  void Add(const Note& note, std::string example, std::uint64_t file_count = 1);

  void Add(const FindingList& other);

  void AppendTo(std::vector<Finding>& findings, const std::string& table) const;

 private:
  std::map<Note, Finding> findings_;
};

}  // namespace limno::crawl
