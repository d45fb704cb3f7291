#include "classify/logs/logs_classifier.h"
#include "fuzzing.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const auto classifier = limno::classify::MakeLogsClassifier();
  limno::FuzzClassifier(*classifier, {data, size});
  return 0;
}
