#include <cstdint>
#include <cstdlib>

#include "deploy/template.h"
#include "glue/model/model.h"

// Whatever a template holds, each resource that comes of it is a request that Glue's model accepts.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace limno;
  using namespace deploy;
  using namespace glue;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  (void)ParseParameterFile(text);
  Result<Blueprint> blueprint =
      EvaluateTemplate(text, {.stack = "fuzz", .account = {"123456789012", "us-east-1"}, .exports = {{"Shared", "x"}}});
  if (!blueprint) return 0;
  for (GlueResource& resource : blueprint->resources) {
    if (!Conform(resource.entity.create_operation(), resource.entity.request)) std::abort();
  }
  return 0;
}
