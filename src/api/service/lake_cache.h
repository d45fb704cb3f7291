#pragma once

#include <mutex>

#include "base/clock.h"
#include "crawl/insight/lake.h"

namespace limno::api {

// Keeps the lake that was last looked at, since browsing its map asks for it again and again.
class LakeCache {
 public:
  Result<std::shared_ptr<const crawl::Lake>> Get(glue::Client& catalog, const crawl::Scope& scope);

 private:
  std::mutex mutex_;
  std::shared_ptr<const crawl::Lake> lake_;
  Millis loaded_ = 0;
  crawl::Ledger::Stamp last_crawl_ = 0;
};

}  // namespace limno::api
