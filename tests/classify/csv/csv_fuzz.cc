#include <cstdlib>
#include <set>

#include "base/text.h"
#include "classify/csv/csv_classifier.h"
#include "support/samples.h"

namespace limno {
namespace {

using namespace classify;
using namespace schema;

void Check(const Classifier& classifier, const std::string& bytes, const SampleLimits& limits) {
  const auto sample = ClassifyBytes(classifier, bytes, limits);
  if (!sample || !*sample) return;
  const Classification& found = *(*sample)->classification;
  std::set<std::string> names;
  for (const Field& column : found.columns) {
    const std::string& name = column.name;
    if (name.empty() || name.size() > 255 || !IsValidUtf8(name) || !names.insert(name).second) std::abort();
  }
  if (names.empty() || (*sample)->details.size() != found.notes.size()) std::abort();
}

}  // namespace
}  // namespace limno

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace limno;
  static const auto built_in = MakeCsvClassifier();
  static const auto custom = *MakeCsvClassifier(*Json::Parse(
      R"({"Delimiter":";","QuoteSymbol":"'","AllowSingleColumn":true,"CustomDatatypeConfigured":true,
          "CustomDatatypes":["INT","DECIMAL"]})"));
  const std::string bytes(data, size);
  Check(*built_in, bytes, {});
  Check(*custom, bytes, {});
  // Now and then, long enough to be read in steps and to have a tail.
  if (size % 64 == 63) {
    std::string repeated;
    while (repeated.size() < 70'000) repeated += bytes;
    Check(*built_in, repeated,
          {.records = 10, .record_bytes = 66'000, .tail_bytes = 100, .full_scan = size % 128 == 63});
  }
  return 0;
}
