#include "catalog/paging.h"

#include "base/bytes.h"
#include "base/digest.h"

namespace limno::catalog {
namespace {

constexpr std::size_t kChecksumBytes = 4;

std::string Checksum(std::string_view position) { return SortableBytes(Hash(position)).substr(0, kChecksumBytes); }

}  // namespace

std::string PageToken(std::string_view position) { return Base64(Checksum(position).append(position)); }

Result<std::optional<std::string>> PagePosition(const Json& request) {
  const std::string& token = request["NextToken"].text();
  if (token.empty()) return std::nullopt;
  const std::string bytes = FromBase64(token).value_or("");
  if (bytes.size() >= kChecksumBytes && bytes.starts_with(Checksum(bytes.substr(kChecksumBytes)))) {
    return bytes.substr(kChecksumBytes);
  }
  return Fail(ErrorKind::kInvalidInput, "Invalid NextToken");
}

bool Page::Add(std::string_view position, Json item) {
  more_ = std::ssize(items_) >= size_;
  if (more_) return false;
  items_.push_back(std::move(item));
  last_position_ = position;
  return true;
}

Json Page::Finish(std::string_view list_name) && {
  Json reply;
  reply.Set(list_name, std::move(items_));
  if (more_) reply.Set("NextToken", PageToken(last_position_));
  return reply;
}

Result<Json> ListPage(Transaction& store, Shelf shelf, const Json& request, std::string_view list_name,
                      std::int64_t default_size, const RowRenderer& render, Order order, KeyRange range) {
  if (const auto position = TRY(PagePosition(request))) {
    if (order == Order::kAscending) range.from = KeyRange::After(*position).from;
    if (order == Order::kDescending) range.end = position;
  }
  Page page(request, default_size);
  TRY(store.Scan(shelf, range, order, [&](std::string_view key, std::string_view value) -> Result<bool> {
    Json item = TRY(render(key, value));
    return !item || page.Add(key, std::move(item));
  }));
  return std::move(page).Finish(list_name);
}

}  // namespace limno::catalog
