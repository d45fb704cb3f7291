#include "schema/merge.h"

#include <algorithm>
#include <optional>
#include <unordered_set>

#include "base/text.h"

namespace limno::schema {
namespace {

using enum TypeKind;

int WholeDigits(const Type& type) {
  constexpr int kIntegerDigits[] = {3, 5, 10, 19};
  if (type.kind() == kDecimal) return type.precision() - type.scale();
  return kIntegerDigits[static_cast<int>(type.kind()) - static_cast<int>(kTinyint)];
}

Type MergeNumbers(const Type& a, const Type& b) {
  if (a.is_integer() && b.is_integer()) return std::max(a.kind(), b.kind());
  const auto is_exact = [](const Type& type) { return type.is_integer() || type.kind() == kDecimal; };
  if (is_exact(a) && is_exact(b)) {
    const int scale = std::max(a.scale(), b.scale());
    const int precision = std::max(WholeDigits(a), WholeDigits(b)) + scale;
    if (precision <= kMaxDecimalPrecision) return Type::Decimal(precision, scale);
  }
  return a.exceeds_double() || b.exceeds_double() ? kString : kDouble;
}

// An object seen both with fixed and with freely varying keys is a map.
Type MergeStructIntoMap(const Type& fields, const Type& map) {
  Type value = map.child(1);
  for (const Field& field : fields.children()) value = Merge(value, field.type);
  return Type::Map(kString, std::move(value));
}

Type MergeNested(const Type& a, const Type& b) {
  if (a.kind() == kStruct && b.kind() == kMap) return MergeStructIntoMap(a, b);
  if (a.kind() == kMap && b.kind() == kStruct) return MergeStructIntoMap(b, a);
  if (a.kind() != b.kind()) return kString;
  SchemaUnion children;
  for (const Type* type : {&a, &b}) {
    if (a.kind() == kStruct) {
      children.Add(type->children());
    } else {
      for (std::size_t i = 0; i < type->children().size(); ++i) children.AddAt(i, type->children()[i]);
    }
  }
  return a.WithChildren(std::move(children).fields());
}

void MergeInto(Field& into, const Field& other) {
  const auto data_type = [](const Field& field) {
    return field.inferred.kind() == kNull ? field.type : field.inferred;
  };
  const bool has_inferred = into.inferred.kind() != kNull || other.inferred.kind() != kNull;
  const Type inferred = has_inferred ? Merge(data_type(into), data_type(other)) : Type();
  into.type = Merge(into.type, other.type);
  into.inferred = inferred == into.type ? Type() : inferred;
  if (into.comment.empty()) into.comment = other.comment;
}

}  // namespace

Type Merge(const Type& a, const Type& b) {
  if (b.kind() == kNull || a == b) return a;
  if (a.kind() == kNull) return b;
  if (a.is_nested() && b.is_nested()) return MergeNested(a, b);
  if (a.kind() == kVarchar && b.kind() == kVarchar) return a.precision() > b.precision() ? a : b;
  if (!a.is_number() || !b.is_number()) return kString;
  Type number = MergeNumbers(a, b);
  number.exceeds_int_ = number.is_integer() && (a.exceeds_int() || b.exceeds_int());
  number.exceeds_double_ = number.is_number() && (a.exceeds_double() || b.exceeds_double());
  return number;
}

void SchemaUnion::Add(std::span<const Field> fields) {
  // Exact spellings claim their fields first, so that `ID` cannot take the place of an `id` later in the list.
  std::vector<std::optional<std::size_t>> places(fields.size());
  std::unordered_set<std::size_t> claimed;
  for (const bool exact : {true, false}) {
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (places[i]) continue;
      const auto [first, last] = by_lower_name_.equal_range(ToLower(fields[i].name));
      for (auto known = first; known != last; ++known) {
        if (claimed.contains(known->second) || (exact && fields_[known->second].name != fields[i].name)) continue;
        places[i] = std::min(known->second, places[i].value_or(known->second));
      }
      if (places[i]) claimed.insert(*places[i]);
    }
  }
  for (std::size_t i = 0; i < fields.size(); ++i) AddAt(places[i].value_or(fields_.size()), fields[i]);
}

Field* SchemaUnion::Find(std::string_view name) {
  Field* found = nullptr;
  const auto [first, last] = by_lower_name_.equal_range(ToLower(name));
  for (auto known = first; known != last; ++known) {
    if (found == nullptr || &fields_[known->second] < found) found = &fields_[known->second];
  }
  return found;
}

void SchemaUnion::Rename(std::size_t index, const std::string& name) {
  fields_[index].name = name;
  by_lower_name_.emplace(ToLower(name), index);
}

void SchemaUnion::AddAt(std::size_t index, const Field& field) {
  if (index < fields_.size()) return MergeInto(fields_[index], field);
  by_lower_name_.emplace(ToLower(field.name), fields_.size());
  fields_.push_back(field);
}

}  // namespace limno::schema
