#pragma once

#include <memory>

#include "base/json.h"
#include "classify/classifier.h"

namespace limno::classify {

// Recognises delimited text. Almost any text can be read as one column, so it is to be tried last.
// It fills in `dialect` and leaves `storage` empty; columns have the types of their unquoted values.
std::unique_ptr<Classifier> MakeCsvClassifier();

// The same, held to the members of Glue's CsvClassifier. It passes over files that have only one column (unless
// AllowSingleColumn is set), or not as many as Header names. A bad definition fails with kInvalidInput.
Result<std::unique_ptr<Classifier>> MakeCsvClassifier(const Json& definition);

}  // namespace limno::classify
