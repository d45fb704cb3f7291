#include "classify/json/json_document.h"

#include <algorithm>

#include "base/text.h"
#include "classify/hive_classes.h"
#include "classify/json/json_notes.h"
#include "classify/json/json_wrapping.h"

namespace limno::classify {
namespace {

// Tells nearly all JSON Lines, and documents without a list, from their start.
bool MayBeDocument(std::string_view opening) {
  if (!opening.starts_with('{')) return false;
  const JsonExtent first = MeasureJsonValue(opening);
  if (first.status != JsonExtent::kWhole) return first.status == JsonExtent::kUnfinished;
  return first.size == opening.size() && opening.contains('[');
}

// Gives the list at the path this type.
void SetList(Schema& fields, std::span<const std::string> path, const Type& list) {
  const auto field = std::ranges::find(fields, path.front(), &Field::name);
  if (field == fields.end()) return;
  if (path.size() == 1) {
    field->type = list;
  } else if (field->type.kind() == TypeKind::kStruct) {
    Schema children(std::from_range, field->type.children());
    SetList(children, path.subspan(1), list);
    field->type = Type::Struct(std::move(children));
  }
}

}  // namespace

Result<std::optional<JsonOutline>> FindDocument(std::string_view opening, objects::Content& content,
                                                const SampleLimits& limits) {
  if (!MayBeDocument(opening)) return std::nullopt;
  csv::TextSource source = TRY(csv::TextSource::Open(content));
  std::optional<JsonOutline> document =
      TRY(OutlineDocument(source, limits.full_scan ? csv::MostUnpacked(content, limits) : limits.record_bytes));
  content.Rewind();
  return document;
}

Result<Sample> ClassifyLargeDocument(const JsonOutline& document, objects::Content& content,
                                     const SampleLimits& limits) {
  JsonPath path;
  for (const std::string& name : document.list.path) path.push_back({.name = name});
  path.push_back({.kind = PathStep::kEveryElement});
  SampleWindow window(content, limits);
  JsonRecords records;
  const JsonSurvey survey = TRY(JsonReader(window, records).ReadMatches(path));

  JsonRecords members;
  const std::string padded = document.skeleton + std::string(objects::Content::kPadding, ' ');
  const JsonRecords::Outcome outcome = members.Add(std::string_view(padded).substr(0, document.skeleton.size()));
  if (outcome == JsonRecords::kPastLimit) return members.shape().LimitError();
  if (outcome == JsonRecords::kMalformed || survey.records == 0) return Damaged(survey);

  SampleDraft draft("json", TextStorage(kJsonSerde));
  TRY(draft.TakeColumns(records.shape()));
  Classification& file = draft.classification();
  const Type list = Type::Array(Type::Struct(std::move(file.columns)));
  file.columns = TRY(members.shape().TakeColumns()).columns;
  SetList(file.columns, document.list.path, list);
  if (!MarkAsWrapper(file, {document.list.path, Wrapping::kSure})) {
    return Fail(ErrorKind::kLimitExceeded, "a record is larger than {}", HumanBytes(limits.record_bytes))
        .Fix("name the records inside it with a custom classifier");
  }
  NoteDamage(survey, draft);
  if (document.spans_lines) NoteLayout({.spans_lines = true}, draft);
  return std::move(draft).Finish(window, survey.records);
}

std::uint64_t MarkDocument(const JsonOutline& document, Classification& file) {
  const std::optional<Wrapping> wrapping = JudgeWrapping(document);
  const bool is_marked = wrapping && MarkAsWrapper(file, {document.list.path, *wrapping});
  return is_marked && wrapping == Wrapping::kLikely ? document.list.records : 1;
}

}  // namespace limno::classify
