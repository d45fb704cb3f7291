#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "classify/classification.h"
#include "objects/object_store.h"

namespace limno::classify {

enum class TableFormat : std::uint8_t { kIceberg, kDelta, kHudi };

// Their classifications, in that order.
constexpr std::string_view kTableFormatNames[] = {"iceberg", "delta", "hudi"};

// A folder that an Iceberg, Delta Lake or Hudi table claims, with everything below it.
struct TableRoot {
  TableFormat format = TableFormat::kIceberg;
  std::string folder;
  objects::Listing metadata;  // Of the format's metadata folder.
  std::uint64_t stamp = 0;    // Changes with every commit, so an unchanged table need not be read again.
};

// One catalog table for a root. Merge-on-read Hudi has two.
// A Hudi table's Location must not end in a slash: Trino would wait for ever on its partitions.
struct RootTable {
  std::string name_suffix;  // "_ro", "_rt" or empty.
  Classification classification;
  // Only Hudi registers partitions: each one's folder below the root, with a trailing slash, and its values.
  std::vector<std::pair<std::string, std::vector<std::string>>> partitions;
};

}  // namespace limno::classify
