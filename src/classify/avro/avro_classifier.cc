#include "classify/avro/avro_classifier.h"

#include <algorithm>

#include "base/bytes.h"
#include "classify/avro/avro_json.h"
#include "classify/avro/avro_schema.h"
#include "classify/hive_classes.h"
#include "classify/self_describing/container.h"
#include "classify/self_describing/schema_cache.h"

namespace limno::classify {
namespace {

constexpr std::size_t kSyncSize = 16;
constexpr std::size_t kMaxBlockHeaderSize = 20;  // Two varints.

struct Container {
  std::string_view schema;
  std::string_view sync;
  std::uint64_t header_size = 0;
  std::string_view blocks;  // As many as were read with the header.
};

// nullopt if the header is damaged or longer than `head`.
std::optional<Container> ParseHeader(std::string_view head) {
  ByteReader in(head.substr(kAvroMagic.size()));
  Container container;
  while (const std::int64_t count = in.Zigzag()) {
    if (count < 0) in.Zigzag();  // The entries' size in bytes.
    for (std::int64_t left = count; left != 0 && in.ok(); left += count < 0 ? 1 : -1) {
      const std::string_view key = in.Bytes(in.Zigzag());
      const std::string_view value = in.Bytes(in.Zigzag());
      if (key == "avro.schema") container.schema = value;
    }
  }
  container.sync = in.Bytes(kSyncSize);
  container.blocks = in.rest();
  container.header_size = head.size() - in.rest().size();
  return in.ok() ? std::optional(container) : std::nullopt;
}

Result<Container> ReadHeader(objects::Content& content) {
  for (std::size_t size = 16 << 10; size <= kMaxMetadataBytes; size *= 4) {
    const std::string_view head = TRY(content.Peek(size));
    const bool is_all = head.size() == content.stored_size();
    const std::optional<Container> container = ParseHeader(head);
    if (container && (is_all || container->blocks.size() >= kMaxBlockHeaderSize)) return *container;
    if (is_all) return Damaged("Avro", "its header is cut off or cannot be decoded");
  }
  return MetadataTooLarge("Avro header");
}

// Each block starts with its count and size. Exact if all of those were read.
Result<std::uint64_t> CountRecords(const Container& container, std::uint64_t file_size) {
  const std::uint64_t total = file_size - container.header_size;
  const std::size_t least_header = container.blocks.size() == total ? 1 : kMaxBlockHeaderSize;
  ByteReader in(container.blocks);
  std::uint64_t covered = 0;
  double records = 0;
  while (in.rest().size() >= least_header) {
    const std::int64_t count = in.Zigzag();
    const std::int64_t size = in.Zigzag();
    if (!in.ok() || count < 0 || size < 0) return Damaged("Avro", "a block has no valid count and size");
    covered = container.blocks.size() - in.rest().size() + size + kSyncSize;
    if (covered > total) return Damaged("Avro", "it ends inside a block");
    records += static_cast<double>(count);
    in.Bytes(size);
    if (in.Bytes(kSyncSize) != container.sync && in.ok()) return Damaged("Avro", "a block lacks its sync marker");
  }
  if (covered < total && covered > 0) records *= static_cast<double>(total) / static_cast<double>(covered);
  return static_cast<std::uint64_t>(std::min(records, 1e18));
}

// Trino fails on a union of one type, unless the reader's schema has null beside it.
void AllowNullInLoneUnions(Json& schema) {
  if (schema.is_array()) {
    for (Json& branch : schema.MutableItems()) AllowNullInLoneUnions(branch);
    if (schema.items().size() == 1 && !avro::IsNull(schema.items().front())) schema.Append("null");
    return;
  }
  if (!schema.is_object()) return;
  for (auto& [name, inner] : schema.MutableMembers()) {
    if (name == "type" || name == "items" || name == "values") AllowNullInLoneUnions(inner);
    if (name == "fields" && inner.is_array()) std::ranges::for_each(inner.MutableItems(), AllowNullInLoneUnions);
  }
}

Result<Classification> Describe(std::string_view schema_text) {
  if (schema_text.empty()) return Damaged("Avro", "its header holds no schema");
  const Result<Json> schema = Json::Parse(schema_text);
  if (!schema) return Damaged("Avro", "its schema is not valid JSON");
  const Json& rows = avro::WithoutNull(*schema);
  AvroColumns converted = TRY(ConvertAvroSchema(rows, AvroData::kInAvro));
  if (&rows != &*schema) {
    converted.notes.push_back({"avro_nullable_rows", Severity::kError,
                               "the file's schema is a union of null and its rows' type", "queries fail in Trino",
                               "write the file with the record itself as its schema"});
  }
  Json reader = rows;
  AllowNullInLoneUnions(reader);
  const std::string literal = reader.Dump();
  return Classification{
      .format = "avro",
      .self_describing = true,
      .columns = std::move(converted.columns),
      .storage = {.input_format = "org.apache.hadoop.hive.ql.io.avro.AvroContainerInputFormat",
                  .output_format = "org.apache.hadoop.hive.ql.io.avro.AvroContainerOutputFormat",
                  .serde = std::string(kAvroSerde),
                  .serde_parameters = {{std::string(kAvroSchemaLiteral), literal}, {"serialization.format", "1"}},
                  .table_parameters = {{std::string(kAvroSchemaLiteral), literal}}},
      .notes = std::move(converted.notes)};
}

class AvroClassifier final : public Classifier {
 public:
  Result<std::optional<Sample>> Classify(objects::Content& content, const SampleLimits& /*limits*/) const override {
    if (TRY(content.Peek(kAvroMagic.size())) != kAvroMagic) return std::nullopt;
    TRY(RequireUnwrapped(content, "Avro"));
    const Container container = TRY(ReadHeader(content));
    auto classification = TRY(cache_.Get(container.schema, [&] { return Describe(container.schema); }));
    const std::uint64_t records = TRY(CountRecords(container, content.stored_size()));
    return SampleOf(std::move(classification), records, content);
  }

 private:
  mutable SchemaCache cache_;
};

}  // namespace

std::unique_ptr<Classifier> MakeAvroClassifier() { return std::make_unique<AvroClassifier>(); }

}  // namespace limno::classify
