#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace limno::classify {

struct PathStep {
  enum Kind : std::uint8_t { kMember, kIndex, kEveryElement, kEveryChild };

  Kind kind = kMember;
  std::string name;
  std::uint64_t index = 0;
};

using JsonPath = std::vector<PathStep>;

// Reads `$` followed by any of `.name`, `['name']`, `[3]`, `[*]` and `.*`.
Result<JsonPath> ParseJsonPath(std::string_view text);

}  // namespace limno::classify
