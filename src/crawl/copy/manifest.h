#pragma once

#include <string>
#include <vector>

#include "base/clock.h"
#include "crawl/convert/conversion.h"

// A copy's root holds, for each partition, a folder that never changes once a table points at it, and a manifest that
// lists those. To change a partition is to write another folder, and a manifest that the table then names.
//
//   orders-3f9a01bc/_limno-77d1c0de55aa9012.json
//   orders-3f9a01bc/dt=1/limno-0c5e7a11d2f3b490/part-9be2f1a07c33d851.parquet
namespace limno::crawl {

struct CopiedFile {
  std::uint64_t source = 0;  // A hash of all that decides which rows are read from its source file.
  std::string id;            // The same of all that decides its bytes. It is part of its name.
  FileOutcome outcome;
  std::vector<NarrowType> too_narrow;  // All that its source has shown to be.

  [[nodiscard]] std::string name() const { return "part-" + id + ".parquet"; }
  [[nodiscard]] std::string rejects_name() const { return "_rejects-" + id + ".jsonl"; }
  // Those of the two that were written.
  [[nodiscard]] std::vector<std::string> names() const;

  static constexpr auto Members() {
    return std::tuple{Required("Source", &CopiedFile::source), Required("Id", &CopiedFile::id),
                      Required("Outcome", &CopiedFile::outcome), Member{"TooNarrow", &CopiedFile::too_narrow}};
  }
};

struct CopiedFolder {
  std::string path;  // From the root.
  std::vector<CopiedFile> files;

  static constexpr auto Members() {
    return std::tuple{Required("Path", &CopiedFolder::path), Required("Files", &CopiedFolder::files)};
  }
};

// A folder that queries which began earlier may still be reading.
struct RetiredFolder {
  std::string path;
  Millis since = 0;

  static constexpr auto Members() {
    return std::tuple{Required("Path", &RetiredFolder::path), Required("Since", &RetiredFolder::since)};
  }
};

struct Manifest {
  std::vector<CopiedFolder> folders;
  std::vector<RetiredFolder> retired;

  static constexpr auto Members() {
    return std::tuple{Required("Folders", &Manifest::folders), Member{"Retired", &Manifest::retired}};
  }
};

// Keeps a folder without rows in being, since engines fail on a location that does not exist.
constexpr std::string_view kPlaceholder = "_limno-empty";

std::string NewManifestName();
bool IsManifestName(std::string_view name);

// Whether Limno gives a file in this folder of a copy such a name. No other is ever deleted.
bool IsOwnFile(std::string_view folder, std::string_view name);

}  // namespace limno::crawl
