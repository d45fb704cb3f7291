#include "crawl/describe/column_union.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "classify/avro/avro_schema.h"
#include "crawl/group/column_sets.h"
#include "schema/conversion.h"

namespace limno::crawl {
namespace {

// An object whose keys differ from file to file, though no one file shows it, is a map.
schema::Type AsMapIfKeysVary(const schema::Type& merged, const schema::Type& in_one_file) {
  constexpr std::size_t kManyKeys = 100;
  if (merged.kind() != in_one_file.kind() || !merged.is_nested()) return merged;
  const bool is_struct = merged.kind() == schema::TypeKind::kStruct;
  if (is_struct && merged.children().size() > std::max(kManyKeys, 10 * in_one_file.children().size())) {
    return schema::Merge(merged, schema::Type::Map(schema::TypeKind::kString, {}));
  }
  schema::Schema children(merged.children().begin(), merged.children().end());
  for (std::size_t i = 0; i < in_one_file.children().size(); ++i) {
    const schema::Field& own = in_one_file.children()[i];
    if (!own.type.is_nested()) continue;
    const auto child = is_struct ? std::ranges::find(children, own.name, &schema::Field::name)
                                 : children.begin() + static_cast<std::ptrdiff_t>(i);
    if (child != children.end()) child->type = AsMapIfKeysVary(child->type, own.type);
  }
  return merged.WithChildren(std::move(children));
}

// Empty for the formats that Hadoop's own classes read.
std::string_view SpecialFormat(const classify::Classification& layout) {
  return layout.storage.input_format.starts_with("org.apache.hadoop.") ? std::string_view() : layout.format;
}

}  // namespace

bool ColumnUnion::FitsOrder(const classify::Classification& layout) const {
  return layout.binding == classify::Binding::kByName || IsPrefixCompatible(by_position_.fields(), layout.columns);
}

std::optional<std::string> ColumnUnion::Misfit(const classify::Classification& layout) {
  // One partition that an engine has no reader for would fail every query of the table.
  if (special_format_ != SpecialFormat(layout)) return "not every engine reads both their format and the other files'";
  if (!FitsOrder(layout)) return "their columns differ in name or order, and their format is read by position";
  if (!layout.self_describing && fixed_.fields().empty()) return std::nullopt;
  const std::string timed =
      classify::FieldInOtherTimeUnit(layout.storage.serde_parameters, first_->storage.serde_parameters);
  if (!timed.empty()) return fmt::format("they count {} in another unit of time than the other files", timed);
  for (std::size_t i = 0; i < layout.columns.size(); ++i) {
    const schema::Field& column = layout.columns[i];
    const bool has_place = layout.binding == classify::Binding::kByPosition && i < positional_count();
    const std::string& name = has_place ? by_position_.fields()[i].name : column.name;
    schema::Type merged = column.type;
    for (const schema::Field* known : {by_position_.Find(name), by_name_.Find(name)}) {
      if (known != nullptr) merged = schema::Merge(known->type, merged);
    }
    if (merged.kind() == schema::TypeKind::kDecimal) continue;  // Columns() gives way where it must.
    const schema::Field* fixed = fixed_.Find(name);
    if ((layout.self_describing && !schema::IsCoercible(column.type, merged)) ||
        (fixed != nullptr && !schema::IsCoercible(fixed->type, merged))) {
      return fmt::format("their column {} is {}, and engines do not convert between that and the other files' type",
                         name, Truncate(column.type.ToString(), 60));
    }
  }
  return std::nullopt;
}

void ColumnUnion::Add(const classify::Classification& layout) {
  special_format_ = SpecialFormat(layout);
  if (first_ == nullptr) first_ = &layout;
  if (layout.self_describing) fixed_.Add(layout.columns);
  for (const schema::Field& column : layout.columns) {
    if (!layout.self_describing || !column.type.is_integer()) continue;
    bool& is_wide = stored_integers_[ToLower(column.name)];
    is_wide = is_wide || column.type.kind() == schema::TypeKind::kBigint;
  }
  if (layout.binding == classify::Binding::kByPosition && FitsOrder(layout)) {
    for (std::size_t i = 0; i < layout.columns.size(); ++i) {
      by_position_.AddAt(i, layout.columns[i]);
      const std::string& name = layout.columns[i].name;
      if (IsGeneratedName(by_position_.fields()[i].name) && !IsGeneratedName(name)) by_position_.Rename(i, name);
    }
    return;
  }
  by_name_.Add(layout.columns);
  for (const schema::Field& column : layout.columns) {
    if (!column.type.is_nested() || layout.self_describing || !fixed_.fields().empty()) continue;
    schema::Type& merged = by_name_.Find(column.name)->type;
    merged = AsMapIfKeysVary(merged, column.type);
  }
}

schema::Schema ColumnUnion::Columns() const {
  schema::SchemaUnion all = by_position_;
  if (positional_count() > 0) all.Add(by_name_.fields());
  schema::Schema columns = positional_count() > 0 ? std::move(all).fields() : by_name_.fields();
  // Engines do not convert stored integers to decimals, but both to double and to string.
  for (schema::Field& column : columns) {
    const auto stored = column.type.kind() == schema::TypeKind::kDecimal ? stored_integers_.find(ToLower(column.name))
                                                                         : stored_integers_.end();
    if (stored != stored_integers_.end())
      column.type = schema::Merge(column.type, stored->second ? schema::TypeKind::kString : schema::TypeKind::kDouble);
  }
  return columns;
}

}  // namespace limno::crawl
