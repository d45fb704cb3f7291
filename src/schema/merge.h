#pragma once

#include <span>
#include <string>
#include <unordered_map>

#include "schema/type.h"

namespace limno::schema {

// The narrowest type for a column seen as both `a` and `b`: a wider integer or decimal, then double where no seen
// value changes, then string. Commutative and associative but for the order and spelling of struct fields, which
// follow first appearance; callers merge in order of path, so thread timing cannot change a schema.
Type Merge(const Type& a, const Type& b);

// The union of many field lists, matched by name, in time linear in their total size.
// Names match in any case, unless one list holds both spellings.
class SchemaUnion {
 public:
  void Add(std::span<const Field> fields);

  // For formats read by position: `field` joins the one at `index`, or is appended if there is none.
  void AddAt(std::size_t index, const Field& field);

  // The first field of this name, in any case.
  [[nodiscard]] Field* Find(std::string_view name);
  void Rename(std::size_t index, const std::string& name);

  [[nodiscard]] const Schema& fields() const& { return fields_; }
  [[nodiscard]] Schema fields() && { return std::move(fields_); }

 private:
  Schema fields_;
  std::unordered_multimap<std::string, std::size_t> by_lower_name_;
};

}  // namespace limno::schema
