#pragma once

#include <cstdint>
#include <string_view>

namespace limno::classify {

// Where a JSON value ends, told from its brackets and quotes alone.
struct JsonExtent {
  enum Status : std::uint8_t { kWhole, kUnfinished, kMalformed, kTooDeep };

  Status status = kWhole;
  std::size_t size = 0;  // Only of a whole value.
};

// Measures the value that the text starts with. A number or word that runs to the text's end is unfinished.
JsonExtent MeasureJsonValue(std::string_view text);

}  // namespace limno::classify
