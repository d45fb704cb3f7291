#include "classify/json/json_classifier.h"

#include "base/text.h"
#include "classify/hive_classes.h"
#include "classify/json/cloudtrail.h"
#include "classify/json/decoded_json.h"
#include "classify/json/json_document.h"
#include "classify/json/json_notes.h"
#include "classify/json/json_reader.h"

namespace limno::classify {
namespace {

std::string_view After(std::string_view text, std::size_t count) { return Trim(text.substr(count)); }

bool OpensObject(std::string_view text) {
  if (!text.starts_with('{')) return false;
  text = After(text, 1);
  return text.empty() || text.front() == '"' || text.front() == '}';
}

bool OpensArray(std::string_view text) {
  if (!text.starts_with('[')) return false;
  text = After(text, 1);
  const std::string_view word = text.substr(0, MeasureJsonValue(text).size);
  return text.empty() || std::string_view("{[]\"").contains(text.front()) || ParseNumber<double>(word) ||
         word == "true" || word == "false" || word == "null";
}

// The first line may be a torn record or a comment.
bool MayBeJson(std::string_view opening) {
  if (opening.empty() || OpensObject(opening) || OpensArray(opening)) return true;
  TakeLine(opening);
  return OpensObject(opening);
}

// Whether the text opens an object with a key and a colon, on a line that no delimited file would start with.
bool IsSurelyJson(std::string_view opening) {
  std::string_view object = opening.starts_with('[') ? After(opening, 1) : opening;
  if (!object.starts_with('{')) return false;
  const std::string_view key = After(object, 1);
  if (!key.starts_with('"') || !After(key, MeasureJsonValue(key).size).starts_with(':')) return false;
  const std::string_view line = Trim(TakeLine(opening));
  if (const JsonExtent value = MeasureJsonValue(line); value.status == JsonExtent::kWhole) {
    return value.size == line.size();
  }
  return opening.empty() || std::string_view("{[,").contains(line.back());
}

// Whether the records outweigh the rest. An empty array is JSON too.
bool IsJson(const JsonSurvey& survey, bool opens_well) {
  const std::uint64_t malformed = survey.malformed.count();
  if (survey.in_array && malformed == 0) return true;
  if (!survey.only_objects && !survey.cut_off) return false;
  return opens_well ? survey.records >= std::max<std::uint64_t>(malformed, 1) : survey.records > malformed;
}

Result<SampleDraft> Describe(const JsonSurvey& survey, JsonRecords& records) {
  SampleDraft draft("json", TextStorage(kJsonSerde));
  TRY(draft.TakeColumns(records.shape()));
  NoteDamage(survey, draft);
  return draft;
}

void DescribeLayout(const JsonSurvey& survey, SampleDraft& draft) {
  NoteLayout(survey, draft);
  if (!survey.in_array || !survey.one_object_a_line()) return;
  Parameters& parameters = draft.classification().storage.serde_parameters;
  parameters.emplace(kSkipHeaderLines, std::to_string(survey.header_lines));
  parameters.emplace(kSkipFooterLines, std::to_string(survey.footer_lines));
}

// Decodes a file that is not UTF-8 before it is read.
class JsonClassifier : public Classifier {
 public:
  Result<std::optional<Sample>> Classify(objects::Content& content, const SampleLimits& limits) const final {
    const std::string_view opening = Trim(TRY(PeekOpening(content)));
    if (OpensWideJson(opening)) return ClassifyDecodedJson(*this, content, limits, "");
    if (!MayBeJson(opening)) return std::nullopt;
    const std::string encoding = TRY(csv::NamedEncodingOf(content, limits));
    if (!encoding.empty()) return ClassifyDecodedJson(*this, content, limits, encoding);
    content.Rewind();
    return ClassifyUtf8(Trim(TRY(PeekOpening(content))), content, limits);
  }

 private:
  // `opening` is valid until `content` is read on.
  virtual Result<std::optional<Sample>> ClassifyUtf8(std::string_view opening, objects::Content& content,
                                                     const SampleLimits& limits) const = 0;
};

class BuiltInJson final : public JsonClassifier {
  Result<std::optional<Sample>> ClassifyUtf8(std::string_view opening, objects::Content& content,
                                             const SampleLimits& limits) const override {
    const bool surely_json = IsSurelyJson(opening);
    const bool opens_well = opening.empty() || opening.starts_with('{') || opening.starts_with('[');
    if (std::optional<Sample> trail = TRY(ClassifyCloudTrail(opening, content, limits))) return trail;
    const std::optional<JsonOutline> document = TRY(FindDocument(opening, content, limits));
    if (document && document->bytes >= limits.record_bytes)
      return TRY(ClassifyLargeDocument(*document, content, limits));

    SampleWindow window(content, limits);
    JsonRecords records;
    const JsonSurvey survey = TRY(JsonReader(window, records).ReadRecords());
    if (!IsJson(survey, opens_well)) {
      if (surely_json && survey.records == 0) return Damaged(survey);
      return std::nullopt;
    }
    SampleDraft draft = TRY(Describe(survey, records));
    DescribeLayout(survey, draft);
    const std::uint64_t rows = document ? MarkDocument(*document, draft.classification()) : survey.records;
    return std::move(draft).Finish(window, rows);
  }
};

class CustomJson final : public JsonClassifier {
 public:
  CustomJson(std::string text, JsonPath path) : text_(std::move(text)), path_(std::move(path)) {}

 private:
  Result<std::optional<Sample>> ClassifyUtf8(std::string_view opening, objects::Content& content,
                                             const SampleLimits& limits) const override {
    if (!OpensObject(opening) && !OpensArray(opening)) return std::nullopt;
    // These paths name the records that engines look for anyway.
    const bool is_plain = path_.empty() || (opening.starts_with('[') && path_.size() == 1 &&
                                            path_.front().kind >= PathStep::kEveryElement);
    SampleWindow window(content, limits);
    JsonRecords records;
    JsonReader reader(window, records);
    const JsonSurvey survey = TRY(is_plain ? std::move(reader).ReadRecords() : std::move(reader).ReadMatches(path_));
    if (survey.records == 0 || (is_plain && !IsJson(survey, true))) return std::nullopt;

    SampleDraft draft = TRY(Describe(survey, records));
    draft.classification().storage.table_parameters.emplace("jsonPath", text_);
    if (is_plain) {
      DescribeLayout(survey, draft);
    } else {
      draft.AddNote({.code = "json_path",
                     .severity = Severity::kError,
                     .cause = "the records lie inside larger JSON values, where the classifier's path finds them",
                     .effect = "Glue jobs apply the path; Trino, Athena and Hive do not, and return NULLs or fail",
                     .remedy = "write the records one a line, or crawl without the classifier and use UNNEST"});
    }
    return std::move(draft).Finish(window, survey.records);
  }

  std::string text_;
  JsonPath path_;
};

}  // namespace

std::unique_ptr<Classifier> MakeJsonClassifier() { return std::make_unique<BuiltInJson>(); }

Result<std::unique_ptr<Classifier>> MakeJsonClassifier(const Json& definition) {
  const std::string& path = definition["JsonPath"].text();
  return std::make_unique<CustomJson>(path, TRY(ParseJsonPath(path)));
}

}  // namespace limno::classify
