#include "classify/xml/xml_classifier.h"
#include "fuzzing.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const auto classifier = limno::classify::MakeXmlClassifier();
  limno::FuzzClassifier(*classifier, {data, size});
  return 0;
}
