#include "crawl/describe/finding_list.h"

namespace limno::crawl {

void FindingList::Add(const Note& note, const FolderSummary& folder, const FileGroup& group, std::size_t detail) {
  Finding& finding = findings_[note];
  finding.file_count += group.totals.files;
  std::uint64_t left = group.totals.files;
  if (finding.examples.size() == Finding::kMaxExamples) return;
  folder.VisitFiles([&](const FileEntry& file) {
    if (file.verdict != group.verdict) return true;
    std::string& example = finding.examples.emplace_back(folder.url() + file.object.name);
    if (detail < file.details.size() && !file.details[detail].empty()) example += " (" + file.details[detail] + ")";
    return --left > 0 && finding.examples.size() < Finding::kMaxExamples;
  });
}

void FindingList::Add(const Note& note, const Part& part, std::size_t detail) {
  Add(note, *part.folder, *part.group, detail);
}

void FindingList::Add(const Note& note, std::span<const Part> parts) {
  for (const Part& part : parts) Add(note, part);
}

void FindingList::Add(const Note& note, std::string example, std::uint64_t file_count) {
  Finding& finding = findings_[note];
  finding.file_count += file_count;
  if (finding.examples.size() < Finding::kMaxExamples) finding.examples.push_back(std::move(example));
}

void FindingList::Add(const FindingList& other) {
  for (const auto& [note, finding] : other.findings_) {
    for (const std::string& example : finding.examples) Add(note, example, 0);
    findings_[note].file_count += finding.file_count;
  }
}

void FindingList::AppendTo(std::vector<Finding>& findings, const std::string& table) const {
  for (const auto& [note, finding] : findings_) findings.push_back({note, table, finding.file_count, finding.examples});
}

}  // namespace limno::crawl
