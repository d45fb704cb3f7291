#pragma once

#include "glue/client/client.h"

namespace limno::glue {

// Passes reads on and drops writes, so that a dry run is the real run's own code.
class DryRunClient final : public Client {
 public:
  explicit DryRunClient(Client& real) : real_(real) {}

  Result<Json> Call(std::string_view operation, Json request) override {
    const bool reads =
        operation.starts_with("Get") || operation.starts_with("BatchGet") || operation.starts_with("List");
    return reads ? real_.Call(operation, std::move(request)) : Json::Object{};
  }

  Result<> Transact(catalog::Access /*access*/,
                    const std::function<Result<>(Client&, catalog::Transaction&)>& work) override {
    return real_.Transact(catalog::Access::kRead, [&](Client& client, catalog::Transaction& notes) {
      DryRunClient inner(client);
      return work(inner, notes);
    });
  }

 private:
  Client& real_;
};

}  // namespace limno::glue
