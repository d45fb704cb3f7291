#include "objects/content.h"
#include "objects/memory_store.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  limno::objects::Content content("fuzz", size, limno::objects::ReaderOf({data, size}));
  static_cast<void>(content.Peek(1 << 20));
  return 0;
}
