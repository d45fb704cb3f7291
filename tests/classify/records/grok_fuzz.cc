#include "classify/grok/grok_classifier.h"
#include "fuzzing.h"

// The first line is the pattern. The rest is both its custom patterns and the log.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view input(data, size);
  const std::string_view pattern = input.substr(0, input.find('\n'));
  const std::string_view rest = input.substr(pattern.size());
  const auto classifier = limno::classify::MakeGrokClassifier(
      limno::Json::Object{{"Classification", "fuzz"}, {"GrokPattern", pattern}, {"CustomPatterns", rest}});
  if (classifier) limno::FuzzClassifier(**classifier, rest);
  return 0;
}
