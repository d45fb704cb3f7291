#include "rows/built_rows.h"

#include <algorithm>

#include "base/text.h"

namespace limno::rows {

std::string_view BuiltRow::Keep(std::string_view text) {
  constexpr std::size_t kLeastBlock = 256;
  if (text.empty()) return "";
  if (texts_.empty() || texts_.front().capacity() - texts_.front().size() < text.size()) {
    texts_.emplace_front().reserve(std::max(text.size(), kLeastBlock));
    bytes_ += texts_.front().capacity();
  }
  const std::string_view block = texts_.front().append(text);
  return block.substr(block.size() - text.size());
}

void BuiltRow::SetText(Value& out, std::string_view text) {
  out.SetText(IsValidUtf8(text) ? Value::kText : Value::kBinary, Keep(text));
}

Result<Value*> BuiltRow::AddItem(Value& parent, std::string_view key) {
  constexpr std::size_t kMaxRowBytes = 256 << 20;
  bytes_ += sizeof(Value);
  if (bytes_ > kMaxRowBytes) {
    return Fail(ErrorKind::kLimitExceeded, "a record takes more than {} of memory", HumanBytes(kMaxRowBytes))
        .Fix("write smaller records, or exclude the file");
  }
  Value& item = parent.items.emplace_back();
  item.key = key;
  return &item;
}

void BuiltRows::Add(BuiltRow row, std::uint64_t place) {
  bytes_ += row.bytes();
  rows_.push_back({std::move(row), {.place = place}});
}

void BuiltRows::AddFault(SourceRow row) {
  BuiltRow texts;
  row.fault = texts.Keep(row.fault);
  row.text = texts.Keep(row.text);
  bytes_ += texts.bytes();
  rows_.push_back({std::move(texts), row});
}

void BuiltRows::Visit(const RowVisitor& visit) const {
  for (const Entry& entry : rows_) {
    SourceRow row = entry.source;
    if (row.fault.empty()) row.value = &entry.built.value();
    visit(row);
  }
}

Result<std::unique_ptr<Piece>> BuildingReader::Next() {
  auto rows = std::make_unique<BuiltRows>();
  while (!is_done_ && !rows->is_full()) is_done_ = !TRY(Step(*rows));
  if (rows->empty()) return nullptr;
  return rows;
}

const classify::SampleLimits& WholeFileLimits() {
  static const classify::SampleLimits kLimits{.record_bytes = 17 << 20, .full_scan = true};
  return kLimits;
}

Failure UnpacksWithoutEnd() {
  return Fail(ErrorKind::kLimitExceeded, "it unpacks to more than {} times its size",
              WithThousands(classify::kMaxUnpackedRatio))
      .Fix("unpack it, or exclude it");
}

}  // namespace limno::rows
