#include "classify/table_formats/hudi_partitions.h"

#include <algorithm>

#include "base/clock.h"
#include "base/text.h"
#include "classify/table_formats/metadata_files.h"
#include "classify/table_formats/partition_columns.h"

namespace limno::classify {
namespace {

constexpr std::string_view kNullValue = "__HIVE_DEFAULT_PARTITION__";

// Hudi marks each partition's folder with a file, whose name may end in the base files' extension.
Result<> FindPartitions(objects::ObjectStore& store, const std::string& root, const std::string& path,
                        std::vector<std::string>& found) {
  constexpr int kMaxLevels = 64;
  if (std::ranges::count(path, '/') > kMaxLevels) {
    return Fail(ErrorKind::kLimitExceeded, "it lies over {} folders deep in a Hudi table", kMaxLevels)
        .About(root + path);
  }
  const objects::Listing listing = TRY(store.List(root + path));
  const auto is_marker = [](const objects::ObjectInfo& file) {
    return file.name.starts_with(".hoodie_partition_metadata");
  };
  if (std::ranges::any_of(listing.files, is_marker)) {
    if (path.empty()) return {};
    found.push_back(path);
  }
  for (const std::string& name : listing.folders) {
    if (!name.starts_with(".hoodie")) TRY(FindPartitions(store, root, Subfolder(path, name), found));
  }
  return {};
}

std::vector<std::string_view> Levels(std::string_view path) { return Split(path.substr(0, path.size() - 1), '/'); }

// The property lists `field` or `field:KIND`. Tables from before it existed have only their folders to go by.
std::vector<std::string> KeyNames(std::string_view fields, const std::vector<std::string>& paths) {
  std::vector<std::string> names;
  for (const std::string_view field : Split(fields, ',')) {
    if (!Trim(field).empty()) names.emplace_back(Trim(field.substr(0, field.find(':'))));
  }
  if (!names.empty() || paths.empty()) return names;
  for (const std::string_view level : Levels(paths.front())) {
    const std::size_t equals = level.find('=');
    const bool is_named = equals != std::string_view::npos && equals > 0;
    names.push_back(is_named ? std::string(level.substr(0, equals)) : fmt::format("partition_{}", names.size()));
  }
  return names;
}

// A value may hold slashes, as a date or a region often does. It then runs to the next key's name or to the end.
std::vector<std::string> Values(std::string_view path, const std::vector<std::string>& keys) {
  std::vector<std::string> values;
  bool last_was_named = false;
  for (const std::string_view level : Levels(path)) {
    const bool has_next = values.size() < keys.size();
    const bool is_named = has_next && level.starts_with(keys[values.size()] + '=');
    if (is_named || (has_next && !last_was_named)) {
      values.emplace_back(level.substr(is_named ? keys[values.size()].size() + 1 : 0));
      last_was_named = is_named;
    } else {
      values.back().append("/").append(level);
    }
  }
  return values;
}

// Key generators may write something other than the column's value, such as the day of a timestamp.
bool Spells(std::string_view value, const Type& type) {
  if (value == kNullValue) return true;
  if (type.is_integer()) return ParseNumber(value).has_value();
  if (type.kind() == TypeKind::kBoolean) return value == "true" || value == "false";
  return type.kind() == TypeKind::kDate && ParseTime(value, "%Y-%m-%d");
}

}  // namespace

Result<> AddHudiPartitions(objects::ObjectStore& store, const std::string& root, Parameters properties,
                           RootTable& table) {
  std::vector<std::string> paths;
  store.ExpectWalk(root);
  TRY(FindPartitions(store, root, "", paths));
  const std::vector<std::string> keys = KeyNames(properties["hoodie.table.partition.fields"], paths);
  const bool is_encoded = properties["hoodie.datasource.write.partitionpath.urlencode"] == "true";
  for (std::string& path : paths) {
    std::vector<std::string> values = Values(path, keys);
    values.resize(keys.size(), std::string(kNullValue));
    if (is_encoded) std::ranges::transform(values, values.begin(), PercentDecode);
    table.partitions.emplace_back(std::move(path), std::move(values));
  }
  const std::vector<std::optional<Field>> columns = TakeColumns(table.classification.columns, keys);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    Field key = columns[i].value_or(Field{.name = keys[i], .type = TypeKind::kString});
    const auto fits = [&](const auto& partition) { return Spells(partition.second[i], key.type); };
    if (!std::ranges::all_of(table.partitions, fits)) key.type = TypeKind::kString;
    table.classification.partition_keys.push_back(std::move(key));
  }
  return {};
}

}  // namespace limno::classify
