#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/finding.h"
#include "objects/compression.h"
#include "schema/type.h"

namespace limno::classify {

// Every classifier speaks of these.
using schema::Field;
using schema::Schema;
using schema::Type;
using schema::TypeKind;

// How engines find a column's values in a file.
enum class Binding : std::uint8_t { kByName, kByPosition };

// The classes and settings that an engine reads the file with. All empty if no engine can.
struct Storage {
  std::string input_format;
  std::string output_format;
  std::string serde;
  Parameters serde_parameters;
  Parameters table_parameters;

  auto operator<=>(const Storage&) const = default;
};

// What one delimited file says about its first row. The crawl settles the doubtful cases from the file's siblings.
enum class Header : std::uint8_t {
  kAbsent,    // The row looks like data, or a classifier says so. Columns are col0, col1, ...
  kPresent,   // Names stand above values of other types, or a classifier says so.
  kLikely,    // All columns are text, and the row looks like names. Columns are named from it.
  kUnlikely,  // All columns are text, and the row could be names but looks like data. Columns are col0, col1, ...
};

// The layout of delimited text. The crawl chooses the SerDe from it, since one choice must serve a whole folder.
struct Dialect {
  std::string delimiter;  // One byte, or else there is a note. Empty for a single column.
  char quote = '"';
  char escape = '\0';   // Only if the file escapes with something other than a doubled quote.
  bool quoted = false;  // Some data field is quoted, so only OpenCSVSerde reads it.
  bool all_quoted = false;
  std::string plain_marks;         // The quotes and escapes of other dialects that are ordinary text here.
  char comment = '\0';             // Starts the comment lines that were seen.
  std::uint32_t title_lines = 0;   // Lines above the header or, without one, above the first record.
  std::uint32_t header_lines = 0;  // Lines from there to the first record.
  std::uint32_t footer_lines = 0;
  Header header = Header::kAbsent;
  std::vector<std::string> first_row;        // As column names; only for kLikely and kUnlikely.
  std::optional<std::string> null_spelling;  // Such as NA, if the file has one.
  std::string forced_serde;                  // From a custom classifier: OpenCSVSerDe or LazySimpleSerDe.
  std::string encoding;                      // As iconv names it; empty for UTF-8.
  bool aligned = false;                      // A run of spaces is one delimiter, which no SerDe knows.

  bool operator==(const Dialect&) const = default;
};

// What a column's values show about those among them that read both ways, as 1,234 and 01/02/2024 do.
struct Spelling {
  bool decimal_comma = false;
  bool decimal_point = false;
  bool day_first = false;
  bool month_first = false;

  bool operator==(const Spelling&) const = default;
};

// What Limno's own readers need to know of a file, and no engine does.
struct Reading {
  // Empty, or one for each column. Only a column with an `inferred` type has one that says anything.
  std::vector<Spelling> spellings;
  Parameters settings;  // Each format has its own.

  bool operator==(const Reading&) const = default;
};

// What a file is. It holds nothing that is particular to one file, so that a lake has few distinct ones.
struct Classification {
  std::string format;  // The table parameter `classification`: csv, json, parquet, ...
  objects::Compression compression = objects::Compression::kNone;
  Binding binding = Binding::kByName;
  // Whether the file itself fixes its types, as Parquet does. Text is parsed as whatever type the table declares.
  bool self_describing = false;
  Schema columns;
  Storage storage;  // For delimited text it follows from `dialect`, and is empty here.
  std::optional<Dialect> dialect;
  std::set<std::string> timestamp_formats;  // Joda patterns that the timestamp columns need beyond the defaults.
  std::vector<Note> notes;

  Reading reading;

  // Only for the root of an Iceberg, Delta or Hudi table.
  Schema partition_keys;
  std::vector<Parameters> column_parameters;  // Empty, or one for each column.

  bool operator==(const Classification&) const = default;
};

// A binary form for the crawl's memory. Equal classifications give equal bytes.
std::string Encode(const Classification& classification);
std::optional<Classification> DecodeClassification(std::string_view bytes);

}  // namespace limno::classify
