#include <algorithm>

#include "base/text.h"
#include "classify/csv/settings.h"
#include "rows/readers.h"

namespace limno::rows {
namespace {

constexpr std::uint64_t kNever = UINT64_MAX;
constexpr std::string_view kIsFooter = "it was taken for a note or a total below the table";
constexpr std::string_view kIsComment = "it was taken for a comment";

bool IsFilled(const classify::csv::Cell& cell) { return !Trim(cell.text).empty(); }

// What programs leave below a table: a spreadsheet's empty rows, and the mark that ends a file of DOS.
bool IsPadding(const classify::csv::Record& record) {
  return record.text == "\x1A" || std::ranges::none_of(record.cells, IsFilled);
}

// As PostgreSQL and MySQL read their own dumps.
std::string UnescapeDumped(std::string_view text) {
  constexpr std::string_view kLetters = "ntrbfv";
  constexpr std::string_view kControls = "\n\t\r\b\f\v";
  std::string value;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_escape = text[i] == '\\' && i + 1 < text.size();
    const std::size_t control = is_escape ? kLetters.find(text[++i]) : std::string_view::npos;
    value += control == std::string_view::npos ? text[i] : kControls[control];
  }
  return value;
}

std::string_view WithoutSpacing(std::string_view text, std::string_view spacing) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (spacing == classify::csv::kSpaceAround && text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

// What all pieces of a file share.
struct Table {
  const classify::Dialect& dialect;
  std::span<const schema::Field> columns;
  classify::csv::Syntax syntax;
  std::string header;  // Its last line, to know it again.
  std::uint64_t next_table_line = kNever;
  std::string_view spacing;
  bool is_dump = false;
};

class CsvPiece final : public Piece {
 public:
  CsvPiece(const Table& table, std::string_view text, std::uint64_t line, std::uint64_t footer_line)
      : table_(table), text_(text), line_(line), footer_line_(footer_line) {}

  void Visit(const RowVisitor& visit) const override {
    Value row;
    for (const schema::Field& column : table_.columns) row.items.push_back({.key = column.name});
    row.kind = Value::kObject;
    RowTexts texts;
    const bool is_utf8 = IsValidUtf8(text_);
    classify::csv::Scanner scanner({text_, true}, table_.syntax);
    std::uint64_t line = line_;
    for (classify::csv::Record record; scanner.Next(record); line += record.lines) {
      if (IsNoRow(record) || (line >= footer_line_ && IsPadding(record))) continue;
      texts.Clear();
      std::string_view fault = FaultOf(record, line);
      if (fault.empty()) ReadCells(record, row, texts);
      if (fault.empty() && !is_utf8 && !Recode(row, texts)) fault = kUnknownEncoding;
      visit({.value = fault.empty() ? &row : nullptr,
             .fault = fault,
             .is_aside = fault == kIsFooter || fault == kIsComment,
             .place = line,
             .text = record.text});
    }
  }

 private:
  [[nodiscard]] bool IsComment(const classify::csv::Record& record) const {
    const char mark = table_.dialect.comment;
    return mark != '\0' && record.text.starts_with(mark) &&
           (record.cells.size() != table_.columns.size() || record.text.starts_with("# "));
  }

  // Blank lines, comments that cannot be rows, and the headers of files that were joined.
  [[nodiscard]] bool IsNoRow(const classify::csv::Record& record) const {
    const std::size_t width = table_.columns.size();
    std::string_view text = record.text;
    if (width == 1 ? text.empty() : record.cells.size() == 1 && Trim(text).empty()) return true;
    if (record.cells.size() == 1 && IsComment(record)) return true;
    if (text.starts_with("\uFEFF")) text.remove_prefix(3);
    return width > 1 && text == table_.header;
  }

  [[nodiscard]] std::string_view FaultOf(const classify::csv::Record& record, std::uint64_t line) const {
    if (line >= table_.next_table_line) return "it belongs to another table, which follows the first in the file";
    if (line >= footer_line_) return kIsFooter;
    if (IsComment(record)) return kIsComment;
    if (record.unclosed_quote) return "a quote is opened and never closed";
    const auto beyond = std::span(record.cells).subspan(std::min(table_.columns.size(), record.cells.size()));
    return std::ranges::any_of(beyond, IsFilled) ? "it has more values than the file has columns" : "";
  }

  [[nodiscard]] bool IsNull(std::string_view text) const {
    return text.empty() || text == "\\N" || text == table_.dialect.null_spelling;
  }

  std::string_view ValueOf(const classify::csv::Cell& cell, RowTexts& texts) const {
    const classify::csv::Syntax& syntax = table_.syntax;
    if (table_.is_dump && !cell.quoted && cell.text.contains('\\')) return texts.Keep(UnescapeDumped(cell.text));
    const bool is_escaped = (cell.quoted && cell.text.contains(syntax.quote)) ||
                            (syntax.escape != '\0' && cell.text.contains(syntax.escape));
    return is_escaped ? texts.Keep(classify::csv::Unescape(cell, syntax)) : cell.text;
  }

  void ReadCells(const classify::csv::Record& record, Value& row, RowTexts& texts) const {
    for (std::size_t i = 0; i < row.items.size(); ++i) {
      classify::csv::Cell cell = i < record.cells.size() ? record.cells[i] : classify::csv::Cell();
      if (!table_.spacing.empty() && !cell.quoted) cell.text = WithoutSpacing(cell.text, table_.spacing);
      row.items[i].SetText(!cell.quoted && IsNull(cell.text) ? Value::kNull : Value::kCell, ValueOf(cell, texts));
    }
  }

  static bool Recode(Value& row, RowTexts& texts) {
    if (std::ranges::all_of(row.items, IsValidUtf8, &Value::text)) return true;
    for (Value& cell : row.items) {
      if (IsValidUtf8(cell.text)) continue;
      std::optional<std::string> text = FromLegacyEncoding(cell.text);
      if (!text) return false;
      cell.text = texts.Keep(*std::move(text));
    }
    return true;
  }

  const Table& table_;
  std::string text_;
  std::uint64_t line_;
  std::uint64_t footer_line_;
};

class CsvReader final : public RowReader {
 public:
  CsvReader(TextFile text, const Source& file)
      : file_(std::move(text)), table_{*file.classification->dialect, file.columns()} {
    const classify::Dialect& dialect = table_.dialect;
    table_.syntax = {.delimiter = table_.columns.size() == 1 ? "" : dialect.delimiter,
                     .quote = dialect.quoted ? dialect.quote : '\0',
                     .escape = dialect.escape,
                     .aligned = dialect.aligned};
    const Parameters& settings = file.classification->reading.settings;
    if (const auto spacing = settings.find(classify::csv::kSpacingSetting); spacing != settings.end()) {
      table_.spacing = spacing->second;
    }
    table_.is_dump = settings.contains(classify::csv::kDumpSetting);
    if (const auto place = file.Noted("several_tables"))
      table_.next_table_line = ParseNumber<std::uint64_t>(Split(*place, ' ').back()).value_or(kNever);
  }

  Result<> SkipHeader() {
    const classify::csv::Syntax whole_lines{.quote = '\0'};
    for (std::size_t size = 64 << 10; line_ <= table_.dialect.title_lines + table_.dialect.header_lines; size *= 2) {
      if (size > 2 * kMaxRecordBytes) return RecordTooLong(line_);
      const classify::csv::Text text = TRY(file_.source.Peek(size));
      classify::csv::Scanner scanner(text, whole_lines);
      classify::csv::Record record;
      for (; line_ <= table_.dialect.title_lines + table_.dialect.header_lines && scanner.Next(record); ++line_) {
        if (line_ > table_.dialect.title_lines && !record.text.empty()) table_.header = record.text;
      }
      file_.source.Consume(scanner.position());
      if (text.is_last) break;
    }
    return {};
  }

  Result<std::unique_ptr<Piece>> Next() override {
    for (std::size_t size = kPieceBytes; size <= kMaxRecordBytes; size *= 2) {
      // With this much in view behind a piece, a footer lies wholly in the last one.
      const classify::csv::Text text = TRY(file_.source.Peek(table_.dialect.footer_lines > 0 ? 2 * size : size));
      if (text.bytes.empty()) return nullptr;
      if (text.is_last) return Take(text.bytes, true);
      const std::string_view head = text.bytes.substr(0, size);
      // A quote that is still open at the limit is taken for one that never closes.
      const bool by_lines =
          (!head.contains(table_.syntax.quote) && table_.syntax.escape == '\0') || size == kMaxRecordBytes;
      const std::size_t line_end = by_lines ? head.rfind('\n') + 1 : 0;
      const std::size_t end = line_end > 0 ? line_end : EndOfWholeRecords(head);
      if (end > 0) return Take(head.substr(0, end), false);
    }
    return RecordTooLong(line_);
  }

 private:
  [[nodiscard]] std::size_t EndOfWholeRecords(std::string_view text) const {
    classify::csv::Scanner scanner({text, false}, table_.syntax);
    for (classify::csv::Record record; scanner.Next(record);) {
    }
    return scanner.position();
  }

  std::unique_ptr<Piece> Take(std::string_view text, bool is_last) {
    const std::uint64_t first = line_;
    line_ += CountLineEnds(text) + (text.ends_with('\n') || text.ends_with('\r') ? 0 : 1);
    auto piece =
        std::make_unique<CsvPiece>(table_, text, first, is_last ? line_ - table_.dialect.footer_lines : kNever);
    file_.source.Consume(text.size());
    return piece;
  }

  TextFile file_;
  Table table_;
  std::uint64_t line_ = 1;
};

}  // namespace

Result<std::unique_ptr<RowReader>> OpenCsvReader(TextFile text, const Source& file) {
  auto reader = std::make_unique<CsvReader>(std::move(text), file);
  TRY(reader->SkipHeader());
  return reader;
}

}  // namespace limno::rows
