#include "classify/json/json_notes.h"

#include "classify/text/encodings.h"

namespace limno::classify {
namespace {

constexpr std::string_view kOrCopy = "or let a crawl with --warehouse keep a clean copy";

Note ErrorNote(std::string code, std::string cause, std::string effect, std::string_view remedy) {
  return {std::move(code), Severity::kError, std::move(cause), std::move(effect), std::string(remedy)};
}

}  // namespace

void NoteLayout(const JsonSurvey& survey, SampleDraft& draft) {
  if (!survey.one_object_a_line()) {
    draft.AddNote(ErrorNote("json_layout", "the JSON is not one object a line",
                            "Trino, Athena and Hive take each line for a record: queries fail or miss rows",
                            fmt::format("write one object a line; {}", kOrCopy)),
                  survey.in_array      ? "a top-level array"
                  : survey.spans_lines ? "pretty-printed"
                                       : "several objects on a line");
  } else if (survey.blank.count() > 0) {
    draft.AddNote(ErrorNote("json_blank_lines", "there are blank lines among the JSON records",
                            "Trino returns a row of NULLs for each", fmt::format("remove them; {}", kOrCopy)),
                  survey.blank.Detail());
  }
}

void NoteDamage(const JsonSurvey& survey, SampleDraft& draft) {
  if (survey.cut_off && survey.malformed.count() <= 1) {
    draft.AddNote(ErrorNote("json_cut_off", "the file ends in the middle of a JSON value",
                            "queries fail at the end of the file, or miss its last records",
                            "write or copy the file again, or remove its last line"),
                  survey.malformed.count() == 0 ? "" : survey.malformed.Detail());
  } else if (survey.malformed.count() > 0) {
    draft.AddNote(ErrorNote("json_malformed", "some lines are not JSON records",
                            "queries fail on these lines, or return rows of NULLs",
                            "mend or remove them, or set the SerDe parameter ignore.malformed.json to true to read "
                            "them as rows of NULLs"),
                  survey.malformed.Detail());
  }
  if (survey.misencoded.count() > 0) draft.AddNote(NotUtf8(), survey.misencoded.Detail());
  if (survey.oddly_encoded.count() > 0) draft.AddNote(EncodingInDoubt(), survey.oddly_encoded.Detail());
}

Note NotUtf8() {
  return ErrorNote("json_encoding", "the JSON is not UTF-8", "queries fail, or return garbled characters",
                   "convert the file to UTF-8, for example with iconv");
}

Failure Damaged(const JsonSurvey& survey) {
  if (survey.cut_off) {
    return Fail(ErrorKind::kCorruptObject, "the JSON ends before its first record is whole")
        .Fix("write or copy the file again");
  }
  return Fail(ErrorKind::kCorruptObject, "the file starts like JSON, but no record in it is valid")
      .Fix("check it with a JSON validator: comments and trailing commas are not JSON");
}

}  // namespace limno::classify
