#include "classify/csv/oddities.h"

#include <utility>

#include "classify/text/encodings.h"

namespace limno::classify::csv {

Note NoteFor(Oddity oddity) {
  using enum Oddity;
  using enum Severity;
  const auto copy_or = [](const char* other) {
    return std::string("let a crawl with --warehouse keep a clean copy, or ") + other;
  };
  switch (oddity) {
    case kWideEncoding:
      return {"utf16_encoding", kError, "the text is UTF-16 or UTF-32, and engines read only UTF-8",
              "values are garbled or NULL", copy_or("save them as UTF-8")};
    case kNotUtf8:
      return {"not_utf8", kError, "the text is not UTF-8; it was taken for Windows-1252",
              "characters outside ASCII are garbled", copy_or("save them as UTF-8")};
    case kNamedEncoding:
      return {"not_utf8", kError, "the text is in the encoding that was named, and engines read only UTF-8",
              "characters outside ASCII are garbled", copy_or("save them as UTF-8")};
    case kEncodingInDoubt:
      return EncodingInDoubt();
    case kLongDelimiter:
      return {"multi_character_delimiter", kError, "the delimiter is longer than one byte, and engines split at one",
              "values land in the wrong columns", copy_or("export them with commas or tabs")};
    case kAlignedColumns:
      return {"aligned_columns", kError, "columns are lined up with runs of spaces, and engines split at every space",
              "values land in the wrong columns", copy_or("export them with commas or tabs")};
    case kMultilineRecord:
      return {"multiline_record", kError, "a value holds a line break",
              "engines split this record into several broken rows",
              copy_or("export them without line breaks in values")};
    case kUnclosedQuote:
      return {"unclosed_quote", kError, "a quote is opened and never closed", "the rest of that row is misread",
              "close the quote, or set QuoteSymbol on a CSV classifier"};
    case kStrayQuote:
      return {"stray_quote", kError, "a value holds a quote that is neither doubled nor escaped",
              "the quote is dropped, and the rest of that row may be misread",
              copy_or("double the quote and quote the value")};
    case kQuotesIgnored:
      return {"quotes_ignored", kError,
              "values are quoted, but the classifier asks for LazySimpleSerDe, which knows no quotes",
              "quotes stay in the values, and delimiters inside them shift the columns",
              "set the classifier's Serde to OpenCSVSerDe or None"};
    case kLongRow:
      return {"ragged_rows", kError, "a row has more values than the others",
              "its last values get columns named col<index>, and others may be in the wrong columns",
              "quote the values that hold the delimiter, or name the further columns in the header"};
    case kShortRow:
      return {"short_rows", kWarning, "a row has fewer values than the table has columns", "its last columns are NULL",
              "check that the missing values are the last ones, and that the file is whole"};
    case kBlankLine:
      return {"blank_lines", kError, "there are blank lines among the rows", "each is read as a row of NULLs",
              copy_or("remove the lines")};
    case kEmptyRow:
      return {"empty_rows", kError, "some rows hold nothing but delimiters", "each is read as a row without values",
              copy_or("remove the rows")};
    case kTotalRow:
      return {"total_rows", kWarning, "some rows are labelled as totals, and were kept as data",
              "if they add up other rows, sums count those twice", "filter these rows out in queries, or remove them"};
    case kCommentLine:
      return {"comment_lines", kError, "there are comment lines among the rows", "each is read as a row",
              copy_or("move the comments above the header")};
    case kRepeatedHeader:
      return {"repeated_header", kError, "the header stands again among the rows, as when files are joined",
              "it is read as a row", copy_or("remove the repeated lines")};
    case kSeveralTables:
      return {"several_tables", kError, "another table follows the first in the same file",
              "its header and rows are read under the first table's columns", "save each table in a folder of its own"};
    case kMissingNames:
      return {"short_header", kWarning, "the header has fewer names than the rows have values",
              "the unnamed columns are called col<index>, and names may stand above the wrong values",
              "complete the header, or set Header on a CSV classifier"};
    case kTitle:
      return {"title_skipped", kInfo, "the lines above the table were taken for a title", "they are skipped",
              "if they are data, give them as many delimiters as the other rows"};
    case kFooter:
      return {"footer_skipped", kWarning, "the last lines were taken for notes, totals or padding", "they are skipped",
              "if they are data, give them values as the other rows have"};
    case kDecimalComma:
      return {"decimal_comma", kWarning, "numbers are written with a decimal comma, which engines do not parse",
              "the column is a string",
              "cast it after replacing the comma, or export the numbers with a decimal point"};
    case kFormattedNumber:
      return {"formatted_values", kWarning,
              "values have thousands separators or spaces around them, which engines do not parse",
              "the column is a string", "cast it after removing these, or export plain values"};
    case kTrimmedValue:
      return {"padded_values", kError,
              "the classifier types values without the spaces around them, but engines do not trim them",
              "the padded values are NULL", "set the classifier's DisableValueTrimming to true"};
    case kAmbiguousDate:
      return {"ambiguous_date", kWarning,
              "dates such as 01/02/2024 do not show whether the day or the month comes first", "the column is a string",
              "parse it with the right pattern in queries, or export dates as 2024-02-01"};
    case kAmbiguousNumber:
      return {"ambiguous_number", kWarning,
              "numbers such as 1.500 stand between semicolons, where the point often separates thousands",
              "it is read as a decimal point, so 1.500 is one and a half",
              "if it separates thousands, export the numbers without it"};
    case kEscapedValue:
      return {"escaped_values", kError,
              "values hold \\n, \\t or \\\\, as PostgreSQL and MySQL write line breaks, tabs and backslashes",
              "engines do not turn these back into what they stand for",
              copy_or("export the table as Parquet or JSON")};
    case kSpacedDelimiter:
      return {"spaced_delimiter", kError, "a space follows each delimiter, and engines take it for part of the value",
              "text starts with a space, so comparisons and joins miss it", copy_or("export them without the spaces")};
    case kRowNames:
      return {"row_names", kError, "each row starts with a name for which the header has none, as R writes tables",
              "readers that go by the header put each name over the wrong values",
              copy_or("write them with row.names = FALSE")};
    case kShortYear:
      return {"short_year", kWarning, "dates have years of two digits",
              "as dates, 69 to 99 are read as 1969 to 1999, and 00 to 39 as 2000 to 2039",
              "if they are of another century, export them with four digits"};
    case kAmbiguousYear:
      return {"ambiguous_year", kWarning, "dates such as 24/01/13 or 1/2/55 do not show their year or its century",
              "the column is a string", "parse it with the right pattern in queries, or export dates as 2024-02-01"};
  }
  std::unreachable();
}

}  // namespace limno::classify::csv
