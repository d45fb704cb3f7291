#include "catalog/partitions.h"

#include "catalog/partition_indexes.h"
#include "catalog/partition_reads.h"
#include "glue/errors.h"
#include "glue/operations.h"
#include "glue/replies.h"

namespace limno::glue {
namespace {

using catalog::Partition;
using catalog::PartitionWriter;
using catalog::StoredTable;

Result<StoredTable> TableAsNamed(Session& session, const Json& request) {
  return catalog::ResolveTableAsNamed(session, request["DatabaseName"].text(), request["TableName"].text());
}

// The entries of a batch that failed, each with its partition's values under the name that the operation has for them.
class BatchErrors {
 public:
  explicit BatchErrors(std::string_view values_member) : values_member_(values_member) {}

  Result<> Note(const catalog::Values& values, const Result<>& written) {
    if (written) return {};
    errors_.push_back(With(Reply("ErrorDetail", TRY(EntryError(written.error()))), values_member_, values));
    return {};
  }

  Json ToReply() && { return Reply("Errors", std::move(errors_)); }

 private:
  std::string_view values_member_;
  Json::Array errors_;
};

Result<> Update(PartitionWriter& writer, Json& entry) {
  Partition partition = TRY(Input<Partition>(entry, "PartitionInput"));
  return writer.Update(entry["PartitionValueList"].texts(), std::move(partition));
}

}  // namespace

Result<Json> CreatePartition(Session& session, Json& request) {
  const StoredTable table = TRY(TableOf(session, request));
  PartitionWriter writer = TRY(PartitionWriter::Open(session, table));
  Partition partition = TRY(Input<Partition>(request, "PartitionInput"));
  TRY(writer.CheckValueCount(partition.values));
  return Done(writer.Create(std::move(partition)));
}

Result<Json> BatchCreatePartition(Session& session, Json& request) {
  const StoredTable table = TRY(TableOf(session, request));
  PartitionWriter writer = TRY(PartitionWriter::Open(session, table));
  BatchErrors errors("PartitionValues");
  for (Json& input : request.At("PartitionInputList").MutableItems()) {
    Partition partition = TRY(FromJson<Partition>(std::move(input)));
    const catalog::Values values = partition.values;
    TRY(writer.CheckValueCount(values));
    TRY(errors.Note(values, writer.Create(std::move(partition))));
  }
  return std::move(errors).ToReply();
}

Result<Json> UpdatePartition(Session& session, Json& request) {
  const StoredTable table = TRY(TableOf(session, request));
  PartitionWriter writer = TRY(PartitionWriter::Open(session, table));
  return Done(Update(writer, request));
}

Result<Json> BatchUpdatePartition(Session& session, Json& request) {
  const StoredTable table = TRY(TableOf(session, request));
  PartitionWriter writer = TRY(PartitionWriter::Open(session, table));
  BatchErrors errors("PartitionValueList");
  for (Json& entry : request.At("Entries").MutableItems()) {
    const Result<> updated = Update(writer, entry);
    TRY(errors.Note(entry["PartitionValueList"].texts(), updated));
  }
  return std::move(errors).ToReply();
}

Result<Json> DeletePartition(Session& session, Json& request) {
  const StoredTable table = TRY(TableOf(session, request));
  return Done(TRY(PartitionWriter::Open(session, table)).Delete(request["PartitionValues"].texts()));
}

Result<Json> BatchDeletePartition(Session& session, Json& request) {
  const StoredTable table = TRY(TableOf(session, request));
  PartitionWriter writer = TRY(PartitionWriter::Open(session, table));
  BatchErrors errors("PartitionValues");
  for (const Json& entry : request["PartitionsToDelete"].items()) {
    const catalog::Values values = entry["Values"].texts();
    TRY(errors.Note(values, writer.Delete(values)));
  }
  return std::move(errors).ToReply();
}

Result<Json> GetPartition(Session& session, Json& request) {
  const StoredTable table = TRY(TableAsNamed(session, request));
  return Reply("Partition", Shown(TRY(catalog::GetPartition(session, table, request["PartitionValues"].texts()))));
}

Result<Json> BatchGetPartition(Session& session, Json& request) {
  const StoredTable table = TRY(TableAsNamed(session, request));
  const Json::Array& entries = request["PartitionsToGet"].items();
  std::vector<catalog::Values> wanted;
  for (const Json& entry : entries) wanted.push_back(entry["Values"].texts());
  catalog::PartitionBatch batch = TRY(catalog::GetPartitions(session, table, wanted));
  Json reply = Reply("Partitions", Shown(std::move(batch.partitions)));
  reply.Set("UnprocessedKeys", Json::Array(std::from_range, std::span(entries).subspan(batch.answered)));
  return reply;
}

Result<Json> GetPartitions(Session& session, Json& request) {
  const StoredTable table = TRY(TableAsNamed(session, request));
  const Json& segment = request["Segment"];
  const catalog::PartitionQuery query{.filter = request["Expression"].text(),
                                      .with_columns = !request["ExcludeColumnSchema"].boolean(),
                                      .segment = static_cast<std::uint64_t>(segment["SegmentNumber"].integer()),
                                      .segment_count = static_cast<std::uint64_t>(segment["TotalSegments"].integer(1))};
  if (query.segment >= query.segment_count) {
    return Fail(ErrorKind::kInvalidInput, "SegmentNumber must be below TotalSegments");
  }
  catalog::PartitionPage page = TRY(catalog::ListPartitions(session, table, query, TRY(PageRequestOf(request, 1000))));
  Json reply = Reply("Partitions", Shown(std::move(page.partitions)));
  if (page.next) reply.Set("NextToken", PageToken(*page.next));
  return reply;
}

Result<Json> CreatePartitionIndex(Session& session, Json& request) {
  const auto index = TRY(Input<catalog::IndexDefinition>(request, "PartitionIndex"));
  return Done(catalog::CreateIndex(session, request["DatabaseName"].text(), request["TableName"].text(), index));
}

Result<Json> CreatePartitionIndexInSteps(const catalog::Catalog& catalog, Json& request) {
  const auto index = TRY(Input<catalog::IndexDefinition>(request, "PartitionIndex"));
  return Done(catalog::CreateIndex(catalog, request["DatabaseName"].text(), request["TableName"].text(), index));
}

Result<Json> GetPartitionIndexes(Session& session, Json& request) {
  const StoredTable table = TRY(TableOf(session, request));
  Json::Array descriptors;
  for (const catalog::PartitionIndex& index : table.indexes) {
    Json descriptor =
        Json::Object{{"IndexName", index.name}, {"IndexStatus", index.has_failed() ? "FAILED" : "ACTIVE"}};
    for (const std::size_t key : index.keys) descriptor.At("Keys").Append(AsJson(table.keys[key]));
    if (index.has_failed()) descriptor.Set("BackfillErrors", AsJson(index.errors));
    descriptors.push_back(std::move(descriptor));
  }
  return Reply("PartitionIndexDescriptorList", std::move(descriptors));
}

Result<Json> DeletePartitionIndex(Session& session, Json& request) {
  return Done(catalog::DeleteIndex(session, TRY(TableOf(session, request)), request["IndexName"].text()));
}

}  // namespace limno::glue
