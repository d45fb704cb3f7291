#pragma once

#include <memory>

#include "base/json.h"
#include "classify/classifier.h"

namespace limno::classify {

// XML, whose rows are the element that repeats nearest the root. Columns are named as Spark's XML reader names them.
std::unique_ptr<Classifier> MakeXmlClassifier();

// From the members of Glue's XMLClassifier: Classification and, optionally, RowTag.
Result<std::unique_ptr<Classifier>> MakeXmlClassifier(const Json& definition);

}  // namespace limno::classify
