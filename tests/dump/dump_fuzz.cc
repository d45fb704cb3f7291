#include <cstdint>
#include <cstdlib>

#include "dump/import.h"

namespace limno {
namespace {

using namespace dump;

bool IsAccepted(std::string_view rest, std::size_t bytes_at_once) {
  return CheckDump([&]() -> Result<std::string_view> {
           const std::string_view bytes = rest.substr(0, bytes_at_once);
           rest.remove_prefix(bytes.size());
           return bytes;
         })
      .has_value();
}

}  // namespace
}  // namespace limno

// The verdict does not depend on how the bytes arrive, and no dump is accepted without its last brace.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const bool is_accepted = limno::IsAccepted(text, size);
  if (is_accepted != limno::IsAccepted(text, 7)) std::abort();
  if (is_accepted && limno::IsAccepted(text.substr(0, text.rfind('}')), size)) std::abort();
  return 0;
}
