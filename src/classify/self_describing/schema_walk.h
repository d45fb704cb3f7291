#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/finding.h"
#include "base/result.h"
#include "schema/type.h"

namespace limno::classify {

// A source type that Hive has no exact match for.
struct Quirk {
  std::string_view code;
  Severity severity;
  std::string_view holds;  // Completes "column x holds ...".
  std::string_view effect;
  std::string_view remedy;
};

inline constexpr Quirk kTimeOfDay = {"time_of_day", Severity::kInfo, "times of day, for which Hive has no type",
                                     "queries return the count of milli-, micro- or nanoseconds since midnight",
                                     "convert the number in the query, or write the column as a timestamp or a string"};
inline constexpr Quirk kOpaqueType = {
    "opaque_type", Severity::kWarning, "a type that Hive lacks (a UUID, an interval or a decimal of over 38 digits)",
    "queries return the stored bytes", "decode the bytes in the query, or write the column as a type that Hive has"};
inline constexpr Quirk kEmptyStruct = {"empty_struct", Severity::kError,
                                       "a struct without fields, which Hive cannot spell",
                                       "it is declared as string, and a query that selects it fails",
                                       "leave the column out of queries, or write the files without it"};

// For a file whose rows are not records.
constexpr std::string_view kBareValueColumn = "value";
inline constexpr Quirk kBareValues = {"bare_values", Severity::kError, "the file's rows, which are not records",
                                      "queries fail or return nulls: engines read only files of records",
                                      "write each value as a record with one field"};

// Accompanies the conversion of one source schema: holds it to the limits, and gathers its quirks by column.
class SchemaWalk {
 public:
  // Whether a quirk gives the type that engines must be told, or the type of the row engine's values.
  enum Typing : std::uint8_t { kDeclared, kInferred };

  explicit SchemaWalk(Typing typing = kDeclared) : typing_(typing) {}

  // Call for each type before descending into it. A column's own type has depth 1.
  Result<> Visit(int depth);
  static Failure TooManyColumns();
  // Call for each field where a schema can use one definition many times.
  Result<> CountName(std::string_view name);

  void StartColumn(std::string_view name);
  // Notes a quirk of the current column, and returns the type that stands in.
  schema::Type Flag(const Quirk& quirk, schema::Type declared = {});
  schema::Type Flag(const Quirk& quirk, schema::Type declared, schema::Type inferred);
  schema::Type Struct(std::vector<schema::Field> fields);

  [[nodiscard]] bool has_inferred() const { return has_inferred_; }
  // One for each quirk, naming its columns.
  [[nodiscard]] std::vector<Note> notes() const;

 private:
  struct Flagged {
    const Quirk* quirk = nullptr;
    std::vector<std::string> columns;
  };

  Typing typing_;
  bool has_inferred_ = false;
  std::size_t visited_ = 0;
  std::size_t name_bytes_ = 0;
  std::string column_;
  std::map<std::string_view, Flagged> flagged_;
};

struct WalkedSchema {
  schema::Schema columns;
  std::vector<Note> notes;
};

// Converts a schema, and once more for the columns' inferred types if a quirk has one.
Result<WalkedSchema> WalkSchema(const std::function<Result<schema::Schema>(SchemaWalk&)>& convert);

}  // namespace limno::classify
