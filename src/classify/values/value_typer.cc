#include "classify/values/value_typer.h"

#include <algorithm>

namespace limno::classify {
namespace {

void AddDecimal(Shape& shape, std::string_view text) {
  if (text.contains('E')) return shape.Add(TypeKind::kString);
  if (text.starts_with('-')) text.remove_prefix(1);
  const std::size_t whole_digits = std::min(text.find('.'), text.size());
  const std::size_t scale = text.size() - std::min(whole_digits + 1, text.size());
  shape.AddDecimal(text.starts_with('0') ? 0 : static_cast<std::int64_t>(whole_digits),
                   static_cast<std::int64_t>(scale));
}

}  // namespace

void ValueTyper::StartRecord() { open_.assign(1, {.next = &records_}); }

Result<> ValueTyper::OpenObject() {
  Shape* object = open_.back().next;
  object->BeginObject();
  open_.push_back({.object = object});
  return {};
}

Result<> ValueTyper::OpenList() {
  Shape* element = open_.back().next->Element();
  if (element == nullptr) return records_.LimitError();
  open_.push_back({.next = element});
  return {};
}

Result<> ValueTyper::Key(std::string_view name) {
  Level& level = open_.back();
  level.next = level.object->Member(name);
  if (level.next == nullptr) return records_.LimitError();
  return {};
}

Result<> ValueTyper::Add(const Scalar& value) {
  Shape& shape = *open_.back().next;
  switch (value.kind) {
    case Scalar::kNull:
      break;
    case Scalar::kBoolean:
      shape.Add(TypeKind::kBoolean);
      break;
    case Scalar::kInteger:
      shape.AddInteger(value.integer);
      break;
    case Scalar::kTimestamp:
      shape.Add(TypeKind::kTimestamp);
      break;
    case Scalar::kDouble:
      shape.Add(TypeKind::kDouble);
      break;
    case Scalar::kDecimal:
      AddDecimal(shape, value.text);
      break;
    case Scalar::kText:
      shape.Add(TypeKind::kString);
      break;
    case Scalar::kBinary:
      shape.Add(TypeKind::kBinary);
      break;
  }
  return {};
}

Result<RecordSurvey> SurveyRecords(RecordParser& parser, const SampleWindow& window, Shape& records) {
  ValueTyper typer(records);
  RecordSurvey survey;
  while (!window.Suffices(survey.records)) {
    const Parsed parsed = TRY(parser.Next(typer));
    if (parsed.kind == Parsed::kEnd) return survey;
    if (parsed.kind == Parsed::kDamage && !survey.damage) survey.damage = parsed;
    if (!parsed.is_record()) continue;
    ++survey.records;
    survey.objects += parsed.kind == Parsed::kObject ? 1 : 0;
    survey.records_before_damage += survey.damage ? 0 : 1;
  }
  return survey;
}

}  // namespace limno::classify
