#pragma once

#include <string_view>

#include "rows/value.h"

namespace limno::rows {

// Parses one value, keeping the spelling of its numbers. Returns why it could not, or nothing.
// The text is padded as Content's views are. The value lasts until this thread's next call.
std::string_view ParseJson(std::string_view text, Value& value);

constexpr std::string_view kNotJson = "it is not valid JSON";

}  // namespace limno::rows
