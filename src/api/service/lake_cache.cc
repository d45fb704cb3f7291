#include "api/service/lake_cache.h"

namespace limno::api {

Result<std::shared_ptr<const crawl::Lake>> LakeCache::Get(glue::Client& catalog, const crawl::Scope& scope) {
  // What a crawl writes shows at once. Tables that were renamed or dropped by hand show within this time.
  constexpr Millis kLifetime = kMinute;

  crawl::Ledger::Stamp last_crawl = 0;
  TRY(catalog.Transact(catalog::Access::kRead, [&](glue::Client&, catalog::Transaction& store) -> Result<> {
    last_crawl = TRY(crawl::Ledger::LastStamp(store));
    return {};
  }));
  const std::scoped_lock lock(mutex_);
  const bool is_current = lake_ && lake_->scope() == scope && last_crawl_ == last_crawl && Now() - loaded_ < kLifetime;
  if (!is_current) {
    lake_.reset();
    lake_ = TRY(crawl::Lake::Recall(catalog, scope));
    loaded_ = Now();
    last_crawl_ = last_crawl;
  }
  return lake_;
}

}  // namespace limno::api
