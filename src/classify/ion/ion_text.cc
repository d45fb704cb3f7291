#include <algorithm>

#include "base/text.h"
#include "classify/ion/ion_lexer.h"
#include "classify/ion/ion_readers.h"

namespace limno::classify {
namespace {

bool IsSymbol(const IonToken& token) {
  if (token.kind != IonToken::kWord) return token.kind == IonToken::kQuotedSymbol;
  return IsLetter(token.text.front()) || token.text.front() == '_' || token.text.front() == '$';
}

// 1.50, 8. or 15d-1, without its sign.
bool AddDecimal(Shape& shape, std::string_view text) {
  const std::string_view digits = text.substr(0, text.find_first_of("dD"));
  std::string_view exponent_text = digits.size() == text.size() ? "0" : text.substr(digits.size() + 1);
  if (exponent_text.starts_with('+')) exponent_text.remove_prefix(1);
  const std::optional<std::int32_t> exponent = ParseNumber<std::int32_t>(exponent_text);
  const std::string_view whole = digits.substr(0, digits.find('.'));
  const std::string_view fraction = digits.substr(std::min(whole.size() + 1, digits.size()));
  if (!exponent || !AllDigits(whole) || !std::ranges::all_of(fraction, IsDigit)) return false;
  shape.AddDecimal(std::ssize(whole) + *exponent, std::max<std::int64_t>(std::ssize(fraction) - *exponent, 0));
  return true;
}

bool AddNumber(Shape& shape, std::string_view text) {
  std::string plain;
  if (text.contains('_')) text = plain = ReplaceAll(text, "_", "");
  if (text.starts_with('-')) text.remove_prefix(1);
  if (const std::optional<std::int64_t> number = ParseNumber(text)) {
    shape.AddInteger(*number);
  } else if (text.size() > 2 && text[0] == '0' && (ToLower(text[1]) == 'x' || ToLower(text[1]) == 'b')) {
    shape.Add(TypeKind::kBigint);
  } else if (text.size() > 4 && AllDigits(text.substr(0, 4)) && (text[4] == '-' || text[4] == 'T')) {
    shape.Add(TypeKind::kTimestamp);
  } else if (text == "inf" || text == "+inf" || (text.find_first_of("eE") != text.npos && ParseNumber<double>(text))) {
    shape.Add(TypeKind::kDouble);
  } else {
    return AddDecimal(shape, text);
  }
  return true;
}

bool AddScalar(Shape& shape, const IonToken& token) {
  if (token.kind != IonToken::kWord) {
    shape.Add(token.kind == IonToken::kLob ? TypeKind::kBinary : TypeKind::kString);
  } else if (!IsSymbol(token)) {
    return AddNumber(shape, token.text);
  } else if (token.text == "true" || token.text == "false") {
    shape.Add(TypeKind::kBoolean);
  } else if (token.text != "null" && !token.text.starts_with("null.")) {
    shape.Add(token.text == "nan" ? TypeKind::kDouble : TypeKind::kString);
  }
  return true;
}

// The functions return false on bad syntax, and where the lexer's text ends too soon.
class IonTextParser {
 public:
  explicit IonTextParser(IonLexer& lexer) : lexer_(lexer) {}

  // Passes annotations, and the first token of the value.
  IonToken TakeOpening() {
    IonToken opening = lexer_.Advance();
    annotation_ = "";
    while (IsSymbol(opening) && lexer_.token().Is("::")) {
      if (annotation_.empty()) annotation_ = opening.text;
      lexer_.Advance();
      opening = lexer_.Advance();
    }
    while (opening.kind == IonToken::kLongString && lexer_.token().kind == IonToken::kLongString) lexer_.Advance();
    return opening;
  }

  [[nodiscard]] std::string_view annotation() const { return annotation_; }

  Result<bool> AddValue(Shape& shape, const IonToken& opening) {
    if (opening.Is("{")) return AddStruct(shape);
    if (opening.Is("[")) return AddList(shape);
    if (opening.Is("(")) return AddSexp(shape);
    return opening.kind > IonToken::kPunctuation && AddScalar(shape, opening);
  }

