#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "base/clock.h"
#include "catalog/client.h"

namespace limno {

class Lake;
struct Scope;

// Keeps the lake that was last looked at, since browsing its map asks for it again and again.
class LakeCache {
 public:
  Result<std::shared_ptr<const Lake>> Get(Client& catalog, const Scope& scope);

 private:
  std::mutex mutex_;
  std::shared_ptr<const Lake> lake_;
  Millis loaded_ = 0;
};

}  // namespace limno
