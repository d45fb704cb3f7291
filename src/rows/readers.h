#pragma once

#include <memory>
#include <optional>

#include "classify/csv/text_source.h"
#include "rows/source.h"

namespace limno::rows {

// A text file, to be taken piece by piece.
struct TextFile {
  std::unique_ptr<objects::Content> content;
  classify::csv::TextSource source;
};

// Arrow's own text readers stop at much of what is to be mended: mixed types, arrays of records, ragged rows.
Result<std::unique_ptr<RowReader>> OpenCsvReader(TextFile text, const Source& file);
Result<std::unique_ptr<RowReader>> OpenJsonReader(TextFile text, const Source& file);

// LF, CRLF and CR each end a line.
std::uint64_t CountLineEnds(std::string_view text);

// A record, or a damaged stretch, may be this long.
constexpr std::size_t kMaxRecordBytes = 16 << 20;
Failure RecordTooLong(std::uint64_t line);

}  // namespace limno::rows
