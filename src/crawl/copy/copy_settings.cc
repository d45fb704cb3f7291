#include "crawl/copy/copy_settings.h"

#include "base/location.h"
#include "base/text.h"

namespace limno::crawl {

const std::string& CopySettings::WarehouseFor(std::string_view source) const {
  if (!warehouse.empty()) return warehouse;
  const bool has_own_default = otherwise.of_any_source.empty() && source.starts_with(kFileScheme);
  return has_own_default ? otherwise.of_local_source : otherwise.of_any_source;
}

Millis GracePeriod() {
  const auto seconds = ParseNumber<std::uint32_t>(Environment("LIMNO_COPY_GRACE_SECONDS"));
  return seconds ? *seconds * kSecond : kHour;
}

}  // namespace limno::crawl
