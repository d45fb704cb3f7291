#include <cstdlib>

#include "classify/parquet/parquet_classifier.h"
#include "support/samples.h"

// The input is taken as a file and as a footer.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const auto classifier = limno::classify::MakeParquetClassifier();
  const std::string input(data, size);
  const std::string length(reinterpret_cast<const char*>(&size), sizeof(std::uint32_t));
  for (const std::string& file : {input, "PAR1" + input + length + "PAR1"}) {
    const auto sample = limno::ClassifyBytes(*classifier, file, {.full_scan = size % 2 == 0}).value_or(std::nullopt);
    if (sample && limno::classify::DecodeClassification(Encode(*sample->classification)) != *sample->classification)
      std::abort();
  }
  return 0;
}
