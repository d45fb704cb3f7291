#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace limno::catalog {

struct FilterToken {
  enum class Kind : std::uint8_t {
    kEnd,
    kSymbol,
    kWord,  // A name, keyword, number or date without quotes.
    kSingleQuoted,
    kDoubleQuoted,
    kBackquoted,
  };

  Kind kind = Kind::kEnd;
  std::string text;
};

enum class Quoting : std::uint8_t {
  kEscaped,    // A quote inside a string is doubled or follows a backslash.
  kUnescaped,  // As Trino 434 writes: a quote ends a string only where the expression can go on.
};

// The last token is kEnd.
Result<std::vector<FilterToken>> TokenizeFilter(std::string_view expression, Quoting quoting);

}  // namespace limno::catalog
