#include "classify/ion/ion_classifier.h"

#include "base/text.h"
#include "classify/ion/ion_readers.h"
#include "classify/records/sample_draft.h"

namespace limno::classify {
namespace {

// Python prints a dictionary in what happens to be Ion.
Note PythonRecords() {
  return {.code = "python_records",
          .severity = Severity::kWarning,
          .cause = "the records have their keys in single quotes, as Python prints them; that is no JSON, but Ion",
          .effect = "Trino and Hive cannot query the table; in Athena, True, False and None are strings",
          .remedy = "write the records with json.dumps"};
}

class IonClassifier final : public Classifier {
 public:
  Result<std::optional<Sample>> Classify(objects::Content& content, const SampleLimits& limits) const override {
    const std::string_view opening = TRY(PeekOpening(content));
    const bool is_binary = opening.starts_with(kIonBinaryMarker);
    if (!is_binary && !OpensIonText(opening)) return std::nullopt;
    const bool is_marked = is_binary || Trim(opening).starts_with(kIonTextMarker);
    const bool may_be_python = Trim(opening).starts_with("{'");

    SampleWindow window(content, limits);
    Shape shape;
    const IonSurvey survey = TRY(is_binary ? ReadIonBinary(window, shape) : ReadIonText(window, shape));
    // Much other text is Ion by chance: any word is a symbol.
    if (!is_marked && (survey.structs != survey.records || survey.records < (survey.damaged ? 2 : 1))) {
      return std::nullopt;
    }
    const std::string place =
        is_binary ? fmt::format("byte {}", window.offset()) : fmt::format("line {}", window.LineNumber());
    if (survey.damaged && survey.records == 0) {
      return Fail(ErrorKind::kCorruptObject, "the first Ion value, at {}, is damaged or cut off", place)
          .Fix("write or copy the file again");
    }

    SampleDraft draft("ion", {.input_format = "com.amazon.ionhiveserde.formats.IonInputFormat",
                              .output_format = "com.amazon.ionhiveserde.formats.IonOutputFormat",
                              .serde = "com.amazon.ionhiveserde.IonHiveSerDe"});
    TRY(draft.TakeColumns(shape));
    draft.AddNote(may_be_python
                      ? PythonRecords()
                      : NeedsAnotherEngine("Ion", "Athena can, and so can engines that are given Amazon's Ion SerDe"));
    if (survey.damaged) draft.AddNote(BreaksOff("Ion"), place);
    return std::move(draft).Finish(window, survey.records);
  }
};

}  // namespace

std::unique_ptr<Classifier> MakeIonClassifier() { return std::make_unique<IonClassifier>(); }

}  // namespace limno::classify
