#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "classify/csv/text_source.h"

namespace limno::classify {

// A file that is one JSON object with one main list of objects in it.
struct JsonOutline {
  struct List {
    std::vector<std::string> path;  // The names of the members that lead to it.
    std::uint64_t records = 0;
    std::uint64_t bytes = 0;
  };

  List list;
  std::string skeleton;            // The document with that list empty. It is small, and not checked to be valid.
  std::vector<std::string> names;  // Of the other members of the objects around the list.
  std::uint64_t bytes = 0;         // That were read.
  bool spans_lines = false;
};

// Reads the source in bounded memory. Nullopt for any other file, and for one with much beside the list.
// A list that is still open after `most_bytes` is taken to run to the end.
Result<std::optional<JsonOutline>> OutlineDocument(csv::TextSource& source, std::uint64_t most_bytes = UINT64_MAX);

// Such as `data` and `results`, which say nothing but that the records are here.
bool IsNameOfPayload(std::string_view name);

}  // namespace limno::classify
