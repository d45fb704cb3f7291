#pragma once

#include "api/operations.h"

namespace limno::api {

// Answers calls in this process, with the same checks and rules as over HTTP. Safe for many threads.
class LocalClient final : public glue::Client {
 public:
  LocalClient(Services& services, catalog::Caller caller) : services_(services), caller_(std::move(caller)) {}

  Result<Json> Call(std::string_view operation, Json request) override;
  Result<> Transact(catalog::Access access,
                    const std::function<Result<>(glue::Client&, catalog::Transaction&)>& work) override;

 private:
  Services& services_;
  catalog::Caller caller_;
};

}  // namespace limno::api
