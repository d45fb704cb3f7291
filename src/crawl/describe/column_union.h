#pragma once

#include <optional>
#include <string>

#include "classify/classification.h"
#include "schema/merge.h"

namespace limno::crawl {

// The columns of many files or folders. Those that are read by position come first and keep their order.
class ColumnUnion {
 public:
  // Why engines could not read `layout` and all that was added under one table; nothing if they can.
  [[nodiscard]] std::optional<std::string> Misfit(const classify::Classification& layout);
  [[nodiscard]] bool FitsOrder(const classify::Classification& layout) const;

  // A layout whose order does not fit is added by name. It must outlive this.
  void Add(const classify::Classification& layout);

  [[nodiscard]] schema::Schema Columns() const;
  [[nodiscard]] std::size_t positional_count() const { return by_position_.fields().size(); }

 private:
  std::string special_format_;
  const classify::Classification* first_ = nullptr;
  schema::SchemaUnion by_position_;
  schema::SchemaUnion by_name_;
  schema::SchemaUnion fixed_;                              // Of the files that fix their own types.
  std::unordered_map<std::string, bool> stored_integers_;  // Their integer columns, and whether any has 64 bits.
};

}  // namespace limno::crawl
