#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/finding.h"
#include "base/json.h"
#include "schema/type.h"

namespace limno::classify {

constexpr std::string_view kAvroSchemaLiteral = "avro.schema.literal";

// What holds the data that the schema describes. Engines know more kinds of timestamp in Parquet than in Avro.
enum class AvroData : std::uint8_t { kInAvro, kInParquet };

struct AvroColumns {
  schema::Schema columns;
  std::vector<Note> notes;
};

Result<AvroColumns> ConvertAvroSchema(const Json& schema, AvroData data);

// A reader's schema for files of all these schemas, as their classifications state them: it has every field, nullable
// where some lack it, every enum symbol, and the wider of two numbers. Where types cannot be joined, the first stays.
// Without it engines make one from the columns, which loses fields whose names have capitals, and fails on enums.
std::string MergeAvroSchemas(std::span<const std::string> literals);

// Whether a file's numbers change their meaning under a reader's schema. Both are given by their SerDe parameters.
std::optional<Note> NoteOtherAvroUnits(const Parameters& file, const Parameters& reader);

// A field that the two schemas count in different units of time; empty if there is none. Unlike a decimal's scale, the
// unit is not converted between a partition and its table.
std::string FieldInOtherTimeUnit(const Parameters& a, const Parameters& b);

}  // namespace limno::classify
