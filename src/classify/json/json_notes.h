#pragma once

#include "classify/json/json_reader.h"

namespace limno::classify {

// Notes what would make the SerDe, which takes each line for one object, misread the layout.
void NoteLayout(const JsonSurvey& survey, SampleDraft& draft);

// Notes the text that is not JSON.
void NoteDamage(const JsonSurvey& survey, SampleDraft& draft);

Note NotUtf8();

// The error for JSON without one whole record.
Failure Damaged(const JsonSurvey& survey);

}  // namespace limno::classify
