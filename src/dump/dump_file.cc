#include "dump/dump_file.h"

#include <utility>

#include "base/text.h"

namespace limno::dump {
namespace {

constexpr std::string_view kHeaderType = "LimnoDump";
constexpr std::string_view kEndType = "End";
constexpr std::int64_t kFormatVersion = 1;

constexpr std::size_t kMaxHeaderBytes = 4096;
constexpr std::size_t kMaxLineBytes = std::size_t{1} << 30;  // A crawl's note on millions of partitions is one line.

Failure NotADump() {
  return Fail(ErrorKind::kInvalidInput, "this is not a dump").Fix("give a file from `limno export`, uncompressed");
}

Failure CutOff() {
  return Fail(ErrorKind::kCorruptObject, "the dump is cut off before its end marker").Fix("copy or export it again");
}

}  // namespace

DumpWriter::DumpWriter(ByteSink sink)
    : sink_(std::move(sink)),
      pending_(Json(Json::Object{{"Type", kHeaderType}, {"Version", kFormatVersion}}).Dump() + '\n') {}

Result<> DumpWriter::Add(std::string_view type, Json entity, const Json& record) {
  constexpr std::size_t kBytesAtOnce = 1 << 16;
  Json line;
  line.Set("Type", type);
  line.Set("Entity", std::move(entity));
  for (const auto& [name, value] : record.members()) line.Set(name, value);
  line.DumpTo(pending_);
  pending_ += '\n';
  ++records_;
  if (pending_.size() < kBytesAtOnce) return {};
  TRY(sink_(pending_));
  pending_.clear();
  return {};
}

Result<> DumpWriter::Finish() {
  return sink_(std::exchange(pending_, {}) + Json(Json::Object{{"Type", kEndType}, {"Records", records_}}).Dump() +
               '\n');
}

Failure DumpReader::AtLine(const Error& error) const {
  return Failure(error).About(fmt::format("line {}", line_number_));
}

Result<std::optional<Json>> DumpReader::Next() {
  Result<std::optional<Json>> record = NextRecord();
  if (!record && record.error().subject.empty()) return AtLine(record.error());
  return record;
}

Result<> DumpReader::ReadLine() {
  line_.clear();
  ++line_number_;
  for (;;) {
    if (unread_.empty()) unread_ = TRY(source_());
    is_last_line_ = unread_.empty();
    const std::size_t end = unread_.find('\n');
    line_ += unread_.substr(0, end);
    if (!has_header_ && line_.size() > kMaxHeaderBytes) return NotADump();
    if (line_.size() > kMaxLineBytes) return Fail(ErrorKind::kLimitExceeded, "it is longer than 1 GiB");
    const bool is_whole = end != std::string_view::npos;
    unread_.remove_prefix(is_whole ? end + 1 : unread_.size());
    if (is_whole || is_last_line_) return {};
  }
}

Result<std::optional<Json>> DumpReader::NextRecord() {
  while (!is_last_line_) {
    TRY(ReadLine());
    if (Trim(line_).empty()) continue;
    if (has_end_marker_) return Fail(ErrorKind::kCorruptObject, "there is more after the end marker");
    Result<Json> record = Json::Parse(line_);
    if (!has_header_) {
      TRY(TakeHeader(record.value_or(Json())));
    } else if (!record) {
      return is_last_line_ ? CutOff() : Failure(record.error());
    } else if ((*record)["Type"] == kEndType) {
      TRY(TakeEnd(*record));
    } else if (!(*record)["Type"].is_string() || !(*record)["Entity"].is_object()) {
      return Fail(ErrorKind::kCorruptObject, "a record needs a Type and an Entity");
    } else {
      ++records_;
      return *std::move(record);
    }
  }
  if (has_end_marker_) return std::nullopt;
  return has_header_ ? CutOff() : NotADump();
}

Result<> DumpReader::TakeHeader(const Json& header) {
  if (header["Type"] != kHeaderType) return NotADump();
  if (header["Version"] != kFormatVersion) {
    return Fail(ErrorKind::kUnsupported, "the dump's format is of version {}", header["Version"].Dump())
        .Fix("import it with a Limno as new as the one that wrote it");
  }
  has_header_ = true;
  return {};
}

Result<> DumpReader::TakeEnd(const Json& end) {
  has_end_marker_ = true;
  if (end["Records"] == records_) return {};
  return Fail(ErrorKind::kCorruptObject, "the end marker counts {} records, but there are {}", end["Records"].integer(),
              records_)
      .Fix("if lines were added or removed on purpose, correct the count");
}

}  // namespace limno::dump
