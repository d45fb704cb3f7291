#include "classify/registry/classifiers.h"
#include "classify/xlsx/xlsx_classifier.h"
#include "rows/source.h"
#include "support/samples.h"

namespace limno {
namespace {

void ReadRows(MemoryStore& objects, const ObjectInfo& file, const Sample& sample) {
  if (!rows::CanRead(*sample.classification)) return;
  const rows::Source source{
      .folder = "s3://lake/", .object = file, .classification = sample.classification.get(), .details = sample.details};
  std::ignore = rows::VisitRows(objects, source, [](const rows::Value& row) {
    std::string text;
    rows::AppendAsJson(text, row);
  });
}

}  // namespace
}  // namespace limno

// The input is classified, as a file or as a workbook, and then its rows are read.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace limno;
  static const auto kClassifier = MakeClassifiers({}).value();
  MemoryStore objects;
  objects.Put("s3://lake/file", {data, size});
  const ObjectInfo file = objects.List("s3://lake/").value().files.front();
  if (const auto sample = ClassifyBytes(*kClassifier, {data, size}, {.full_scan = true}); sample && *sample) {
    ReadRows(objects, file, **sample);
  }
  Content content("file", size, ReaderOf({data, size}));
  if (const auto sheets = ClassifyWorkbook(content); sheets && *sheets) {
    for (const SheetSample& sheet : **sheets) ReadRows(objects, file, sheet.sample);
  }
  return 0;
}
