#pragma once

#include <string>
#include <vector>

#include "ddl/hive_table.h"
#include "ddl/sql.h"

namespace limno::ddl {

// Expressions that do a SerDe's work in Spark or DuckDB, whose own readers match JSON keys by case and do not know
// timestamp.formats. As in a SerDe, a value that does not fit its type is null.
class Conversion {
 public:
  // `layout` must outlive this.
  Conversion(Sql sql, const FileLayout& layout) : sql_(sql), layout_(layout) {}

  [[nodiscard]] Result<std::string> FromText(const std::string& text, const schema::Type& type) const;

  // The members of a JSON object, as a map for Member.
  [[nodiscard]] std::string Members(const std::string& json) const;
  [[nodiscard]] Result<std::string> Member(const std::string& members, const schema::Field& field, int depth = 0) const;

 private:
  [[nodiscard]] Result<std::string> FromJson(const std::string& json, const schema::Type& type, int depth) const;
  [[nodiscard]] Result<std::string> Timestamp(const std::string& text) const;
  [[nodiscard]] Result<std::string> ByPattern(const std::string& text, std::string_view pattern) const;
  [[nodiscard]] std::string AsMap(const std::string& json) const;
  [[nodiscard]] std::string Each(const std::string& list, const std::string& item, const std::string& body) const;
  [[nodiscard]] std::string Remap(const std::string& map, const std::string& entry, const std::string& key,
                                  const std::string& value) const;
  [[nodiscard]] bool is_spark() const { return sql_.dialect == SqlDialect::kSpark; }
  [[nodiscard]] bool ignores_case() const;

  Sql sql_;
  const FileLayout& layout_;
};

}  // namespace limno::ddl
