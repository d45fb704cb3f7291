#pragma once

#include <map>
#include <ranges>
#include <span>

#include "base/finding.h"
#include "crawl/group/tree.h"

namespace limno::crawl {

// With a verdict, those files of one folder that have it. Without, one file, or all that a table has in and below a
// folder.
struct FileSet {
  std::string url;
  std::uint64_t verdict = 0;

  auto operator<=>(const FileSet&) const = default;
};

// A finding, and every file that it is about.
struct CoveredFinding {
  Finding finding;
  std::vector<FileSet> files;
};

// Collects findings, folding those with the same note. Files are unpacked only while examples are still wanted.
class FindingList {
 public:
  static constexpr std::size_t kNoDetail = -1;

  // About all files of a group. `detail` picks which of each file's details follows its URL.
  void Add(const Note& note, const FolderSummary& folder, const FileGroup& group, std::size_t detail = kNoDetail);
  void Add(const Note& note, const Part& part, std::size_t detail = kNoDetail);
  void Add(const Note& note, std::span<const Part> parts);
  void Add(const Note& note, std::string url, std::uint64_t file_count = 1);
  void Add(const CoveredFinding& other);
  void Add(const FindingList& other);

  [[nodiscard]] std::vector<Note> notes() const { return {std::from_range, std::views::keys(findings_)}; }
  [[nodiscard]] std::vector<CoveredFinding> Covered(const std::string& table = "") const;
  void AppendTo(std::vector<Finding>& findings, const std::string& table) const;

 private:
  CoveredFinding& EntryOf(const Note& note);

  std::map<Note, CoveredFinding> findings_;
};

}  // namespace limno::crawl
