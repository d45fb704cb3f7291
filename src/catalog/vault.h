#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/result.h"

namespace limno::catalog {

// Encrypts secrets at rest with AES-256-GCM, under a key that is kept outside the catalog.
class Vault {
 public:
  // `secret(create)` gives the key's text. It is asked on each use, so a catalog without secrets needs none.
  explicit Vault(std::function<Result<std::string>(bool create)> secret) : secret_(std::move(secret)) {}

  [[nodiscard]] Result<std::string> Seal(std::string_view plain) const;
  [[nodiscard]] Result<std::string> Open(std::string_view sealed) const;

 private:
  std::function<Result<std::string>(bool create)> secret_;
};

}  // namespace limno::catalog
