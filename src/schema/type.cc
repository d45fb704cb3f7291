#include "schema/type.h"

#include <fmt/format.h>

#include <algorithm>

#include "schema/type_text.h"

namespace limno::schema {

Type Type::Decimal(int precision, int scale) {
  precision = std::max({precision, scale, 1});
  if (precision > kMaxDecimalPrecision || scale < 0) return TypeKind::kString;
  Type type(TypeKind::kDecimal);
  type.precision_ = static_cast<std::uint16_t>(precision);
  type.scale_ = static_cast<std::uint8_t>(scale);
  type.exceeds_double_ = precision > kDigitsExactInDouble;
  return type;
}

Type Type::Char(int length) {
  Type type = Varchar(length);
  if (length >= 1 && length <= 255) type.kind_ = TypeKind::kChar;
  return type;
}

Type Type::Varchar(int length) {
  if (length < 1 || length > 65'535) return TypeKind::kString;
  Type type(TypeKind::kVarchar);
  type.precision_ = static_cast<std::uint16_t>(length);
  return type;
}

Type Type::WideBigint() {
  Type type(TypeKind::kBigint);
  type.exceeds_int_ = true;
  return type;
}

Type Type::LongBigint() {
  Type type = WideBigint();
  type.exceeds_double_ = true;
  return type;
}

Type Type::Array(Type element) { return Type(TypeKind::kArray).WithChildren({{.type = std::move(element)}}); }

Type Type::Map(Type key, Type value) {
  return Type(TypeKind::kMap).WithChildren({{.type = std::move(key)}, {.type = std::move(value)}});
}

Type Type::Struct(std::vector<Field> fields) { return Type(TypeKind::kStruct).WithChildren(std::move(fields)); }

Type Type::Union(std::vector<Type> alternatives) {
  std::vector<Field> children;
  for (Type& alternative : alternatives) children.push_back({.type = std::move(alternative)});
  return Type(TypeKind::kUnion).WithChildren(std::move(children));
}

std::span<const Field> Type::children() const { return children_ ? *children_ : std::span<const Field>(); }

const Type& Type::child(std::size_t index) const { return (*children_)[index].type; }

Type Type::WithChildren(std::vector<Field> children) const {
  Type type(kind_);
  type.children_ = std::make_shared<const std::vector<Field>>(std::move(children));
  return type;
}

std::string Type::ToString() const {
  std::string out;
  AppendTo(out);
  return out;
}

void Type::AppendTo(std::string& out) const {
  if (kind_ == TypeKind::kNull || (is_nested() && children().empty())) {  // Hive has no way to spell these.
    out += "string";
    return;
  }
  out += KindName(kind_);
  if (kind_ == TypeKind::kDecimal) out += fmt::format("({},{})", precision_, scale_);
  if (kind_ == TypeKind::kChar || kind_ == TypeKind::kVarchar) out += fmt::format("({})", precision_);
  if (!is_nested()) return;
  char before = '<';
  for (const Field& child : children()) {
    out += std::exchange(before, ',');
    if (kind_ == TypeKind::kStruct) out.append(child.name).append(":");
    child.type.AppendTo(out);
  }
  out += '>';
}

bool operator==(const Type& a, const Type& b) {
  return a.kind_ == b.kind_ && a.exceeds_int_ == b.exceeds_int_ && a.exceeds_double_ == b.exceeds_double_ &&
         a.precision_ == b.precision_ && a.scale_ == b.scale_ &&
         (a.children_ == b.children_ || std::ranges::equal(a.children(), b.children()));
}

}  // namespace limno::schema
