#pragma once

#include "api/operations.h"

namespace limno {

// Answers calls in this process, with the same checks and rules as over HTTP. Safe for many threads.
class LocalClient final : public Client {
 public:
  LocalClient(Services& services, Caller caller) : services_(services), caller_(std::move(caller)) {}

  Result<Json> Call(std::string_view operation, Json request) override;
  Result<> Transact(Access access, const std::function<Result<>(Client&, Transaction&)>& work) override;

 private:
  Services& services_;
  Caller caller_;
};

}  // namespace limno
