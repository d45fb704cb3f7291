#pragma once

#include <map>
#include <string>

#include "crawl/copy/copy_settings.h"
#include "crawl/describe/describe.h"
#include "crawl/plan/existing_tables.h"
#include "crawl/plan/policy.h"

namespace limno::crawl {

// The tables whose first copy this crawl has tried and failed to write, by location and source name.
using FailedCopies = std::map<std::pair<std::string, std::string>, Error>;

struct CopyChoice {
  const CopySettings& settings;
  const ChangePolicy& policy;
  const GroupingOptions& grouping;
  const FailedCopies& failed;
};

// Puts tables that are served from clean copies in the place of those that need one and may have one.
// `nearby` are the tables that exist there. No file is read or written.
Result<> ChooseCopies(Description& description, const TableList& nearby, Snapshot& snapshot, const CopyChoice& choice);

}  // namespace limno::crawl
