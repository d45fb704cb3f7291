#include "classify/json/json_classifier.h"
#include "fuzzing.h"

// A first line that starts with '$' is a JSON path for the rest.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view input(data, size);
  if (!input.starts_with('$')) {
    limno::FuzzClassifier(*limno::classify::MakeJsonClassifier(), input);
    return 0;
  }
  const std::string_view path = input.substr(0, input.find('\n'));
  if (const auto classifier = limno::classify::MakeJsonClassifier(limno::Json::Object{{"JsonPath", path}})) {
    limno::FuzzClassifier(**classifier, input.substr(path.size()));
  }
  return 0;
}
