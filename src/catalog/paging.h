#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "catalog/store.h"

namespace limno::catalog {

// Tokens hold the position of the last item, so that callers may delete while they page.
std::string PageToken(std::string_view position);
// Nothing for a request without NextToken.
Result<std::optional<std::string>> PagePosition(const Json& request);

// Collects one page of a listing. A page is short only if it is the last, and the last has no token.
class Page {
 public:
  Page(const Json& request, std::int64_t default_size) : size_(request["MaxResults"].integer(default_size)) {}

  // Returns false, without adding, once the page is full.
  bool Add(std::string_view position, Json item);

  [[nodiscard]] bool full() const { return more_; }
  [[nodiscard]] Json Finish(std::string_view list_name) &&;

 private:
  std::int64_t size_;
  Json::Array items_;
  std::string last_position_;
  bool more_ = false;
};

// Makes the item for a row, or null to pass over it.
using RowRenderer = std::function<Result<Json>(std::string_view key, std::string_view value)>;

// The reply to a request for one page of a shelf, or of a range of it.
Result<Json> ListPage(Transaction& store, Shelf shelf, const Json& request, std::string_view list_name,
                      std::int64_t default_size, const RowRenderer& render, Order order = Order::kAscending,
                      KeyRange range = {});

}  // namespace limno::catalog
