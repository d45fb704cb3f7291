#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "catalog/store.h"

namespace limno::catalog {

// A position is that of an item and not a count, so that callers may delete while they page.
struct PageRequest {
  std::int64_t size = INT64_MAX;
  std::optional<std::string> position;  // The `next` of the page before.
};

// A page is short only if it is the last, and the last has no `next`.
template <class T>
struct Page {
  std::vector<T> items;
  std::optional<std::string> next;
};

template <class T>
class PageBuilder {
 public:
  explicit PageBuilder(const PageRequest& request) : size_(request.size) {}

  // Returns false, without adding, once the page is full.
  bool Add(std::string_view position, T item) {
    if (std::ssize(page_.items) >= size_) {
      page_.next = last_position_;
      return false;
    }
    page_.items.push_back(std::move(item));
    last_position_ = position;
    return true;
  }

  [[nodiscard]] bool is_full() const { return page_.next.has_value(); }
  Page<T> Finish() && { return std::move(page_); }

 private:
  std::int64_t size_;
  Page<T> page_;
  std::string last_position_;
};

// Makes the item for a row, or nothing to pass over it.
template <class T>
using RowReader = std::function<Result<std::optional<T>>(std::string_view key, std::string_view row)>;

// One page of a shelf, or of a range of it.
template <class T>
Result<Page<T>> ListPage(Transaction& store, Shelf shelf, const PageRequest& request, const RowReader<T>& read,
                         Order order = Order::kAscending, KeyRange range = {}) {
  if (request.position && order == Order::kAscending) range.from = KeyRange::After(*request.position).from;
  if (request.position && order == Order::kDescending) range.end = request.position;
  PageBuilder<T> page(request);
  TRY(store.Scan(shelf, range, order, [&](std::string_view key, std::string_view row) -> Result<bool> {
    std::optional<T> item = TRY(read(key, row));
    return !item || page.Add(key, *std::move(item));
  }));
  return std::move(page).Finish();
}

// Visits all rows of a range, in order.
inline Result<> ForEachRow(Transaction& store, Shelf shelf, const KeyRange& range,
                           const std::function<Result<>(std::string_view key, std::string_view row)>& visit) {
  return store.Scan(shelf, range, Order::kAscending, [&](std::string_view key, std::string_view row) -> Result<bool> {
    TRY(visit(key, row));
    return true;
  });
}

using Row = std::pair<std::string, std::string>;

// Reads a range a few rows at a time, for a caller who writes between the reads or changes transactions.
class RowCursor {
 public:
  explicit RowCursor(Shelf shelf, KeyRange range = {}) : shelf_(shelf), rest_(std::move(range)) {}

  // None at the end.
  Result<std::vector<Row>> Next(Transaction& store) {
    constexpr std::size_t kMaxRows = 500;
    constexpr std::size_t kMaxBytes = 256 << 10;
    std::vector<Row> rows;
    std::size_t bytes = 0;
    TRY(store.Scan(shelf_, rest_, Order::kAscending, [&](std::string_view key, std::string_view row) -> Result<bool> {
      rows.emplace_back(key, row);
      bytes += row.size();
      return rows.size() < kMaxRows && bytes < kMaxBytes;
    }));
    if (!rows.empty()) rest_.from = KeyRange::After(rows.back().first).from;
    return rows;
  }

 private:
  Shelf shelf_;
  KeyRange rest_;
};

}  // namespace limno::catalog
