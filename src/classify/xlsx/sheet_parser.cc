#include "classify/xlsx/sheet_parser.h"

#include <algorithm>

#include "base/text.h"
#include "classify/xlsx/errors.h"

namespace limno::classify::xlsx {
namespace {

// <worksheet><sheetData><row><c>
constexpr int kDepthOfData = 2;
constexpr int kDepthOfRows = 3;
constexpr int kDepthOfCells = 4;

constexpr std::uint32_t kMaxColumns = 16'384;  // As in Excel.
constexpr std::size_t kMaxRowBytes = 10 << 20;

// Of a reference such as AB12.
std::optional<std::uint32_t> ColumnOf(std::string_view reference) {
  std::uint32_t count = 0;
  for (; !reference.empty() && IsLetter(reference.front()) && count <= kMaxColumns; reference.remove_prefix(1)) {
    count = count * 26 + (ToLower(reference.front()) - 'a' + 1);
  }
  return count == 0 ? std::nullopt : std::optional(count - 1);
}

}  // namespace

Result<std::optional<SheetRow>> SheetParser::Next() {
  if (ready_.empty() && !parser_.is_done()) TRY(parser_.Read());
  if (ready_.empty()) return std::nullopt;
  SheetRow row = std::move(ready_.front());
  ready_.pop_front();
  return row;
}

Result<> SheetParser::Open(std::string_view name, std::span<const XmlAttribute> attributes) {
  name = LocalName(name);
  ++depth_;
  if (depth_ == kDepthOfData) is_in_data_ = name == "sheetData";
  if (!is_in_data_) return {};
  if (cell_) {
    text_.Open(name);
  } else if (depth_ == kDepthOfRows) {
    const std::uint64_t stated = ParseNumber<std::uint32_t>(AttributeOf(attributes, "r")).value_or(0);
    row_ = {.number = std::max(stated, row_.number + 1)};
    next_column_ = row_bytes_ = 0;
  } else if (depth_ == kDepthOfCells && name == "c") {
    return StartCell(attributes);
  }
  return {};
}

Result<> SheetParser::Close() {
  const int depth = depth_--;
  if (cell_) return text_.Close() ? Result<>() : FinishCell(*std::exchange(cell_, std::nullopt));
  if (is_in_data_ && depth == kDepthOfRows && !row_.cells.empty())
    ready_.push_back({row_.number, std::move(row_.cells)});
  return {};
}

Result<> SheetParser::StartCell(std::span<const XmlAttribute> attributes) {
  const std::uint32_t column = ColumnOf(AttributeOf(attributes, "r")).value_or(next_column_);
  if (column < next_column_ || column >= kMaxColumns) {
    return DamagedWorkbook(fmt::format("a cell of row {} is out of place", row_.number));
  }
  next_column_ = column + 1;
  const std::size_t style = ParseNumber<std::size_t>(AttributeOf(attributes, "s")).value_or(0);
  cell_ = {.column = column,
           .type = std::string(AttributeOf(attributes, "t")),
           .format = style < book_.styles.size() ? book_.styles[style] : NumberFormat::kNumber};
  return {};
}

Result<> SheetParser::FinishCell(const OpenCell& open) {
  std::string stored = text_.Take();
  if (stored.empty() || open.type == "e") return {};
  Cell cell = TRY(Interpret(open, std::move(stored)));
  row_bytes_ += cell.text.size();
  if (row_bytes_ > kMaxRowBytes)
    return WorkbookPastLimit(fmt::format("has a row of over {}", HumanBytes(kMaxRowBytes)));
  if (cell.text.size() > book_.text_allowance) {
    return WorkbookPastLimit(fmt::format("has text of more than {} times its size", WithThousands(kMaxUnpackedRatio)));
  }
  book_.text_allowance -= cell.text.size();
  if (!Trim(cell.text).empty()) row_.cells.push_back(std::move(cell));
  return {};
}

Result<Cell> SheetParser::Interpret(const OpenCell& open, std::string stored) const {
  if (open.type == "s") {
    const auto shared = book_.SharedString(ParseNumber<std::size_t>(Trim(stored)).value_or(SIZE_MAX));
    if (!shared) return DamagedWorkbook(fmt::format("a cell of row {} refers to text that it lacks", row_.number));
    return Cell{.column = open.column, .is_text = true, .text = std::string(*shared)};
  }
  if (open.type == "b")
    return Cell{.column = open.column, .text = stored == "0" || stored == "false" ? "false" : "true"};
  if (open.type == "d") return Cell{.column = open.column, .text = std::move(stored)};

  const bool is_number = open.type.empty() || open.type == "n";
  const std::optional<double> number = is_number ? ParseNumber<double>(Trim(stored)) : std::nullopt;
  if (!number) return Cell{.column = open.column, .is_text = true, .text = std::move(stored)};
  if (open.format != NumberFormat::kNumber) {
    if (auto date = SpellDays(*number, open.format, book_.counts_from_1904)) {
      return Cell{.column = open.column, .text = *std::move(date)};
    }
  }
  // Excel stores 1.1 as 1.1000000000000001. Other writers store whole numbers that no double holds.
  const std::optional<std::int64_t> whole = ParseNumber(stored);
  return Cell{.column = open.column, .text = whole ? fmt::to_string(*whole) : fmt::to_string(*number)};
}

}  // namespace limno::classify::xlsx
