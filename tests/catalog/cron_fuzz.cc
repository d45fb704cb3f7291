#include <cstdlib>

#include "crawlers/cron.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  constexpr limno::Millis kIn2190 = 6'950'000'000'000;  // Near the last year, so that a search in vain is short.
  const auto cron = limno::crawlers::Cron::Parse({data, size});
  if (cron && (cron->InWords().empty() || cron->NextAfter(kIn2190).value_or(kIn2190 + 1) <= kIn2190)) std::abort();
  return 0;
}
