#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "catalog/tables.h"

namespace limno::catalog {

// Turns a table's partitions into small rows and back.
//
// A partition's JSON is split into a template, which is stored once for all partitions that share it, and the few
// values that fill its holes. A row is the template's hash and those values, so a reply is mostly copied bytes.
class PartitionRows {
 public:
  // Both must outlive this.
  PartitionRows(Session& session, const Table& table);

  // Stores the template if it is new. `partition` has all members but those that name its table.
  Result<std::string> Encode(const Json& partition);

  // Appends the partition's JSON.
  Result<> Render(std::string_view row, bool with_columns, std::string& out);

  static Result<std::vector<std::string>> Values(std::string_view row);

 private:
  void Split(const Json& object, int depth, std::string& row);

  Session& session_;
  const Table& table_;
  std::string ending_;  // The members that name the table, and the closing brace.
  std::string template_;
  std::string hole_;
  std::unordered_map<std::uint64_t, std::string> known_;
};

}  // namespace limno::catalog
