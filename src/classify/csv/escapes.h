#pragma once

#include <cstdint>
#include <string>

#include "classify/csv/scanner.h"

namespace limno::classify::csv {

// What the backslashes in a cell are, beyond those that the syntax undoes.
enum class Backslashes : std::uint8_t {
  kNone,
  kDumped,  // Each starts an escape that PostgreSQL or MySQL writes.
  kOther,
};

Backslashes BackslashesIn(const Cell& cell, const Syntax& syntax);

// The cell's value, with doubled quotes and escapes undone. Only in a dump is \n a line break.
std::string Unescape(const Cell& cell, const Syntax& syntax, bool is_dump = false);

}  // namespace limno::classify::csv
