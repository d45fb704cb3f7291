#include "base/text.h"
#include "classify/ion/ion_lexer.h"
#include "classify/ion/ion_literals.h"
#include "classify/ion/ion_parsers.h"
#include "classify/values/value_typer.h"

namespace limno::classify {
namespace {

using ion::IsSymbol;

struct Opening {
  IonToken token;
  std::string_view annotation;  // The first.

  [[nodiscard]] bool is_container() const { return token.Is("{") || token.Is("[") || token.Is("("); }
};

// Passes annotations, and the first token of the value.
Opening TakeOpening(IonLexer& lexer) {
  Opening opening{.token = lexer.Advance()};
  while (IsSymbol(opening.token) && lexer.token().Is("::")) {
    if (opening.annotation.empty()) opening.annotation = opening.token.text;
    lexer.Advance();
    opening.token = lexer.Advance();
  }
  return opening;
}

// Reports one value. The functions return false on bad syntax, and where the lexer's text ends too soon.
class ValueParser {
 public:
  ValueParser(IonLexer& lexer, IonDialect dialect, ValueListener& listener)
      : lexer_(lexer), dialect_(dialect), listener_(listener) {}

  Result<bool> Report(const IonToken& opening) {
    if (opening.Is("{")) return ReportStruct();
    if (opening.Is("[")) return ReportList("]");
    if (opening.Is("(")) return dialect_ == IonDialect::kPython ? ReportList(")") : ReportSexp();
    if (opening.kind <= IonToken::kPunctuation) return false;
    const std::optional<Scalar> scalar = ScalarOf(opening);
    if (scalar) TRY(listener_.Add(*scalar));
    return scalar.has_value();
  }

 private:
  bool Take(std::string_view punctuation) {
    const bool is_next = lexer_.token().Is(punctuation);
    if (is_next) lexer_.Advance();
    return is_next;
  }

  // Long strings that follow each other are one.
  std::optional<Scalar> ScalarOf(const IonToken& token) {
    if (token.kind != IonToken::kLongString) return ion::ScalarOf(token, dialect_, spelled_);
    spelled_.clear();
    ion::AppendUnescaped(spelled_, token.text);
    while (lexer_.token().kind == IonToken::kLongString) ion::AppendUnescaped(spelled_, lexer_.Advance().text);
    return Scalar{.kind = Scalar::kText, .text = spelled_};
  }

  // A value and its comma. One that the text's end may have cut is not reported.
  Result<bool> ReportItem(std::string_view closer) {
    const Opening opening = TakeOpening(lexer_);
    if (lexer_.token().kind == IonToken::kEnd || !TRY(Report(opening.token))) return false;
    return Take(",") || lexer_.token().Is(closer);
  }

  Result<bool> ReportStruct() {
    TRY(listener_.OpenObject());
    while (!Take("}")) {
      const IonToken name = lexer_.Advance();
      if (name.kind <= IonToken::kPunctuation || !Take(":")) return false;
      spelled_.clear();
      ion::AppendUnescaped(spelled_, name.text);
      TRY(listener_.Key(spelled_));
      if (!TRY(ReportItem("}"))) return false;
    }
    listener_.Close();
    return true;
  }

  Result<bool> ReportList(std::string_view closer) {
    TRY(listener_.OpenList());
    while (!Take(closer)) {
      if (!TRY(ReportItem(closer))) return false;
    }
    listener_.Close();
    return true;
  }

  // Its elements need no commas, and an operator among them is a symbol.
  Result<bool> ReportSexp() {
    TRY(listener_.OpenList());
    while (!Take(")")) {
      const Opening opening = TakeOpening(lexer_);
      if (lexer_.token().kind == IonToken::kEnd) return false;
      if (TRY(Report(opening.token))) continue;
      if (opening.is_container()) return false;
      TRY(listener_.Add({.kind = Scalar::kText, .text = opening.token.text}));
    }
    listener_.Close();
    return true;
  }

  IonLexer& lexer_;
  IonDialect dialect_;
  ValueListener& listener_;
  std::string spelled_;
};

class IonTextParser final : public RecordParser {
 public:
  IonTextParser(SampleWindow& window, IonDialect dialect) : window_(window), dialect_(dialect) {}