 private:
  bool Take(std::string_view punctuation) {
    const bool is_next = lexer_.token().Is(punctuation);
    if (is_next) lexer_.Advance();
    return is_next;
  }

  // A value and its comma. One that the text's end may have cut is not typed.
  Result<bool> AddItem(Shape& shape, std::string_view closer) {
    const IonToken opening = TakeOpening();
    if (lexer_.token().kind == IonToken::kEnd || !TRY(AddValue(shape, opening))) return false;
    return Take(",") || lexer_.token().Is(closer);
  }

  Result<bool> AddStruct(Shape& shape) {
    shape.BeginObject();
    while (!Take("}")) {
      const IonToken name = lexer_.Advance();
      if (name.kind <= IonToken::kPunctuation || !Take(":")) return false;
      Shape* member = shape.Member(name.text);
      if (member == nullptr) return shape.LimitError();
      if (!TRY(AddItem(*member, "}"))) return false;
    }
    return true;
  }

  Result<bool> AddList(Shape& shape) {
    Shape* element = shape.Element();
    if (element == nullptr) return shape.LimitError();
    while (!Take("]")) {
      if (!TRY(AddItem(*element, "]"))) return false;
    }
    return true;
  }

  // Its elements need no commas, and an operator among them is a symbol.
  Result<bool> AddSexp(Shape& shape) {
    Shape* element = shape.Element();
    if (element == nullptr) return shape.LimitError();
    while (!Take(")")) {
      const IonToken opening = TakeOpening();
      if (lexer_.token().kind == IonToken::kEnd) return false;
      if (TRY(AddValue(*element, opening))) continue;
      if (opening.Is("{") || opening.Is("[") || opening.Is("(")) return false;
      element->Add(TypeKind::kString);
    }
    return true;
  }

  IonLexer& lexer_;
  std::string_view annotation_;
};

// False if the lexer does not stand at a whole value.
Result<bool> ReadTopLevel(IonLexer& lexer, bool is_whole, Shape& records, IonSurvey& survey) {
  IonTextParser parser(lexer);
  const IonToken opening = parser.TakeOpening();
  if (lexer.token().kind == IonToken::kEnd && !is_whole) return false;
  if (opening.kind == IonToken::kWord && opening.text == kIonTextMarker) return true;
  if (parser.annotation() == "$ion_symbol_table") {
    Shape ignored;
    return parser.AddValue(ignored, opening);
  }
  const bool is_struct = opening.Is("{");
  if (opening.kind <= IonToken::kPunctuation && !is_struct && !opening.Is("[") && !opening.Is("(")) return false;
  Shape* shape = is_struct ? &records : records.WholeRecord();
  if (shape == nullptr) return records.LimitError();
  if (!TRY(parser.AddValue(*shape, opening))) return false;
  ++survey.records;
  survey.structs += is_struct ? 1 : 0;
  return true;
}

}  // namespace

bool OpensIonText(std::string_view text) {
  IonLexer lexer(text, /*is_whole=*/true);
  const IonToken opening = IonTextParser(lexer).TakeOpening();
  if (opening.kind == IonToken::kWord) return opening.text == kIonTextMarker;
  return opening.Is("{") && IsSymbol(lexer.Advance()) && lexer.token().Is(":");
}

Result<IonSurvey> ReadIonText(SampleWindow& window, Shape& records) {
  IonSurvey survey;
  TRY(window.SkipBom());
  while (true) {
    const bool is_whole = window.reaches_end();
    IonLexer lexer(window.rest(), is_whole);
    do {
      window.Advance(window.rest().size() - lexer.from_token().size());
      if (window.at_end() || window.Suffices(survey.records)) return survey;
    } while (TRY(ReadTopLevel(lexer, is_whole, records, survey)));
    survey.damaged = is_whole || lexer.token().kind != IonToken::kEnd;
    if (survey.damaged) return survey;
    TRY(window.Grow());  // The value is read again with more of it in view.
  }
}

}  // namespace limno::classify
