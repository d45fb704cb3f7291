#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace limno::hive {

enum class Kind : std::uint8_t { kDatabase, kTable, kPartition, kFunction, kStatistics };
constexpr std::array<std::string_view, 5> kKindNames = {"databases", "tables", "partitions", "functions", "statistics"};

enum class Outcome : std::uint8_t {
  kCreated,
  kUpdated,
  kUnchanged,
  kKept,     // The catalog has another definition, which stays.
  kRefused,  // The catalog does not accept it.
};
constexpr std::array<std::string_view, 5> kOutcomeNames = {"created", "updated", "unchanged", "kept", "refused"};

// Things that did not arrive as the metastore has them, for one reason.
struct Omission {
  static constexpr std::size_t kMaxNames = 1000;

  std::uint64_t count = 0;
  std::vector<std::string> names;
};

struct Report {
  std::string schema_version;  // Empty if the metastore does not record it.
  bool is_dry_run = false;
  std::array<std::array<std::uint64_t, kOutcomeNames.size()>, kKindNames.size()> counts{};
  std::map<std::string, Omission, std::less<>> omissions;  // By reason.

  void Count(Kind kind, Outcome outcome) { ++counts[std::to_underlying(kind)][std::to_underlying(outcome)]; }
  void Omit(std::string_view reason, std::string name = "", std::uint64_t count = 1);
  [[nodiscard]] std::uint64_t Total(Outcome outcome) const;
};

Json ToJson(const Report& report);

}  // namespace limno::hive
