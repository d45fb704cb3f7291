#include "classify/avro/avro_container.h"
#include "classify/avro/avro_json.h"
#include "classify/self_describing/container.h"
#include "classify/self_describing/schema_walk.h"
#include "rows/avro_codecs.h"
#include "rows/avro_values.h"
#include "rows/format_readers.h"

namespace limno::rows {
namespace {

class AvroReader final : public BuildingReader {
 public:
  explicit AvroReader(std::unique_ptr<objects::Content> content) : content_(std::move(content)) {}

  Result<> ReadHeader() {
    header_ = TRY(classify::ReadAvroHeader(*content_));
    content_->Consume(header_.size);
    Result<Json> schema = Json::Parse(header_.schema);
    if (!schema) return classify::Damaged("Avro", "its schema is not valid JSON");
    schema_ = *std::move(schema);
    tree_ = TRY(classify::AvroTree::Parse(schema_));
    has_bare_values_ = !classify::avro::IsRecord(classify::avro::WithoutNull(schema_));
    return {};
  }

 private:
  Result<bool> Step(BuiltRows& rows) override {
    if (records_left_ == 0) return NextBlock();
    --records_left_;
    BuiltRow row;
    Value* value = has_bare_values_ ? TRY(row.AddItem(row.value(), classify::kBareValueColumn)) : &row.value();
    TRY(DecodeAvro(tree_.root(), in_, row, *value));
    if (!in_.ok()) return classify::Damaged("Avro", fmt::format("record {} does not fit the schema", records_ + 1));
    // A null takes no bytes, so a small file can claim any number of them.
    decoded_bytes_ += row.bytes();
    if (decoded_bytes_ / sizeof(Value) > classify::kMaxUnpackedRatio * content_->stored_size()) {
      return UnpacksWithoutEnd();
    }
    rows.Add(std::move(row), ++records_);
    return true;
  }

  Result<bool> NextBlock() {
    if (!in_.empty()) return classify::Damaged("Avro", "a block holds more than its records");
    const std::optional<classify::AvroBlock> block = TRY(classify::TakeAvroBlock(*content_, header_));
    if (!block) return false;
    if (block->records == 0) return true;
    block_ = TRY(UnpackAvroBlock(header_.codec, block->packed));
    in_ = ByteReader(block_);
    records_left_ = block->records;
    return true;
  }

  std::unique_ptr<objects::Content> content_;
  classify::AvroHeader header_;
  Json schema_;
  classify::AvroTree tree_;
  bool has_bare_values_ = false;

  std::string block_;
  ByteReader in_{""};
  std::uint64_t records_left_ = 0;  // In the block.
  std::uint64_t records_ = 0;
  std::uint64_t decoded_bytes_ = 0;
};

}  // namespace

OpenedReader OpenAvroReader(std::unique_ptr<objects::Content> content, const Source& /*file*/) {
  auto reader = std::make_unique<AvroReader>(std::move(content));
  TRY(reader->ReadHeader());
  return reader;
}

}  // namespace limno::rows