  Result<Parsed> Next(ValueListener& listener) override {
    if (has_given_up_) return Parsed();
    if (window_.offset() == 0) TRY(window_.SkipBom());
    while (true) {
      IonLexer lexer(window_.rest(), window_.reaches_end());
      AdvanceTo(lexer);
      if (window_.at_end()) return Parsed();
      Parsed parsed{.line = window_.LineNumber()};
      parsed.kind = TRY(ReadTopLevel(lexer, listener));
      if (parsed.kind != Parsed::kDamage) {
        AdvanceTo(lexer);
        return parsed;
      }
      if (window_.reaches_end() || lexer.token().kind != IonToken::kEnd) {
        parsed.text = TRY(SkipDamage());
        return parsed;
      }
      TRY(window_.Grow());  // The value is read again with more of it in view.
      if (window_.Suffices(0)) return Parsed{.kind = Parsed::kNoRecord};
    }
  }

 private:
  // Each damaged record may have been read far beyond its end, so their number is bounded.
  static constexpr int kMaxDamagedRecords = 100;

  void AdvanceTo(const IonLexer& lexer) { window_.Advance(window_.rest().size() - lexer.from_token().size()); }

  // kDamage if the lexer does not stand at a whole value.
  Result<Parsed::Kind> ReadTopLevel(IonLexer& lexer, ValueListener& listener) const {
    const Opening opening = TakeOpening(lexer);
    const auto may_go_on = [&] { return lexer.token().kind == IonToken::kEnd && !window_.reaches_end(); };
    if (may_go_on()) return Parsed::kDamage;
    if (opening.token.kind == IonToken::kWord && opening.token.text == kIonTextMarker) return Parsed::kNoRecord;
    if (opening.token.kind <= IonToken::kPunctuation && !opening.is_container()) return Parsed::kDamage;
    if (opening.annotation == "$ion_symbol_table") return SkipValue(lexer, opening.token);

    ValueParser parser(lexer, dialect_, listener);
    listener.StartRecord();
    if (opening.token.Is("{")) return TRY(parser.Report(opening.token)) ? Parsed::kObject : Parsed::kDamage;
    TRY(listener.OpenObject());
    TRY(listener.Key(kWholeRecordColumn));
    if (!TRY(parser.Report(opening.token)) || may_go_on()) return Parsed::kDamage;
    listener.Close();
    return Parsed::kOtherValue;
  }

  Result<Parsed::Kind> SkipValue(IonLexer& lexer, const IonToken& opening) const {
    Shape ignored;
    ValueTyper typer(ignored);
    typer.StartRecord();
    return TRY(ValueParser(lexer, dialect_, typer).Report(opening)) ? Parsed::kNoRecord : Parsed::kDamage;
  }

  // Moves to the next line that starts a struct, and returns what lay between. Nothing if it gives up.
  Result<std::string_view> SkipDamage() {
    has_given_up_ = ++damaged_records_ > kMaxDamagedRecords;
    while (!has_given_up_) {
      const std::string_view rest = window_.rest();
      const std::size_t end = std::min(rest.find("\n{"), rest.find("\n$ion_1_0 "));
      if (end != std::string_view::npos || window_.reaches_end()) {
        window_.Advance(std::min(end, rest.size()));
        return Trim(rest.substr(0, end));
      }
      const Result<bool> grown = window_.Grow();
      has_given_up_ = !grown && grown.error().kind == ErrorKind::kLimitExceeded;
      if (!grown && !has_given_up_) return std::unexpected(grown.error());
    }
    return "";
  }

  SampleWindow& window_;
  IonDialect dialect_;
  int damaged_records_ = 0;
  bool has_given_up_ = false;
};

}  // namespace

bool OpensIonText(std::string_view text) {
  IonLexer lexer(text, /*is_whole=*/true);
  const IonToken opening = TakeOpening(lexer).token;
  if (opening.kind == IonToken::kWord) return opening.text == kIonTextMarker;
  return opening.Is("{") && IsSymbol(lexer.Advance()) && lexer.token().Is(":");
}

std::unique_ptr<RecordParser> MakeIonTextParser(SampleWindow& window, IonDialect dialect) {
  return std::make_unique<IonTextParser>(window, dialect);
}

}  // namespace limno::classify
