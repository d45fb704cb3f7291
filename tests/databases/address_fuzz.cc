#include <cstdlib>

#include "databases/address.h"
#include "databases/column_types.h"

// Whatever a caller writes, the address is one TCP host and names no local file.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace limno;
  using namespace databases;
  const std::string_view text(data, size);
  const Result<DatabaseAddress> address = ParseDatabaseUrl(text, UrlAuthor::kApiCaller);
  if (address && (address->host.find_first_of("/@,") != std::string::npos || !address->ca_file.empty())) std::abort();
  for (const Engine engine : {Engine::kPostgresql, Engine::kMysql}) HiveTypeOf(engine, text);
  return 0;
}
