#pragma once

#include <map>
#include <string>

#include "base/text.h"
#include "classify/binary/described.h"
#include "classify/table_formats/table_formats.h"

namespace limno {

using namespace classify;
using namespace objects;
using namespace schema;

inline const std::string kRoot = "s3://lake/t/";

// By their paths below kRoot.
using Files = std::map<std::string, std::string>;

inline std::string DeltaLog(int version, std::string_view ending = ".json") {
  return fmt::format("_delta_log/{:020}{}", version, ending);
}

inline std::optional<TableRoot> FindRoot(MemoryStore& store, const Files& files) {
  for (const auto& [path, bytes] : files) store.Put(kRoot + path, bytes);
  return Must(FindTableRoot(store, kRoot, Must(store.List(kRoot))));
}

inline Result<std::vector<RootTable>> ReadRoot(const Files& files) {
  MemoryStore store;
  return ReadTableRoot(store, FindRoot(store, files).value());
}

// "a:int by d:date [d=1/ 1]": the columns, keys and partitions of the first table, without Hudi's own columns.
inline std::string RootText(const Files& files) {
  RootTable table = Must(ReadRoot(files)).at(0);
  std::erase_if(table.classification.columns, [](const Field& column) { return column.name.starts_with("_hoodie"); });
  std::string text = Described(table.classification);
  if (!table.classification.partition_keys.empty()) text += " by " + ColumnsText(table.classification.partition_keys);
  for (const auto& [path, values] : table.partitions) text += fmt::format(" [{} {}]", path, Join(values, "|"));
  return text;
}

}  // namespace limno
