#include "classify/ion/ion_classifier.h"

#include <algorithm>

#include "base/text.h"
#include "classify/ion/ion_parsers.h"
#include "classify/records/sample_draft.h"
#include "classify/values/value_typer.h"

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

// The columns are declared as the Ion SerDe reads them. This finds what Python meant.
Result<> InferPythonTypes(objects::Content& content, const SampleLimits& limits, Classification& file) {
  content.Rewind();
  SampleWindow window(content, limits);
  Shape shape;
  TRY(SurveyRecords(*MakeIonTextParser(window, IonDialect::kPython), window, shape));
  const Schema meant = TRY(shape.TakeColumns()).columns;
  if (!std::ranges::equal(meant, file.columns, {}, &Field::name, &Field::name)) return {};
  for (std::size_t i = 0; i < meant.size(); ++i) {
    Field& column = file.columns[i];
    // A column of nothing but None is declared as string all the same, and gives way to other files' types.
    if (meant[i].type.kind() == TypeKind::kNull) column.type = {};
    if (meant[i].type != column.type) column.inferred = meant[i].type;
  }
  file.reading.settings.emplace(kIonSyntaxSetting, kPythonIonSyntax);
  return {};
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
    const auto parser = is_binary ? MakeIonBinaryParser(window) : MakeIonTextParser(window, IonDialect::kIon);
    const RecordSurvey survey = TRY(SurveyRecords(*parser, window, shape));
    // Much other text is Ion by chance: any word is a symbol.
    const bool opens_with_records = survey.records_before_damage >= (survey.damage ? 2 : 1);
    if (!is_marked && (survey.objects != survey.records || !opens_with_records)) return std::nullopt;
    const Parsed damage = survey.damage.value_or(Parsed());
    const std::string place = is_binary ? fmt::format("byte {}", damage.offset) : fmt::format("line {}", damage.line);
    if (survey.damage && survey.records == 0) {
      return Fail(ErrorKind::kCorruptObject, "the first Ion value, at {}, is damaged or cut off", place)
          .Fix("write or copy the file again");
    }

    SampleDraft draft("ion", {.input_format = "com.amazon.ionhiveserde.formats.IonInputFormat",
                              .output_format = "com.amazon.ionhiveserde.formats.IonOutputFormat",
                              .serde = std::string(kIonSerde)});
    TRY(draft.TakeColumns(shape));
    draft.AddNote(may_be_python
                      ? PythonRecords()
                      : NeedsAnotherEngine("Ion", "Athena can, and so can engines that are given Amazon's Ion SerDe"));
    if (survey.damage) draft.AddNote(BreaksOff("Ion"), place);
    if (is_binary) draft.classification().reading.settings.emplace(kIonSyntaxSetting, kBinaryIonSyntax);
    if (may_be_python) TRY(InferPythonTypes(content, limits, draft.classification()));
    return std::move(draft).Finish(window, survey.records);
  }
};

}  // namespace

std::unique_ptr<Classifier> MakeIonClassifier() { return std::make_unique<IonClassifier>(); }

}  // namespace limno::classify
