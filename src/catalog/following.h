#pragma once

#include "catalog/stored_table.h"

// What a table's partitions must do when its definition changes, so that engines go on reading them rightly.
namespace limno::catalog {

// Whether partitions are stored under other bytes with these keys than with those.
bool SortsDifferently(const StoredTable& before, const StoredTable& after);

// Values move with their keys, and a key that is inserted before others gets Hive's null. Fails if a key is removed
// while there are partitions. Gives `after` new shelves if the partitions have to be stored again.
Result<> FollowKeys(Session& session, const StoredTable& before, StoredTable& after);

// Engines refuse a partition whose struct has other fields than its table's. So a nested type that has changed in the
// table changes in the partitions too, where each keeps its own scalar types.
Result<> FollowNestedTypes(Session& session, const StoredTable& before, const StoredTable& after);

}  // namespace limno::catalog
