#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace limno::classify::csv {

// How text splits into cells.
struct Syntax {
  std::string delimiter;  // Empty for a single column.
  char quote = '"';       // '\0' if quotes are ordinary text.
  char escape = '\0';
  bool aligned = false;  // A run of spaces and tabs is one delimiter. There is no escape then.

  bool operator==(const Syntax&) const = default;
};

// A stretch of a file in UTF-8, or in another encoding that extends ASCII.
struct Text {
  std::string_view bytes;
  bool is_last = false;  // Otherwise its last record may be cut off.
};

struct Cell {
  std::string_view text;  // Without the quotes around it; escapes are still in it.
  bool quoted = false;
};

struct Record {
  std::vector<Cell> cells;  // At least one, and no more than one beyond kMaxColumns.
  std::string_view text;    // Without the line break that ends it.
  std::uint32_t lines = 1;
  std::size_t quoted_cells = 0;
  bool inner_quote = false;     // In a cell that does not start with one, as in 5" nail.
  bool broken_quote = false;    // Text follows a closing quote.
  bool unclosed_quote = false;  // It was read as ordinary text.

  [[nodiscard]] bool is_well_quoted() const { return !broken_quote && !unclosed_quote; }
};

// Splits text into records in one pass. LF, CRLF and CR each end a line, as they do for engines.
// Faulty quoting is flagged, and spoils no more than its own record.
class Scanner {
 public:
  // Both must outlive the scanner.
  Scanner(Text text, const Syntax& syntax);

  // False if no whole record is left. `record` keeps its memory from call to call.
  bool Next(Record& record);

  // Where the next record starts.
  [[nodiscard]] std::size_t position() const { return position_; }

 private:
  static constexpr std::size_t kBlockSize = 64;

  [[nodiscard]] char At(std::size_t at) const { return at < text_.size() ? text_[at] : '\n'; }
  [[nodiscard]] bool EndsLine(std::size_t at) const { return At(at) == '\n' || At(at) == '\r'; }
  // True once for a CRLF.
  [[nodiscard]] bool BreaksLine(std::size_t at) const {
    return At(at) == '\n' || (At(at) == '\r' && At(at + 1) != '\n');
  }
  [[nodiscard]] bool EndsCell(std::size_t at) const;
  [[nodiscard]] bool StartsCell(std::size_t at) const;
  [[nodiscard]] std::size_t SkipPadding(std::size_t at) const;

  // The next byte that may have a meaning in the syntax, or the end of the text.
  std::size_t FindMark(std::size_t from);
  void LoadBlock(std::size_t from);

  // Each of these returns where the cell ends.
  std::size_t ReadCell(std::size_t start, std::size_t mark, Cell& cell, Record& record);
  std::size_t ReadUnquoted(std::size_t from, Record& record);
  std::size_t ReadAfterBrokenQuote(std::size_t from);
  std::size_t FindClosingQuote(std::size_t from, std::uint32_t& line_breaks);

  std::string_view text_;
  bool is_last_;
  const Syntax& syntax_;
  std::size_t position_ = 0;
  std::size_t block_ = 0;
  std::uint64_t marks_ = 0;  // One bit for each byte from `block_` on.
};

}  // namespace limno::classify::csv
