#pragma once

#include <set>
#include <string>

#include "crawl/apply/destination.h"
#include "objects/object_store.h"

namespace limno::crawl {

struct CopiesToFree {
  std::string below;            // The start of their sources.
  std::set<std::string> spare;  // The roots that are known to be in use.
  // One that was begun before this, for this database if it is given, and never finished, is given up.
  Millis abandoned_before = 0;
  std::string database;
};

// Deletes the copies that no table is served from: at once if their table was dropped, and otherwise after the grace
// period. One that cannot be deleted stays on record.
Result<> FreeCopies(glue::Client& catalog, Destination& destination, objects::ObjectStore& objects,
                    const CopiesToFree& which);

}  // namespace limno::crawl
