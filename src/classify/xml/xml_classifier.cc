#include "classify/xml/xml_classifier.h"

#include <algorithm>

#include "base/text.h"
#include "classify/xml/row_fields.h"
#include "classify/xml/row_finder.h"
#include "classify/xml/row_typer.h"

namespace limno::classify {
namespace {

using namespace std::string_view_literals;

enum class Opening : std::uint8_t { kOther, kTag, kDeclaration };

bool IsNamePart(char c) { return IsLetter(c) || IsDigit(c) || "_-.:"sv.contains(c) || (c & 0x80) != 0; }

Opening OpeningOf(std::string_view text) {
  if (text.starts_with("\xFF\xFE<\0?\0"sv) || text.starts_with("\xFE\xFF\0<\0?"sv)) return Opening::kDeclaration;
  if (text.starts_with("\xFF\xFE<\0"sv) || text.starts_with("\xFE\xFF\0<"sv)) return Opening::kTag;
  text = Trim(text);
  if (!text.starts_with('<')) return Opening::kOther;
  if (text.starts_with("<?xml ")) return Opening::kDeclaration;
  if (text.starts_with("<!") || text.starts_with("<?")) return Opening::kTag;
  if (text.size() < 2 || IsDigit(text[1]) || !IsNamePart(text[1])) return Opening::kOther;
  // In data, another tag follows the first.
  const std::size_t end = text.find('>');
  if (end == std::string_view::npos) return text.contains("=\"") ? Opening::kTag : Opening::kOther;
  const std::string_view next = Trim(text.substr(end + 1));
  return next.empty() || next.starts_with('<') || text.substr(0, end).contains('=') ? Opening::kTag : Opening::kOther;
}

SampleDraft DraftOfXml(const std::string& format, const std::string& tag, const XmlFault& fault) {
  SampleDraft draft(format, {.serde_parameters = {{std::string(kXmlRowTag), tag}},
                             .table_parameters = {{std::string(kXmlRowTag), tag}}});
  draft.AddNote(NeedsAnotherEngine("XML", "Spark and Glue jobs read it with the table's rowTag"));
  if (fault.line != 0) draft.AddNote(BreaksOff("XML"), fmt::format("line {}: {}", fault.line, fault.cause));
  return draft;
}

class XmlClassifier final : public Classifier {
 public:
  XmlClassifier(std::string format, std::string row_tag) : format_(std::move(format)), row_tag_(std::move(row_tag)) {}

  Result<std::optional<Sample>> Classify(objects::Content& content, const SampleLimits& limits) const override {
    const Opening opening = OpeningOf(TRY(PeekOpening(content)));
    if (opening == Opening::kOther) return std::nullopt;
    const bool declared = opening == Opening::kDeclaration;

    RowFinder::Guess guess{.tag = row_tag_};
    if (row_tag_.empty()) {
      SampleWindow window(content, limits);
      RowFinder finder;
      const Result<XmlFault> outlined = XmlParser(window, finder).Read();
      if ((finder.root_has_text() && !declared) || EqualsIgnoringCase(finder.root(), "html")) return std::nullopt;
      TRY(outlined);
      guess = finder.guess();
      content.Rewind();
    }

    SampleWindow window(content, limits);
    RowTyper rows(guess.tag);
    const XmlFault fault = TRY(XmlParser(window, rows).Read());
    if (fault.line != 0 && rows.whole_rows() == 0) {
      if (!declared || !row_tag_.empty()) return std::nullopt;
      return Fail(ErrorKind::kCorruptObject, "the XML is not well-formed on line {}: {}", fault.line, fault.cause)
          .Fix("repair the file, or exclude it");
    }
    // Text behind a whole element: it was the first cell of a row.
    const bool is_cell = fault.after_root && !declared && (fault.line == 1 || rows.rows() < 2);
    if (rows.rows() == 0 || is_cell) return std::nullopt;

    SampleDraft draft = DraftOfXml(format_, guess.tag, fault);
    TRY(rows.TakeColumns(draft));
    if (!guess.left_out.empty()) {
      draft.AddNote({.code = "xml_outside_rows",
                     .severity = Severity::kWarning,
                     .cause = "the XML has other elements beside the one that was taken for its rows",
                     .effect = "their values are in no column",
                     .remedy = "if that is the wrong element, name the right one as RowTag in an XML classifier"},
                    fmt::format("<{}> beside <{}>", Truncate(guess.left_out, 80), Truncate(guess.tag, 80)));
    }
    return std::move(draft).Finish(window, rows.rows());
  }

 private:
  std::string format_;
  std::string row_tag_;
};

}  // namespace

std::unique_ptr<Classifier> MakeXmlClassifier() { return std::make_unique<XmlClassifier>("xml", ""); }

Result<std::unique_ptr<Classifier>> MakeXmlClassifier(const Json& definition) {
  const std::string& format = definition["Classification"].text();
  const std::string& row_tag = definition["RowTag"].text();
  if (format.empty()) {
    return Fail(ErrorKind::kInvalidInput, "an XML classifier needs a Classification").Fix("name the format");
  }
  if (!std::ranges::all_of(row_tag, IsNamePart)) {
    return Fail(ErrorKind::kInvalidInput, "RowTag is not the name of an element")
        .Fix("give the name alone, without angle brackets or a path");
  }
  return std::make_unique<XmlClassifier>(format, row_tag);
}

}  // namespace limno::classify
