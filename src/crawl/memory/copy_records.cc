#include "crawl/memory/copy_records.h"

#include <ranges>

#include "base/digest.h"

namespace limno::crawl {
namespace {

std::string PrefixOf(std::string_view source) {
  constexpr std::size_t kMaxIndexedBytes = 500;
  return "copy " + Hex(source.substr(0, kMaxIndexedBytes));
}

std::string NameOf(std::string_view source, std::string_view root) { return PrefixOf(source) + ' ' + Hex(Md5(root)); }

}  // namespace

Result<std::optional<CopyRecord>> CopyRecords::Find(std::string_view source, std::string_view root) const {
  return records_.Find(NameOf(source, root));
}

Result<std::vector<CopyRecord>> CopyRecords::Below(std::string_view start) const {
  const auto named = TRY(records_.All(PrefixOf(start)));
  return std::vector<CopyRecord>(std::from_range, std::views::values(named));
}

Result<> CopyRecords::Put(const CopyRecord& record) { return records_.Put(NameOf(record.source, record.root), record); }

Result<> CopyRecords::Erase(const CopyRecord& record) {
  return records_.DeleteIfPresent(NameOf(record.source, record.root));
}

}  // namespace limno::crawl
