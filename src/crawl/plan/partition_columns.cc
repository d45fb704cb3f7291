#include "crawl/plan/partition_columns.h"

#include "base/text.h"
#include "schema/conversion.h"
#include "schema/type_text.h"

namespace limno::crawl {

PartitionColumns::PartitionColumns(catalog::Columns table_columns) : columns_(std::move(table_columns)) {
  for (std::size_t i = 0; i < columns_.size(); ++i) by_name_.emplace(columns_[i].name, i);
}

PartitionColumns::OwnTypes PartitionColumns::OwnTypesOf(const classify::Classification& layout) const {
  OwnTypes own_types;
  for (std::size_t i = 0; layout.self_describing && i < layout.columns.size(); ++i) {
    const schema::Field& stored = layout.columns[i];
    const auto named = by_name_.find(ToLower(stored.name));
    const std::size_t index = layout.binding == classify::Binding::kByPosition ? i
                              : named != by_name_.end()                        ? named->second
                                                                               : columns_.size();
    if (index >= columns_.size()) continue;
    const std::string& declared = columns_[index].type;
    if (stored.type.ToString() == declared) continue;
    const auto own = schema::ParseType(declared).transform(
        [&](const schema::Type& type) { return schema::WithScalarsOf(type, stored.type).ToString(); });
    if (own && *own != declared) own_types.emplace_back(index, *own);
  }
  return own_types;
}

catalog::Columns PartitionColumns::With(const OwnTypes& own_types) const {
  if (own_types.empty()) return columns_;
  std::vector<catalog::Column> columns = columns_.items();
  for (const auto& [index, type] : own_types) columns[index].type = type;
  return columns;
}

}  // namespace limno::crawl
