#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/finding.h"
#include "base/json.h"
#include "schema/type.h"

namespace limno {

constexpr std::string_view kAvroSchemaLiteral = "avro.schema.literal";

// What holds the data that the schema describes. Engines know more kinds of timestamp in Parquet than in Avro.
enum class AvroData : std::uint8_t { kInAvro, kInParquet };

struct AvroColumns {
  Schema columns;
  std::vector<Note> notes;
};

Result<AvroColumns> ConvertAvroSchema(const Json& schema, AvroData data);

}  // namespace limno
