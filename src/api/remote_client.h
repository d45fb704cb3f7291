#pragma once

#include <functional>
#include <memory>
#include <string>

#include "catalog/client.h"

namespace limno {

struct RemoteCatalog {
  std::string endpoint;
  std::string region;
  // Opens the local store for Limno's notes on this catalog, when they are first needed.
  std::function<Result<std::unique_ptr<Store>>()> open_notes;
};

// A client of AWS Glue, or of another Limno. It backs off when throttled, for whole calls and for single entries.
std::unique_ptr<Client> MakeRemoteClient(RemoteCatalog catalog);

}  // namespace limno
