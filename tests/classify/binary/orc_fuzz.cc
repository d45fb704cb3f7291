#include "classify/orc/orc_classifier.h"
#include "support/samples.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  std::ignore = limno::ClassifyBytes(*limno::classify::MakeOrcClassifier(), {data, size});
  return 0;
}
