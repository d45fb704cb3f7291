#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "classify/table_root.h"
#include "crawl/scan/verdict.h"

namespace limno::crawl {

struct FileEntry {
  objects::ObjectInfo object;  // A folder that was not entered has a name that ends in a slash.
  const Verdict* verdict = nullptr;
  std::uint64_t records = 0;
  std::uint64_t record_size = 0;
  std::vector<std::string> details;  // For the classification's notes, or one for a verdict's reason.
};

struct Totals {
  std::uint64_t files = 0;
  std::uint64_t bytes = 0;
  std::uint64_t records = 0;
  std::uint64_t record_bytes = 0;  // Of all records, unpacked.

  static Totals Of(const FileEntry& file) {
    return {1, file.object.size, file.records, file.records * file.record_size};
  }
  Totals& operator+=(const Totals& other);
  bool operator==(const Totals&) const = default;
};

// The files of one folder that share a verdict.
struct FileGroup {
  const Verdict* verdict = nullptr;
  Totals totals;
};

// All that a crawl keeps of one folder. Grouping looks only at the groups; the files themselves are packed into some
// tens of bytes each, for naming them in findings and for the next crawl.
//
// A folder's summary depends on that folder alone. So the summaries of a lake merge by being put together, whichever
// threads or machines made them.
class FolderSummary {
 public:
  // `files` is sorted by name.
  FolderSummary(std::string url, std::span<const FileEntry> files);
  // The root of a table format, which stands for all below it.
  FolderSummary(std::string url, std::uint64_t stamp, std::vector<classify::RootTable> tables);

  [[nodiscard]] const std::string& url() const { return url_; }
  [[nodiscard]] const std::vector<FileGroup>& groups() const { return groups_; }  // In order of their first files.
  [[nodiscard]] const std::vector<classify::RootTable>& root_tables() const { return root_tables_; }
  [[nodiscard]] std::uint64_t root_stamp() const { return root_stamp_; }

  [[nodiscard]] bool has_data() const;
  // Changes when any of its files does.
  [[nodiscard]] std::uint64_t Digest(std::uint64_t seed) const;

  // In order of name, for as long as `visit` returns true.
  void VisitFiles(const std::function<bool(const FileEntry&)>& visit) const;

  // Verdicts are referred to by id. Decoding gives nothing if the bytes are damaged or a verdict is unknown.
  [[nodiscard]] std::string Encode() const;
  static std::optional<FolderSummary> Decode(std::string url, std::string_view bytes, const Verdicts& verdicts);

 private:
  std::string url_;
  std::vector<FileGroup> groups_;
  std::string packed_files_;
  std::uint64_t root_stamp_ = 0;
  std::vector<classify::RootTable> root_tables_;
};

}  // namespace limno::crawl
