#include "base/text.h"
#include "classify/avro/avro_classifier.h"
#include "classify/avro/avro_schema.h"
#include "classify/binary/avro_files.h"
#include "support/samples.h"

// The input is taken as a file, and each of its lines as a schema.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const auto classifier = limno::classify::MakeAvroClassifier();
  std::ignore = limno::ClassifyBytes(*classifier, {data, size});
  std::vector<std::string> literals;
  for (const std::string_view schema : limno::Split({data, size}, '\n')) {
    const auto sample = limno::ClassifyBytes(*classifier, limno::AvroFile(schema)).value_or(std::nullopt);
    if (sample) literals.push_back(sample->classification->storage.table_parameters.begin()->second);
  }
  limno::classify::MergeAvroSchemas(literals);
  return 0;
}
