#pragma once

#include <optional>

#include "classify/csv/options.h"
#include "classify/csv/rows.h"

namespace limno::classify::csv {

// A syntax, and the top of the file as it reads it.
struct Reading {
  Syntax syntax;
  Rows top;
};

// What the first line suggests.
Syntax GuessSyntax(Text head, const Options& options);

// That guess, if the first few rows bear it out and nothing suggests another.
std::optional<Reading> ReadPlainly(Text head, const Options& options);

// The syntax, of all that the text allows, that gives the most regular rows and the tidiest cells.
Reading SearchSyntax(Text head, const Options& options);

}  // namespace limno::classify::csv
