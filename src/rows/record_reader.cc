// BSON and Ion.

#include "classify/bson/bson_parser.h"
#include "classify/ion/ion_parsers.h"
#include "classify/records/shape.h"
#include "rows/built_rows.h"
#include "rows/format_readers.h"

namespace limno::rows {
namespace {

using classify::Parsed;
using classify::Scalar;

class RowBuilder final : public classify::ValueListener {
 public:
  void StartRecord() override {
    row_ = {};
    open_.clear();
  }

  Result<> OpenObject() override { return Open(Value::kObject); }
  Result<> OpenList() override { return Open(Value::kList); }
  void Close() override { open_.pop_back(); }

  Result<> Key(std::string_view name) override {
    key_ = row_.Keep(name);
    return {};
  }

  Result<> Add(const Scalar& scalar) override {
    Set(*TRY(NextValue()), scalar);
    return {};
  }

  BuiltRow TakeRow() { return std::move(row_); }

 private:
  Result<Value*> NextValue() {
    if (open_.empty()) return &row_.value();
    return row_.AddItem(*open_.back(), std::exchange(key_, {}));
  }

  Result<> Open(Value::Kind kind) {
    if (std::ssize(open_) > schema::kMaxTypeDepth) return classify::TooDeep();
    Value* value = TRY(NextValue());
    value->kind = kind;
    open_.push_back(value);
    return {};
  }

  void Set(Value& out, const Scalar& scalar) {
    switch (scalar.kind) {
      case Scalar::kNull:
        return;
      case Scalar::kBoolean:
        return out.SetInteger(Value::kBoolean, scalar.integer);
      case Scalar::kInteger:
        return out.SetInteger(Value::kInteger, scalar.integer);
      case Scalar::kTimestamp:
        out.nanos = scalar.nanos;
        return out.SetInteger(Value::kTimestamp, scalar.integer);
      case Scalar::kDouble:
        return out.SetReal(Value::kDouble, scalar.real);
      case Scalar::kDecimal:
        return out.SetText(Value::kNumber, row_.Keep(scalar.text));
      case Scalar::kText:
        return row_.SetText(out, scalar.text);
      case Scalar::kBinary:
        return out.SetText(Value::kBinary, row_.Keep(scalar.text));
    }
  }

  BuiltRow row_;
  std::vector<Value*> open_;
  std::string_view key_;
};

class RecordReader final : public BuildingReader {
 public:
  RecordReader(std::unique_ptr<objects::Content> content, const auto& make_parser)
      : content_(std::move(content)), window_(*content_, WholeFileLimits()), parser_(make_parser(window_)) {}

 private:
  Result<bool> Step(BuiltRows& rows) override {
    const Parsed parsed = TRY(parser_->Next(builder_));
    if (parsed.kind == Parsed::kEnd) return false;
    if (window_.Suffices(0)) return UnpacksWithoutEnd();
    if (parsed.kind == Parsed::kNoRecord) return true;
    ++records_;
    const std::uint64_t place = parsed.line != 0 ? parsed.line : records_;
    if (parsed.is_record()) {
      rows.Add(builder_.TakeRow(), place);
    } else {
      const std::string_view fault = parsed.text.empty() ? kBreaksOff : "it is not valid Ion";
      rows.AddFault({.fault = fault, .place = place, .text = parsed.text});
    }
    return true;
  }

  std::unique_ptr<objects::Content> content_;
  classify::SampleWindow window_;
  std::unique_ptr<classify::RecordParser> parser_;
  RowBuilder builder_;
  std::uint64_t records_ = 0;
};

}  // namespace

OpenedReader OpenBsonReader(std::unique_ptr<objects::Content> content, const Source& /*file*/) {
  return std::make_unique<RecordReader>(std::move(content), classify::MakeBsonParser);
}

OpenedReader OpenIonReader(std::unique_ptr<objects::Content> content, const Source& file) {
  using namespace classify;
  const std::string_view syntax = ValueOf(file.classification->reading.settings, kIonSyntaxSetting);
  return std::make_unique<RecordReader>(std::move(content), [syntax](SampleWindow& window) {
    if (syntax == kBinaryIonSyntax) return MakeIonBinaryParser(window);
    return MakeIonTextParser(window, syntax == kPythonIonSyntax ? IonDialect::kPython : IonDialect::kIon);
  });
}

}  // namespace limno::rows
