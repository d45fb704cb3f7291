#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "schema/type.h"

namespace limno::classify {

// A log whose owner chooses the fields, and whose header lists them: CloudFront, IIS and VPC flow logs.
struct ListedFields {
  std::string_view format;
  char separator = ' ';
  std::uint64_t header_lines = 0;
  schema::Schema columns;

  // These two agree. Further fields are tolerated.
  [[nodiscard]] std::string Regex() const;
  [[nodiscard]] bool Matches(std::string_view line) const;
};

// Nullopt unless the text is the start of such a log.
std::optional<ListedFields> FindListedFields(std::string_view opening);

}  // namespace limno::classify
