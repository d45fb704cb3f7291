#include "base/text.h"
#include "classify/grok/line_regex.h"
#include "classify/grok/line_scan.h"
#include "classify/hive_classes.h"
#include "classify/text/encodings.h"
#include "rows/built_rows.h"
#include "rows/format_readers.h"

namespace limno::rows {
namespace {

using classify::LineRegex;

// The W3C's logs repeat their header whenever the server starts.
constexpr std::string_view kFieldsDirective = "#Fields:";

std::vector<std::size_t> GroupsOf(const classify::Classification& file) {
  std::vector<std::size_t> groups;
  for (const std::string_view group : Split(ValueOf(file.reading.settings, classify::kLineGroups), ',')) {
    if (const auto number = ParseNumber<std::size_t>(group)) groups.push_back(*number);
  }
  while (groups.size() < file.columns.size()) groups.push_back(groups.size() + 1);
  return groups;
}

class LogReader final : public BuildingReader {
 public:
  LogReader(std::unique_ptr<objects::Content> content, const Source& file, LineRegex regex, classify::Decoder decoder)
      : content_(std::move(content)),
        window_(*content_, WholeFileLimits()),
        regex_(std::move(regex)),
        matcher_(regex_),
        decoder_(std::move(decoder)),
        columns_(file.columns()),
        groups_(GroupsOf(*file.classification)) {
    const classify::Classification& log = *file.classification;
    header_lines_ =
        ParseNumber<std::uint64_t>(ValueOf(log.storage.serde_parameters, classify::kSkipHeaderLines)).value_or(0);
    has_long_messages_ = log.format == "application_log" || log.format == "ruby_logger";
  }

 private:
  Result<bool> Step(BuiltRows& rows) override {
    if (line_number_ == 0) TRY(window_.SkipBom());
    std::string_view rest = TRY(window_.PeekLine());
    if (rest.empty()) {
      FinishEntry(rows);
      return false;
    }
    if (window_.Suffices(0)) return UnpacksWithoutEnd();
    window_.Advance(rest.size());
    ++line_number_;
    TRY(AddLine(classify::TakeLine(rest), rows));
    return true;
  }

  Result<> AddLine(std::string_view line, BuiltRows& rows) {
    if (line.starts_with(kFieldsDirective)) {
      if (first_fields_.empty()) first_fields_ = Trim(line);
      has_other_fields_ = Trim(line) != first_fields_;
    }
    if (line_number_ <= header_lines_ || Trim(line).empty()) return {};
    const std::string_view text = IsValidUtf8(line) ? line : Decode(line);
    if (!TRY(matcher_.Matches(text))) return AddUnmatched(text, rows);
    if (has_other_fields_) return Reject("its fields are not those that the log's first header lists", text, rows);
    FinishEntry(rows);
    return StartEntry();
  }

  std::string_view Decode(std::string_view line) {
    decoded_.clear();
    if (decoder_.Decode(line, decoded_) < line.size()) decoded_ += "\uFFFD";
    return decoded_;
  }

  // Such as a stack trace, which is the rest of the message above it.
  Result<> AddUnmatched(std::string_view line, BuiltRows& rows) {
    const bool has_room = more_lines_.size() + line.size() < WholeFileLimits().record_bytes;
    if (entry_ && has_long_messages_ && has_room) {
      more_lines_.append("\n").append(line);
      return {};
    }
    if (line.starts_with('#')) return Reject("it is a comment", line, rows, /*is_aside=*/true);
    return Reject("it does not match the log's format", line, rows);
  }

  Result<> Reject(std::string_view fault, std::string_view line, BuiltRows& rows, bool is_aside = false) {
    FinishEntry(rows);
    rows.AddFault({.fault = fault, .is_aside = is_aside, .place = line_number_, .text = line});
    return {};
  }

  // A value is a cell, since a dash among numbers stands for null.
  Result<> StartEntry() {
    BuiltRow& row = entry_.emplace();
    entry_line_ = line_number_;
    row.value().items.reserve(columns_.size());
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      Value* cell = TRY(row.AddItem(row.value(), columns_[i].name));
      if (const auto text = matcher_.Group(groups_[i])) cell->SetText(Value::kCell, row.Keep(*text));
    }
    return {};
  }

  void FinishEntry(BuiltRows& rows) {
    if (!entry_) return;
    if (!more_lines_.empty()) {
      Value& message = entry_->value().items.back();
      message.SetText(Value::kCell, entry_->Keep(std::string(message.text) + std::exchange(more_lines_, {})));
    }
    rows.Add(*std::exchange(entry_, std::nullopt), entry_line_);
  }

  std::unique_ptr<objects::Content> content_;
  classify::SampleWindow window_;
  LineRegex regex_;
  LineRegex::Matcher matcher_;
  classify::Decoder decoder_;  // For lines that are not UTF-8.
  std::string decoded_;
  std::span<const schema::Field> columns_;
  std::vector<std::size_t> groups_;
  std::uint64_t header_lines_ = 0;
  bool has_long_messages_ = false;

  std::uint64_t line_number_ = 0;
  std::string first_fields_;
  bool has_other_fields_ = false;

  std::optional<BuiltRow> entry_;  // The last, to which more lines may belong.
  std::uint64_t entry_line_ = 0;
  std::string more_lines_;
};

}  // namespace

OpenedReader OpenLogReader(std::unique_ptr<objects::Content> content, const Source& file) {
  const classify::Classification& log = *file.classification;
  std::string_view text = ValueOf(log.storage.serde_parameters, classify::kLineRegex);
  if (text.empty()) text = ValueOf(log.reading.settings, classify::kLineRegex);
  const bool is_from_user = log.storage.table_parameters.contains(classify::kGrokPattern);
  Result<LineRegex> regex = LineRegex::Compile(text, is_from_user ? LineRegex::kFromUser : LineRegex::kBuiltIn);
  if (!regex) return Fail(ErrorKind::kLimitExceeded, "the log has more fields than a regular expression holds");
  const std::string_view encoding = ValueOf(log.reading.settings, classify::kEncodingSetting);
  auto decoder = TRY(classify::Decoder::Open(encoding.empty() ? classify::kLegacyEncoding : encoding));
  return std::make_unique<LogReader>(std::move(content), file, *std::move(regex), std::move(decoder));
}

}  // namespace limno::rows
