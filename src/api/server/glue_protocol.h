#pragma once

#include "api/operations.h"
#include "api/server/router.h"

namespace limno::api {

// Glue's JSON protocol, with those of CloudWatch Logs and STS as far as Glue's clients use them.
class GlueProtocol final : public Protocol {
 public:
  // Without `keys`, requests need no signature.
  GlueProtocol(Services& services, KeyRing* keys, BrowserGate& browser, Log& log, Metrics& metrics)
      : services_(services), keys_(keys), browser_(browser), log_(log), metrics_(metrics) {}

  [[nodiscard]] bool Takes(const HttpRequest& request) const override;
  std::optional<HttpResponse> Screen(const HttpRequest& head) override;
  Lane LaneFor(const HttpRequest& request) override;
  HttpResponse Handle(const HttpRequest& request) override;
  HttpResponse Refuse(int status, std::string_view why) override;

 private:
  // What is known of a call, for the log and the metrics.
  struct Call {
    std::string_view operation = "unknown";
    std::string key = "-";
  };

  Result<AccessKey> Identify(const HttpRequest& request, bool head_only);
  Result<HttpResponse> Answer(const HttpRequest& request, Call& call);

  Services& services_;
  KeyRing* keys_;
  BrowserGate& browser_;
  Log& log_;
  Metrics& metrics_;
};

}  // namespace limno::api
