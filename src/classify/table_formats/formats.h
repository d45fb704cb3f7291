#pragma once

#include <string_view>
#include <vector>

#include "base/result.h"
#include "classify/table_root.h"

// What table_formats.cc needs of each format.

namespace limno::classify {

constexpr std::string_view kIcebergFolder = "metadata";
bool IsIcebergMetadataFile(std::string_view name);
Result<std::vector<RootTable>> ReadIceberg(objects::ObjectStore& store, const TableRoot& root);

constexpr std::string_view kDeltaFolder = "_delta_log";
bool IsDeltaLogFile(std::string_view name);
Result<std::vector<RootTable>> ReadDelta(objects::ObjectStore& store, const TableRoot& root);

constexpr std::string_view kHudiFolder = ".hoodie";
constexpr std::string_view kHudiTimelineFolder = "timeline";  // From table version 8 on, inside kHudiFolder.
bool IsHudiPropertiesFile(std::string_view name);
Result<std::vector<RootTable>> ReadHudi(objects::ObjectStore& store, const TableRoot& root);

}  // namespace limno::classify
