#include "classify/registry/classifiers.h"
#include "objects/memory_store.h"
#include "repair/repair.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace limno;
  using namespace classify;
  using namespace objects;
  static const auto kClassifier = MakeClassifiers({}).value();
  MemoryStore objects;
  objects.threads = 1;
  objects.Put("s3://lake/t/file", {data, size});
  const repair::Request request{
      .source = {"s3://lake/t/"}, .output = "s3://lake/clean/", .format = rows::Format::kJson};
  crawl::Progress progress;
  static_cast<void>(repair::Repair(objects, *kClassifier, request, progress));
  return 0;
}
