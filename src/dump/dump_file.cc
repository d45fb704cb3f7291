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

class DumpParser {
 public:
  explicit DumpParser(const std::function<Result<>(Json&)>& visit) : visit_(visit) {}

  Result<> Feed(std::string_view bytes) {
    while (!bytes.empty()) {
      const std::size_t end = bytes.find('\n');
      line_ += bytes.substr(0, end);
      if (!has_header_ && line_.size() > kMaxHeaderBytes) return NotADump();
      if (line_.size() > kMaxLineBytes) return Fail(ErrorKind::kLimitExceeded, "it is longer than 1 GiB");
      if (end == std::string_view::npos) break;
      bytes.remove_prefix(end + 1);
      TRY(TakeLine(false));
      line_.clear();
      ++line_number_;
    }
    return {};
  }

  Result<> Finish() {
    TRY(TakeLine(true));
    if (has_ended_) return {};
    return has_header_ ? CutOff() : NotADump();
  }

  [[nodiscard]] std::int64_t line_number() const { return line_number_; }

 private:
  Result<> TakeLine(bool is_last) {
    if (Trim(line_).empty()) return {};
    if (has_ended_) return Fail(ErrorKind::kCorruptObject, "there is more after the end marker");
    Result<Json> record = Json::Parse(line_);
    if (!has_header_) return TakeHeader(record.value_or(Json()));
    if (!record) return is_last ? CutOff() : Failure(record.error());
    if ((*record)["Type"] == kEndType) return TakeEnd(*record);
    if (!(*record)["Type"].is_string() || !(*record)["Entity"].is_object()) {
      return Fail(ErrorKind::kCorruptObject, "a record needs a Type and an Entity");
    }
    ++records_;
    return visit_(*record);
  }

  Result<> TakeHeader(const Json& header) {
    if (header["Type"] != kHeaderType) return NotADump();
    if (header["Version"] != kFormatVersion) {
      return Fail(ErrorKind::kUnsupported, "the dump's format is of version {}", header["Version"].Dump())
          .Fix("import it with a Limno as new as the one that wrote it");
    }
    has_header_ = true;
    return {};
  }

  Result<> TakeEnd(const Json& end) {
    has_ended_ = true;
    if (end["Records"] == records_) return {};
    return Fail(ErrorKind::kCorruptObject, "the end marker counts {} records, but there are {}",
                end["Records"].integer(), records_)
        .Fix("if lines were added or removed on purpose, correct the count");
  }

  const std::function<Result<>(Json&)>& visit_;
  std::string line_;
  std::int64_t line_number_ = 1;
  std::int64_t records_ = 0;
  bool has_header_ = false;
  bool has_ended_ = false;
};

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

Result<> ReadDump(const ByteSource& source, const std::function<Result<>(Json& record)>& visit) {
  DumpParser parser(visit);
  for (;;) {
    const std::string_view bytes = TRY(source());
    const Result<> parsed = bytes.empty() ? parser.Finish() : parser.Feed(bytes);
    if (!parsed) return Failure(parsed.error()).About(fmt::format("line {}", parser.line_number()));
    if (bytes.empty()) return {};
  }
}

}  // namespace limno::dump
