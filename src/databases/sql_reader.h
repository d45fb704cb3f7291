#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "databases/address.h"

namespace limno::databases {

// One row of a reply, as text. It is valid only while it is being visited.
struct SqlRow {
  std::vector<std::string_view> names;
  std::vector<std::string_view> cells;  // Empty for NULL.

  // A column that the reply lacks reads as NULL, so one query can serve several versions of a schema.
  [[nodiscard]] std::string_view text(std::string_view column) const;
  [[nodiscard]] std::optional<std::int64_t> integer(std::string_view column) const;
  [[nodiscard]] bool flag(std::string_view column) const;
};

// Someone else's database, seen through one read-only, repeatable-read transaction that lasts as long as the reader.
// Text is UTF-8, and double quotes enclose identifiers in both engines.
class SqlReader {
 public:
  using Visitor = std::function<void(const SqlRow&)>;

  virtual ~SqlReader() = default;

  // Visits the rows as they arrive. The visitor must not start another query.
  virtual Result<> Query(const std::string& sql, const Visitor& visit) = 0;

  Result<> Execute(const std::string& sql) {
    return Query(sql, [](const SqlRow&) {});
  }
};

Result<std::unique_ptr<SqlReader>> OpenSqlReader(const DatabaseAddress& address);

}  // namespace limno::databases
