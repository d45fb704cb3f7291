#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace limno::aws {

using Headers = std::vector<std::pair<std::string, std::string>>;

constexpr std::string_view kSignatureAlgorithm = "AWS4-HMAC-SHA256";
constexpr const char* kAmzDatePattern = "%Y%m%dT%H%M%SZ";

// What AWS Signature Version 4 covers. The server and the clients share this, so they cannot disagree.
struct SignedContent {
  std::string_view method;
  std::string_view path;   // Percent-encoded.
  std::string_view query;  // Percent-encoded and sorted.
  const Headers& headers;  // Those that are signed: lower-cased, sorted and trimmed.
  std::string_view body_hash;
  std::string_view date;   // In kAmzDatePattern.
  std::string_view scope;  // yyyymmdd/region/service/aws4_request
};

std::string SignedHeaderNames(const Headers& headers);
std::string Signature(const SignedContent& content, std::string_view secret);

}  // namespace limno::aws
