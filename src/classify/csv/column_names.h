#pragma once

#include <span>
#include <string>
#include <vector>

namespace limno::classify::csv {

// `count` names that a catalog accepts: lower case, one line, valid UTF-8, at most 255 bytes, and distinct.
// A blank or missing label gives col<index>, and a repeated one name_2.
std::vector<std::string> ColumnNames(std::span<const std::string> labels, std::size_t count);

}  // namespace limno::classify::csv
