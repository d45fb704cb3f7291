#include "api/lake_cache.h"

#include "crawl/insight/lake.h"

namespace limno {

Result<std::shared_ptr<const Lake>> LakeCache::Get(Client& catalog, const Scope& scope) {
  // A new survey shows at once. Tables that were renamed by hand show within this time.
  constexpr Millis kLifetime = kMinute;
  const std::scoped_lock lock(mutex_);
  const bool is_current = lake_ && lake_->scope().name() == scope.name() && lake_->scope().revision == scope.revision &&
                          GroupingMark(lake_->scope().grouping) == GroupingMark(scope.grouping) &&
                          Now() - loaded_ < kLifetime;
  if (!is_current) {
    lake_.reset();
    lake_ = TRY(Lake::Recall(catalog, scope));
    loaded_ = Now();
  }
  return lake_;
}

}  // namespace limno
