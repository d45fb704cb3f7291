#include "hive/storage.h"

#include <algorithm>

#include "base/text.h"

namespace limno::hive {
namespace {

// A row of SDS, and the rows that it points to.
struct Links {
  Id storage;
  Id columns;
  Id serde;
};

std::vector<Id> Distinct(std::span<const Links> links, Id Links::* member) {
  std::set<Id> ids;
  for (const Links& link : links) ids.insert(link.*member);
  return {ids.begin(), ids.end()};
}

Result<JsonById> ReadColumns(Rows& rows, std::span<const Id> ids) {
  JsonById lists = TRY(rows.Lists("COLUMNS_V2", "CD_ID", ids, [](const databases::SqlRow& row) {
    return ColumnOf(row.text("COLUMN_NAME"), row.text("TYPE_NAME"), row.text("COMMENT"));
  }));
  for (auto& [id, columns] : lists) {
    for (Json& column : columns.MutableItems()) TRY(rows.ResolveLargeObjects(std::array{column.Find("Type")}));
  }
  return lists;
}

Result<JsonById> ReadSerdes(Rows& rows, std::span<const Id> ids) {
  JsonById parameters = TRY(rows.Parameters("SERDE_PARAMS", "SERDE_ID", ids));
  JsonById serdes;
  TRY(rows.Find({"SERDES", "SERDE_ID"}, ids, [&](Id id, const databases::SqlRow& row) {
    serdes[id] = ObjectOf({{"Name", Optional(row.text("NAME"))}, {"SerializationLibrary", Optional(row.text("SLIB"))}});
    serdes[id].Set("Parameters", TakeValue(parameters, id, Json::Object{}));
  }));
  return serdes;
}

// Glue's client for Hive writes a list of values as one string, each as <length>$<value>, in Java's UTF-16 units.
std::string JoinSkewedValues(const Json& values) {
  std::string joined;
  for (const Json& value : values.items()) {
    const auto pairs = std::ranges::count_if(value.text(), [](unsigned char byte) { return byte >= 0xF0; });
    joined += fmt::format("{}${}", CountCodePoints(value.text()) + static_cast<std::size_t>(pairs), value.text());
  }
  return joined;
}

Result<JsonById> ReadSkew(Rows& rows, std::span<const Id> ids) {
  JsonById names = TRY(rows.Lists("SKEWED_COL_NAMES", "SD_ID", ids,
                                  [](const databases::SqlRow& row) { return row.text("SKEWED_COL_NAME"); }));
  std::vector<Id> skewed;
  for (const auto& [id, columns] : names) skewed.push_back(id);
  std::vector<Id> list_ids;
  JsonById values = TRY(rows.Lists("SKEWED_VALUES", "SD_ID_OID", skewed, [&](const databases::SqlRow& row) {
    return list_ids.emplace_back(row.integer("STRING_LIST_ID_EID").value_or(0));
  }));
  std::unordered_map<Id, std::vector<std::pair<Id, std::string>>> locations;
  TRY(rows.Find({"SKEWED_COL_VALUE_LOC_MAP", "SD_ID"}, skewed, [&](Id id, const databases::SqlRow& row) {
    list_ids.push_back(row.integer("STRING_LIST_ID_KID").value_or(0));
    locations[id].emplace_back(list_ids.back(), row.text("LOCATION"));
  }));
  JsonById lists = TRY(rows.Lists("SKEWED_STRING_LIST_VALUES", "STRING_LIST_ID", list_ids,
                                  [](const databases::SqlRow& row) { return row.text("STRING_LIST_VALUE"); }));
  JsonById skew;
  for (const Id id : skewed) {
    Json::Array joined;
    for (const Json& list : values[id].items()) joined.emplace_back(JoinSkewedValues(lists[list.integer()]));
    Json places = Json::Object{};
    for (const auto& [list, location] : locations[id]) places.Set(JoinSkewedValues(lists[list]), location);
    skew[id] = Json::Object{
        {"SkewedColumnNames", names[id]}, {"SkewedColumnValues", joined}, {"SkewedColumnValueLocationMaps", places}};
  }
  return skew;
}

}  // namespace

Result<JsonById> ReadStorageDescriptors(Rows& rows, std::span<const Id> ids) {
  JsonById descriptors;
  std::vector<Links> links;
  TRY(rows.Find({"SDS", "SD_ID"}, ids, [&](Id id, const databases::SqlRow& row) {
    links.emplace_back(id, row.integer("CD_ID").value_or(-1), row.integer("SERDE_ID").value_or(-1));
    descriptors[id] = ObjectOf({{"Location", Optional(row.text("LOCATION"))},
                                {"InputFormat", Optional(row.text("INPUT_FORMAT"))},
                                {"OutputFormat", Optional(row.text("OUTPUT_FORMAT"))},
                                {"Compressed", row.flag("IS_COMPRESSED")},
                                {"NumberOfBuckets", row.integer("NUM_BUCKETS").value_or(-1)},
                                {"StoredAsSubDirectories", row.flag("IS_STOREDASSUBDIRECTORIES")}});
  }));
  JsonById columns = TRY(ReadColumns(rows, Distinct(links, &Links::columns)));
  JsonById serdes = TRY(ReadSerdes(rows, Distinct(links, &Links::serde)));
  JsonById parameters = TRY(rows.Parameters("SD_PARAMS", "SD_ID", ids));
  JsonById skew = TRY(ReadSkew(rows, ids));
  JsonById buckets = TRY(rows.Lists("BUCKETING_COLS", "SD_ID", ids,
                                    [](const databases::SqlRow& row) { return row.text("BUCKET_COL_NAME"); }));
  JsonById orders = TRY(rows.Lists("SORT_COLS", "SD_ID", ids, [](const databases::SqlRow& row) {
    return Json::Object{{"Column", row.text("COLUMN_NAME")}, {"SortOrder", row.integer("ORDER").value_or(1)}};
  }));
  for (const Links& link : links) {
    Json& descriptor = descriptors[link.storage];
    descriptor.Set("Columns", columns[link.columns].items());  // Shared, and so copied.
    descriptor.Set("SerdeInfo", serdes[link.serde]);
    descriptor.Set("BucketColumns", TakeValue(buckets, link.storage, Json::Array{}));
    descriptor.Set("SortColumns", TakeValue(orders, link.storage, Json::Array{}));
    descriptor.Set("Parameters", TakeValue(parameters, link.storage, Json::Object{}));
    descriptor.Set("SkewedInfo", TakeValue(skew, link.storage));
  }
  return descriptors;
}

}  // namespace limno::hive
