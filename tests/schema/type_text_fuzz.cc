#include "schema/type_codec.h"
#include "schema/type_text.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  if (const auto type = limno::schema::ParseType({data, size})) static_cast<void>(type->ToString());
  limno::ByteReader in({data, size});
  limno::schema::TypeCodec::Read(in);
  return 0;
}
