#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "classify/classifier.h"

namespace limno::classify {

struct SheetSample {
  std::string suffix;  // What to add to the workbook's name: # and the sheet's, or nothing if it is the only one.
  Sample sample;
};

// One sample for each sheet that is not empty, which is why this is no Classifier. All of each sheet is read.
// Nothing if the ZIP archive is no workbook. It fails as Classifier::Classify does.
Result<std::optional<std::vector<SheetSample>>> ClassifyWorkbook(objects::Content& content);

// Whether the file starts as .xls does, and as .xlsx does when it has a password.
bool IsOldOfficeFile(std::string_view head);

}  // namespace limno::classify
