#include "api/lake_cache.h"

namespace limno::api {

Result<std::shared_ptr<const crawl::Lake>> LakeCache::Get(glue::Client& catalog, const crawl::Scope& scope) {
  // A new survey shows at once. Tables that were renamed by hand show within this time.
  constexpr Millis kLifetime = kMinute;
  const std::scoped_lock lock(mutex_);
  const bool is_current = lake_ && lake_->scope().name() == scope.name() && lake_->scope().revision == scope.revision &&
                          crawl::GroupingMark(lake_->scope().grouping) == crawl::GroupingMark(scope.grouping) &&
                          Now() - loaded_ < kLifetime;
  if (!is_current) {
    lake_.reset();
    lake_ = TRY(crawl::Lake::Recall(catalog, scope));
    loaded_ = Now();
  }
  return lake_;
}

}  // namespace limno::api
