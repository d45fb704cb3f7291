#include "classify/avro/avro_classifier.h"

#include <algorithm>

#include "classify/avro/avro_container.h"
#include "classify/avro/avro_json.h"
#include "classify/avro/avro_schema.h"
#include "classify/hive_classes.h"
#include "classify/self_describing/container.h"
#include "classify/self_describing/schema_cache.h"

namespace limno::classify {
namespace {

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
  Result<std::optional<Sample>> Classify(objects::Content& content, const SampleLimits& limits) const override {
    if (TRY(content.Peek(kAvroMagic.size())) != kAvroMagic) return std::nullopt;
    TRY(RequireUnwrapped(content, "Avro"));
    const AvroHeader header = TRY(ReadAvroHeader(content));
    auto classification = TRY(cache_.Get(header.schema, [&] { return Describe(header.schema); }));
    const std::uint64_t records = TRY(CountAvroRecords(content, header, limits.full_scan));
    return SampleOf(std::move(classification), records, content);
  }

 private:
  mutable SchemaCache cache_;
};

}  // namespace

std::unique_ptr<Classifier> MakeAvroClassifier() { return std::make_unique<AvroClassifier>(); }

}  // namespace limno::classify
