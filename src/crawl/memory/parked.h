#pragma once

#include <map>

#include "base/clock.h"
#include "catalog/types.h"
#include "crawl/memory/stored_list.h"

namespace limno::crawl {

// A partition that left its table with its data, and what people had added to it.
struct ParkedPartition {
  catalog::Partition edited;
  catalog::Partition base;  // What it would have been without edits.
  std::vector<catalog::ColumnStatistics> statistics;

  static constexpr auto Members() {
    return std::tuple{Required("Edited", &ParkedPartition::edited), Required("Base", &ParkedPartition::base),
                      Member{"Statistics", &ParkedPartition::statistics}};
  }
};

// Those of one table, by location. They wait there in case the data returns, as it does after an overwrite.
class ParkedPartitions {
 public:
  static constexpr Millis kKeptFor = 90 * kDay;

  static Result<ParkedPartitions> Read(catalog::Transaction& store, std::string_view database, std::string_view table);

  void Park(std::string_view location, const ParkedPartition& partition, Millis now);
  Result<std::optional<ParkedPartition>> Take(std::string_view location);

  // The list as it is now, without those that have waited too long.
  [[nodiscard]] ListUpdate Update(Millis now) const;

 private:
  explicit ParkedPartitions(StoredList stored) : stored_(std::move(stored)) {}

  struct Entry {
    Millis since = 0;
    std::string json;
  };

  StoredList stored_;
  std::map<std::string, Entry, std::less<>> entries_;
};

}  // namespace limno::crawl
