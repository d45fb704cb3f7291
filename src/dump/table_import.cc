#include <algorithm>

#include "base/digest.h"
#include "catalog/tables.h"
#include "dump/history.h"
#include "dump/importer.h"

namespace limno::dump {
namespace {

bool Writes(Outcome outcome) { return outcome == Outcome::kCreated || outcome == Outcome::kOverwritten; }

const Json& ValuesOf(const glue::Entity& partition) { return partition.request["PartitionInput"]["Values"]; }

Json KeyNames(const Json& index) {
  Json::Array names;
  for (const Json& key : index["Keys"].items()) names.push_back(key["Name"]);
  return names;
}

}  // namespace

Result<TableImport> TableImport::Begin(Importer& importer, Json record) {
  glue::Entity table = TRY(CheckedEntity(glue::EntityKind::kTable, record["Entity"]));
  TableImport begun(importer, std::move(record), std::move(table));
  begun.current_ = TRY(begun.table_.Find(importer.catalog));
  begun.outcome_ = importer.Judge(begun.table_, begun.current_);
  return begun;
}

bool TableImport::Takes(std::string_view type) {
  return type == "TableVersion" || type == "Partition" || type == "ColumnStatistics" || type == "PartitionIndex" ||
         type == "CrawlNote";
}

Json TableImport::Request(std::string_view name, Json value) const {
  Json request =
      Json::Object{{"DatabaseName", record_["Entity"]["DatabaseName"]}, {"TableName", record_["Entity"]["Name"]}};
  request.Set(name, std::move(value));
  return request;
}

Result<> TableImport::Add(Json& record) {
  const std::string& type = record["Type"].text();
  const Json& shown = record["Entity"];
  const Json& table_name = shown[type == "TableVersion" ? "Name" : "TableName"];
  if (table_name &&
      (table_name != record_["Entity"]["Name"] || shown["DatabaseName"] != record_["Entity"]["DatabaseName"])) {
    return Fail(ErrorKind::kCorruptObject, "this {} is not of {}, the table before it", type, table_.name());
  }
  if (outcome_ == Outcome::kLeftOut) {
    importer_.Count(type, outcome_);
    return {};
  }
  if (type == "TableVersion") {
    if (is_written_) return Fail(ErrorKind::kCorruptObject, "versions must follow their table directly");
    // A table that exists keeps its own history.
    importer_.Count(type, outcome_ == Outcome::kOverwritten ? Outcome::kLeftOut : outcome_);
    return outcome_ == Outcome::kCreated ? WriteVersion(shown) : Result<>();
  }
  TRY(WriteTable());
  if (type == "Partition") return AddPartition(shown);
  TRY(FlushPartitions());
  if (type == "ColumnStatistics") return AddStatistics(record);
  return type == "PartitionIndex" ? AddIndex(shown) : AddCrawlNote(shown);
}

Result<> TableImport::Finish() {
  return WriteTable().and_then([&] { return FlushPartitions(); });
}

Result<> TableImport::WriteVersion(const Json& shown) {
  const glue::Entity version = TRY(CheckedEntity(glue::EntityKind::kTable, shown));
  TRY(std::exchange(has_version_, true) ? version.Update(importer_.catalog, {}) : version.Create(importer_.catalog));
  return importer_.local == nullptr ? Result<>() : RestoreHistory(*importer_.local, glue::EntityKind::kTable, shown);
}

Result<> TableImport::WriteTable() {
  if (std::exchange(is_written_, true)) return {};
  if (has_version_) importer_.Count("Table", outcome_);
  TRY(has_version_ ? WriteVersion(record_["Entity"]) : importer_.Write(table_, record_["Entity"], outcome_, current_));
  return outcome_ == Outcome::kLeftOut ? Result<>() : importer_.AddTags(table_.resource(), record_["Tags"]);
}

Result<> TableImport::AddPartition(const Json& shown) {
  glue::Entity partition = TRY(CheckedEntity(glue::EntityKind::kPartition, shown));
  const std::size_t keys = record_["Entity"]["PartitionKeys"].items().size();
  if (keys == 0 || ValuesOf(partition).items().size() != keys) {
    Outcome outcome = Outcome::kLeftOut;
    if (importer_.local == nullptr) {
      importer_.Remark(fmt::format("Partition {} does not have one value for each key.", partition.name()));
    } else {
      const bool is_new = TRY(RestoreStrandedPartition(*importer_.local, partition, shown["CreationTime"]));
      outcome = is_new ? Outcome::kCreated : Outcome::kSame;
    }
    importer_.Count("Partition", outcome);
    return {};
  }
  // One call gives all its partitions one creation time.
  const bool is_of_another_time = importer_.local != nullptr && shown["CreationTime"] != creation_["CreationTime"];
  if (is_of_another_time || partitions_.size() == glue::Batcher::kCreatePartitions.size) TRY(FlushPartitions());
  creation_.Set("CreationTime", shown["CreationTime"]);
  partitions_.push_back(std::move(partition));
  return {};
}

Result<> TableImport::FlushPartitions() {
  if (partitions_.empty()) return {};
  Json found;
  if (outcome_ != Outcome::kCreated) {
    Json::Array wanted;
    for (const glue::Entity& partition : partitions_) wanted.push_back(catalog::Reply("Values", ValuesOf(partition)));
    found = TRY(importer_.catalog.Call("BatchGetPartition", Request("PartitionsToGet", std::move(wanted))));
  }
  const Backdating backdating(importer_.local, creation_);
  glue::Batcher creations(importer_.catalog, glue::Batcher::kCreatePartitions, Request("", {}));
  for (glue::Entity& partition : std::exchange(partitions_, {})) {
    const Json::Array& existing = found["Partitions"].items();
    const auto current =
        std::ranges::find_if(existing, [&](const Json& one) { return one["Values"] == ValuesOf(partition); });
    if (current != existing.end()) {
      TRY(importer_.Write(partition, {}, importer_.Judge(partition, *current), *current));
    } else {
      importer_.Count("Partition", Outcome::kCreated);
      TRY(creations.Add(partition.request.Take("PartitionInput")));
    }
  }
  return creations.Flush();
}

Result<> TableImport::AddStatistics(const Json& record) {
  const Json& statistics = record["Entity"];
  const std::string_view subject = record["PartitionValues"] ? "Partition" : "Table";
  Json request = Request("PartitionValues", record["PartitionValues"]);
  request.At("ColumnNames").Append(statistics["ColumnName"]);
  request.At("ColumnStatisticsList").Append(statistics);
  Json found;
  if (outcome_ != Outcome::kCreated) {
    found = TRY(glue::CallIfExists(importer_.catalog, fmt::format("GetColumnStatisticsFor{}", subject), request));
  }
  const Json::Array& current = found["ColumnStatisticsList"].items();
  Outcome outcome = importer_.Judge(statistics, current.empty() ? Json() : current.front());
  if (Writes(outcome)) {
    const Json reply =
        TRY(glue::CallIfExists(importer_.catalog, fmt::format("UpdateColumnStatisticsFor{}", subject), request));
    if (!reply || !reply["Errors"].items().empty()) outcome = Outcome::kLeftOut;
  }
  importer_.Count("ColumnStatistics", outcome);
  return {};
}

Result<> TableImport::AddIndex(const Json& index) {
  const Json found = TRY(glue::CallIfExists(importer_.catalog, "GetPartitionIndexes", Request("", {})));
  Outcome outcome = index["IndexStatus"] == "FAILED" ? Outcome::kLeftOut : Outcome::kCreated;
  for (const Json& other : found["PartitionIndexDescriptorList"].items()) {
    if (other["IndexStatus"] == "FAILED") continue;
    if (KeyNames(other) == KeyNames(index)) outcome = Outcome::kSame;
    if (other["IndexName"] == index["IndexName"] && outcome != Outcome::kSame) outcome = Outcome::kLeftOut;
  }
  importer_.Count("PartitionIndex", outcome);
  if (outcome != Outcome::kCreated) return {};
  const Json definition = Json::Object{{"IndexName", index["IndexName"]}, {"Keys", KeyNames(index)}};
  TRY(importer_.catalog.Call("CreatePartitionIndex", Request("PartitionIndex", definition)));
  return {};
}

Result<> TableImport::AddCrawlNote(const Json& note) {
  const std::optional<std::string> bytes = FromBase64(note["Bytes"].text());
  if (!bytes) return Fail(ErrorKind::kCorruptObject, "the Bytes of a CrawlNote must be base64");
  const Json& table = record_["Entity"];
  const std::string key =
      catalog::InferredTableKey(table["DatabaseName"].text(), table["Name"].text()) + note["Name"].text();
  const auto current =
      outcome_ == Outcome::kCreated ? std::nullopt : TRY(importer_.notes.Get(catalog::kInferredTables, key));
  const Outcome outcome = importer_.Judge(Json(*bytes), current ? Json(*current) : Json());
  importer_.Count("CrawlNote", outcome);
  if (!Writes(outcome) || importer_.options.is_dry_run) return {};
  return importer_.notes.Put(catalog::kInferredTables, key, *bytes);
}

}  // namespace limno::dump
