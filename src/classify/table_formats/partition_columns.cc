#include "classify/table_formats/partition_columns.h"

#include <unordered_map>

#include "base/text.h"

namespace limno::classify {

std::vector<std::optional<schema::Field>> TakeColumns(schema::Schema& columns, std::span<const std::string> names) {
  std::unordered_map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < names.size(); ++i) places.emplace(ToLower(names[i]), i);
  std::vector<std::optional<schema::Field>> taken(names.size());
  std::erase_if(columns, [&](const schema::Field& column) {
    const auto place = places.find(ToLower(column.name));
    if (place != places.end()) taken[place->second] = column;
    return place != places.end();
  });
  return taken;
}

}  // namespace limno::classify
