#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace limno {

enum class Severity {
  kInfo,     // Queries are right; a decision is worth knowing.
  kWarning,  // Queries return right rows, but something was guessed, is left out, or depends on the engine.
  kError,    // A query fails, or returns wrong rows, or misses some.
};

std::string_view SeverityName(Severity severity);
Severity SeverityNamed(std::string_view name);

// What is odd, without where. Every code is listed in docs/findings.md and keeps its meaning.
struct Note {
  std::string code;
  Severity severity = Severity::kWarning;
  std::string cause;
  std::string effect;  // What a query will do.
  std::string remedy;

  auto operator<=>(const Note&) const = default;
};

// A note about particular files. The CLI, the crawl log, --json and the console all render this record.
struct Finding {
  static constexpr std::size_t kMaxExamples = 5;

  Note note;
  std::string table;  // Empty for files that belong to none.
  std::uint64_t file_count = 0;
  std::vector<std::string> examples;  // URLs, each perhaps followed by a detail such as " (line 41)".

  bool operator==(const Finding&) const = default;
};

// The worst first, and then by table.
bool IsListedBefore(const Finding& a, const Finding& b);

// Joins findings with the same note and table, and sorts them, worst first. The input's order does not matter.
std::vector<Finding> FoldFindings(std::vector<Finding> findings);

Json ToJson(const Note& note);
Json ToJson(const Finding& finding);
Note NoteFromJson(const Json& json);
Finding FindingFromJson(const Json& json);

}  // namespace limno
