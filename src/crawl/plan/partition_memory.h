#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "crawl/scan/folder_summary.h"

namespace limno::crawl {

// What was last inferred for each partition of a table, so that unchanged ones are neither read nor written, and
// changed ones can be told from edited ones.
class PartitionMemory {
 public:
  struct Entry {
    std::string_view descriptor;  // JSON, without location and counts. Few are distinct.
    Totals totals;

    bool operator==(const Entry&) const = default;
  };

  // `bytes` must outlive this. Damaged ones give an empty memory.
  explicit PartitionMemory(std::string_view bytes);

  [[nodiscard]] const Entry* Find(std::string_view location) const;

  class Writer {
   public:
    // The descriptor's text must outlive the writer.
    void Add(std::string_view location, const Entry& entry);
    [[nodiscard]] const std::string& bytes() const { return bytes_; }

   private:
    std::unordered_map<const char*, std::size_t> numbers_;
    std::string bytes_;
  };

 private:
  std::unordered_map<std::string_view, Entry> entries_;
};

}  // namespace limno::crawl
