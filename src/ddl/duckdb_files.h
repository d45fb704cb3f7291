#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ddl/hive_table.h"

namespace limno::ddl {

// All that decides how DuckDB is to read a file.
struct FileReading {
  FileLayout layout;
  // For each of the table's columns, its position in the file. Empty if they are in the same order.
  std::vector<std::optional<std::size_t>> positions;
  std::string compression;  // As DuckDB names it; empty if the extension tells.

  // Of delimited text.
  bool is_taken_whole = false;  // It is split in SQL, since read_csv would get it wrong.
  bool has_blank_lines = false;
  bool repeats_header = false;
  bool is_aligned = false;
  bool is_spaced = false;  // Spaces follow each delimiter.
  char comment = '\0';     // Starts lines that are no rows.
  std::string encoding;

  bool operator==(const FileReading&) const = default;
};

// Files that one call reads.
struct FileBatch {
  FileReading reading;
  std::set<std::string> patterns;
  std::vector<const FilePlace*> places;  // Those in which they lie.
};

// The files that the last crawl found to be the table's. Where it knows none, or they are too many to name, a pattern
// stands for all of a folder's. The result points into the table.
Result<std::vector<FileBatch>> BatchFiles(const HiveTable& table);

// A location as DuckDB spells it.
std::string DuckDbPath(const std::string& location);

}  // namespace limno::ddl
