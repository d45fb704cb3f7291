#include "catalog/store.h"

#include "base/text.h"
#include "catalog/document.h"

namespace limno::catalog {

KeyRange KeyRange::Prefix(std::string_view prefix) {
  KeyRange range{.from = std::string(prefix)};
  while (prefix.ends_with('\xff')) prefix.remove_suffix(1);
  if (!prefix.empty()) ++range.end.emplace(prefix).back();
  return range;
}

Result<bool> Transaction::HasRows(Shelf shelf, const KeyRange& range) {
  bool has_rows = false;
  TRY(Scan(shelf, range, Order::kAscending, [&](std::string_view, std::string_view) -> Result<bool> {
    has_rows = true;
    return false;
  }));
  return has_rows;
}

Result<std::int64_t> Transaction::NextId() {
  constexpr Shelf kCounters{Space::kDefinitions};
  constexpr std::string_view kLastId = "last id";
  const std::optional<std::int64_t> last = ParseNumber(TRY(Get(kCounters, kLastId)).value_or("0"));
  if (!last) return DamagedCatalog("the counter of ids");
  TRY(Put(kCounters, kLastId, std::to_string(*last + 1)));
  return *last + 1;
}

}  // namespace limno::catalog
