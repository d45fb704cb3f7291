#pragma once

#include <string>

#include "classify/table_root.h"

namespace limno::classify {

// Finds the partition folders below a Hudi root, and gives `table` its partitions and, from among its columns, its
// keys. `properties` are those of hoodie.properties.
Result<> AddHudiPartitions(objects::ObjectStore& store, const std::string& root, Parameters properties,
                           RootTable& table);

}  // namespace limno::classify
