#pragma once

#include "hive/rows.h"

namespace limno::hive {

// Glue's StorageDescriptor for each of these rows of SDS.
Result<JsonById> ReadStorageDescriptors(Rows& rows, std::span<const Id> ids);

}  // namespace limno::hive
