#include "classify/csv/scanner.h"

#include <array>
#include <bit>

#include "schema/type.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace limno::classify::csv {
namespace {

using Marks = std::array<char, 5>;

// One bit for each of 16 bytes, set where the byte is a mark.
std::uint64_t Match16(const char* bytes, const Marks& marks) {
#ifdef __SSE2__  // Part of every x86-64.
  const __m128i block = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes));
  const auto is = [&](char mark) { return _mm_cmpeq_epi8(block, _mm_set1_epi8(mark)); };
  return static_cast<unsigned>(
      _mm_movemask_epi8(is(marks[0]) | is(marks[1]) | is(marks[2]) | is(marks[3]) | is(marks[4])));
#else
  std::uint64_t bits = 0;
  for (int i = 0; i < 16; ++i) {
    for (const char mark : marks) bits |= std::uint64_t{bytes[i] == mark} << i;
  }
  return bits;
#endif
}

}  // namespace

Scanner::Scanner(Text text, const Syntax& syntax) : text_(text.bytes), is_last_(text.is_last), syntax_(syntax) {
  LoadBlock(0);
}

void Scanner::LoadBlock(std::size_t from) {
  const auto if_used = [](char mark) { return mark == '\0' ? '\n' : mark; };
  const Marks marks = {'\n', '\r', if_used(syntax_.delimiter[0]), if_used(syntax_.quote),
                       syntax_.aligned ? '\t' : if_used(syntax_.escape)};
  const char* bytes = text_.data() + from;
  std::array<char, kBlockSize> last_block;
  if (text_.size() - from < kBlockSize) {
    last_block.fill('\n');  // The end of the text is a mark too.
    text_.copy(last_block.data(), kBlockSize, from);
    bytes = last_block.data();
  }
  block_ = from;
  marks_ = Match16(bytes, marks) | Match16(bytes + 16, marks) << 16 | Match16(bytes + 32, marks) << 32 |
           Match16(bytes + 48, marks) << 48;
}

inline std::size_t Scanner::FindMark(std::size_t from) {
  for (;; from = block_ + kBlockSize) {
    if (from >= text_.size()) return text_.size();
    if (from - block_ >= kBlockSize) LoadBlock(from);
    if (const std::uint64_t ahead = marks_ >> (from - block_); ahead != 0) return from + std::countr_zero(ahead);
  }
}

inline bool Scanner::EndsCell(std::size_t at) const {
  const std::string& delimiter = syntax_.delimiter;
  if (EndsLine(at) || (syntax_.aligned && text_[at] == '\t')) return true;
  if (delimiter.empty() || text_[at] != delimiter.front()) return false;
  return delimiter.size() == 1 || text_.substr(at).starts_with(delimiter);
}

bool Scanner::StartsCell(std::size_t at) const {
  if (syntax_.aligned) return EndsCell(at - 1);
  return EndsLine(at - 1) || (!syntax_.delimiter.empty() && text_.substr(0, at).ends_with(syntax_.delimiter));
}

inline std::size_t Scanner::SkipPadding(std::size_t at) const {
  while (At(at) == ' ' && syntax_.delimiter != " ") ++at;
  return at;
}

bool Scanner::Next(Record& record) {
  if (position_ >= text_.size()) return false;
  record.cells.clear();
  record.lines = 1;
  record.quoted_cells = 0;
  record.inner_quote = record.broken_quote = record.unclosed_quote = false;

  const std::size_t delimiter_size = syntax_.delimiter.size();
  const char plain_delimiter = delimiter_size == 1 ? syntax_.delimiter.front() : '\n';
  const bool aligned = syntax_.aligned;
  std::size_t end = 0;
  for (std::size_t start = position_;; start = end + delimiter_size) {
    if (aligned) {
      while (At(start) == ' ' || At(start) == '\t') ++start;
      end = start;
      if (EndsLine(start) && !record.cells.empty()) break;
    }
    end = FindMark(start);
    if (record.cells.size() > schema::kMaxColumns) record.cells.pop_back();
    Cell& cell = record.cells.emplace_back(std::string_view(text_.data() + start, end - start));
    if (At(end) != plain_delimiter && At(end) != '\n') end = ReadCell(start, end, cell, record);
    if (EndsLine(end)) break;
  }

  const bool may_go_on = end == text_.size() || (end + 1 == text_.size() && text_[end] == '\r');
  if (may_go_on && !is_last_) return false;
  record.text = text_.substr(position_, end - position_);
  position_ = std::min(text_.size(), end + (At(end) == '\r' && At(end + 1) == '\n' ? 2 : 1));
  return true;
}

std::size_t Scanner::ReadCell(std::size_t start, std::size_t mark, Cell& cell, Record& record) {
  if (text_[mark] == syntax_.quote && SkipPadding(start) == mark) {
    std::uint32_t line_breaks = 0;
    const std::size_t close = FindClosingQuote(mark + 1, line_breaks);
    if (close == text_.size() && !is_last_) return close;
    std::size_t end = SkipPadding(close + 1);
    if (close < text_.size() && (EndsCell(end) || !StartsCell(close))) {
      record.lines += line_breaks;
      if (EndsCell(end)) {
        cell = {text_.substr(mark + 1, close - mark - 1), true};
      } else {
        record.broken_quote = true;
        end = ReadAfterBrokenQuote(close + 1);
        const std::string_view raw = text_.substr(mark, end - mark);
        const bool shields = line_breaks > 0 || (!syntax_.delimiter.empty() && raw.contains(syntax_.delimiter));
        cell = raw.back() == syntax_.quote ? Cell{raw.substr(1, raw.size() - 2), true} : Cell{raw, shields};
      }
      record.quoted_cells += cell.quoted ? 1 : 0;
      return end;
    }
    // No quote follows, or the next one opens another cell.
    record.unclosed_quote = true;
    ++mark;
  }
  const std::size_t end = ReadUnquoted(mark, record);
  cell.text = text_.substr(start, end - start);
  return end;
}

std::size_t Scanner::ReadUnquoted(std::size_t from, Record& record) {
  std::size_t at = FindMark(from);
  for (; !EndsCell(at); at = FindMark(at + 1)) {
    if (text_[at] == syntax_.quote) record.inner_quote = true;
    if (text_[at] != syntax_.escape || syntax_.escape == '\0' || at + 1 == text_.size()) continue;
    if (BreaksLine(++at)) ++record.lines;
  }
  return at;
}

std::size_t Scanner::FindClosingQuote(std::size_t from, std::uint32_t& line_breaks) {
  std::size_t at = FindMark(from);
  for (; at < text_.size(); at = FindMark(at + 1)) {
    const char mark = text_[at];
    if (mark == syntax_.quote) {
      if (At(at + 1) != mark) break;
      ++at;
    } else if (BreaksLine(at)) {
      ++line_breaks;
    } else if (mark == syntax_.escape && !EndsLine(at + 1)) {
      ++at;
    }
  }
  return at;
}

// Quotes that were not escaped mostly come in pairs: "she said "no", twice".
std::size_t Scanner::ReadAfterBrokenQuote(std::size_t from) {
  std::size_t at = FindMark(from);
  for (; !EndsCell(at); at = FindMark(at + 1)) {
    if (text_[at] != syntax_.quote) continue;
    std::size_t partner = FindMark(at + 1);
    while (!EndsLine(partner) && text_[partner] != syntax_.quote) partner = FindMark(partner + 1);
    if (!EndsLine(partner) && !StartsCell(partner)) at = partner;
  }
  return at;
}

}  // namespace limno::classify::csv
