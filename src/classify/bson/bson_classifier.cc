#include "classify/bson/bson_classifier.h"

#include <algorithm>

#include "classify/bson/bson_parser.h"
#include "classify/records/sample_draft.h"
#include "classify/values/value_typer.h"

namespace limno::classify {
namespace {

class BsonClassifier final : public Classifier {
 public:
  Result<std::optional<Sample>> Classify(objects::Content& content, const SampleLimits& limits) const override {
    if (BsonSize(TRY(content.Peek(kEmptyBsonSize))) == 0) return std::nullopt;
    SampleLimits roomy = limits;
    roomy.record_bytes = std::max<std::size_t>(limits.record_bytes, kLargestBsonSize);
    SampleWindow window(content, roomy);
    Shape shape;
    const RecordSurvey survey = TRY(SurveyRecords(*MakeBsonParser(window), window, shape));
    if (survey.records == 0) return std::nullopt;

    SampleDraft draft("bson");
    TRY(draft.TakeColumns(shape));
    if (draft.classification().columns.empty()) return std::nullopt;
    draft.AddNote(NeedsAnotherEngine("BSON", "MongoDB's own tools read the files"));
    if (survey.damage) draft.AddNote(BreaksOff("BSON"), fmt::format("byte {}", survey.damage->offset));
    return std::move(draft).Finish(window, survey.records);
  }
};

}  // namespace

std::unique_ptr<Classifier> MakeBsonClassifier() { return std::make_unique<BsonClassifier>(); }

}  // namespace limno::classify
