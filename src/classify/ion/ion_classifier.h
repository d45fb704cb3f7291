#pragma once

#include <memory>
#include <string_view>

#include "classify/classifier.h"

namespace limno::classify {

constexpr std::string_view kIonSerde = "com.amazon.ionhiveserde.IonHiveSerDe";

// Amazon Ion 1.0: binary, or text that is not plain JSON.
std::unique_ptr<Classifier> MakeIonClassifier();

}  // namespace limno::classify
