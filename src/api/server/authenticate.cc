#include "api/server/authenticate.h"

#include <algorithm>

#include "base/digest.h"
#include "base/text.h"

namespace limno::api {
namespace {

Failure Refuse(std::string_view code, std::string_view message) {
  return Fail(ErrorKind::kAccessDenied, "{}", message).Code(code);
}

std::string_view Component(std::string_view authorization, std::string_view name) {
  const std::size_t start = authorization.find(name);
  if (start == std::string_view::npos) return {};
  authorization.remove_prefix(start + name.size());
  return authorization.substr(0, authorization.find_first_of(", "));
}

// Repeated headers are joined by commas, and runs of blanks become one.
std::string CanonicalValue(const HttpRequest& request, std::string_view name) {
  std::string joined;
  for (const auto& [key, value] : request.headers) {
    if (key == name) joined.append(joined.empty() ? "" : ",").append(value);
  }
  joined.erase(std::unique(joined.begin(), joined.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
               joined.end());
  return joined;
}

std::string CanonicalQuery(std::string_view query) {
  std::vector<std::string> pairs;
  for (const std::string_view pair : Split(query, '&')) {
    const std::string_view name = pair.substr(0, pair.find('='));
    const std::string_view value = pair.substr(std::min(name.size() + 1, pair.size()));
    if (!pair.empty()) pairs.push_back(PercentEncode(PercentDecode(name)) + '=' + PercentEncode(PercentDecode(value)));
  }
  std::ranges::sort(pairs);
  return Join(pairs, "&");
}

}  // namespace

Result<AccessKey> Authenticate(const HttpRequest& request, KeyRing& keys, Millis now, bool head_only) {
  constexpr std::size_t kMaxSignedHeaders = 64;
  const std::string_view authorization = request.header("authorization");
  if (authorization.empty()) return Refuse("MissingAuthenticationTokenException", "Missing Authentication Token");
  const std::string_view credential = Component(authorization, "Credential=");
  const std::string_view id = credential.substr(0, credential.find('/'));
  const std::string_view scope = credential.substr(std::min(id.size() + 1, credential.size()));
  const std::vector<std::string_view> names = Split(Component(authorization, "SignedHeaders="), ';');
  const std::string_view date = request.header("x-amz-date");
  const auto time = ParseTime(date, aws::kAmzDatePattern);
  // An unsigned target would let a signature for one operation be used for another.
  const bool covers_enough = std::ranges::contains(names, "host") &&
                             (request.header("x-amz-target").empty() || std::ranges::contains(names, "x-amz-target"));
  if (!authorization.starts_with(aws::kSignatureAlgorithm) || !time || !covers_enough ||
      names.size() > kMaxSignedHeaders || std::ranges::count(scope, '/') != 3 || !scope.ends_with("/aws4_request")) {
    return Refuse("IncompleteSignatureException",
                  "The request needs X-Amz-Date and an AWS4-HMAC-SHA256 signature that covers Host and X-Amz-Target.");
  }
  std::optional<AccessKey> key = keys.Find(id);
  if (!key) return Refuse("UnrecognizedClientException", "The security token included in the request is invalid.");
  if (std::abs(now - *time) > kMaxClockSkew || !scope.starts_with(date.substr(0, 8))) {
    return Refuse("InvalidSignatureException",
                  fmt::format("Signature expired: {} is more than 15 minutes from the server's time, {}", date,
                              FormatTime(now, aws::kAmzDatePattern)));
  }
  if (head_only) return *std::move(key);

  aws::Headers headers;
  for (const std::string_view name : names) headers.emplace_back(name, CanonicalValue(request, name));
  const std::string expected =
      aws::Signature({request.method, PercentEncode(request.path(), "/"), CanonicalQuery(request.query()), headers,
                      Hex(Sha256(request.body)), date, scope},
                     key->secret);
  if (EqualInConstantTime(expected, Component(authorization, "Signature="))) return *std::move(key);
  return Refuse(
      "InvalidSignatureException",
      "The request signature we calculated does not match the signature you provided. Check your secret access key.");
}

}  // namespace limno::api
