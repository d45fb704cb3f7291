#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "base/json.h"

namespace limno::classify {

// The checked schema of an Iceberg table that is being created.
struct NewIcebergSchema {
  // A field that partitions, sort orders and identifiers may refer to: a primitive outside lists and maps.
  struct Source {
    std::string path;  // "address.city"
    std::string type;  // Without its arguments: "decimal".
    bool required = false;
  };

  Json json;
  std::int64_t last_id = 0;
  std::map<std::int64_t, Source> sources;
};

// From a StorageDescriptor's Columns.
Result<NewIcebergSchema> IcebergSchemaOfColumns(const Json& columns, int format_version);

// From CreateIcebergTableInput's Schema.
Result<NewIcebergSchema> IcebergSchemaOfInput(const Json& schema, int format_version);

}  // namespace limno::classify
