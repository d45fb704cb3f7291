#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "aws/http_client.h"
#include "objects/object_store.h"

namespace limno::objects {

// One page of ListObjectsV2. Names are relative to the listed folder.
struct S3Page {
  std::vector<ObjectInfo> objects;
  std::vector<std::string> folders;
  std::string next_token;  // Empty on the last page.
};

// S3's wire protocol. Failures name the URL, the cause and the remedy. Safe for many threads.
class S3Client {
 public:
  explicit S3Client(std::function<bool()> is_cancelled);

  // Fills in the endpoint, the path and the bucket's region. Any reply but a success is an error.
  Result<aws::AwsReply> Send(const std::string& url, aws::AwsRequest request);

  struct ListQuery {
    bool recursive = false;
    std::string after;  // Relative to the folder.
    std::string token;
  };
  Result<S3Page> List(const std::string& folder, const ListQuery& query);

 private:
  Failure Explain(const std::string& url, const aws::AwsReply& reply);

  aws::AwsHttpClient http_;
  std::string endpoint_;
  std::string default_region_;
  std::mutex mutex_;
  std::map<std::string, std::string, std::less<>> bucket_regions_;
};

std::uint64_t StampOfEtag(std::string_view etag);

// The text of the first element of this name; empty if there is none.
std::string XmlElement(std::string_view xml, std::string_view name);

}  // namespace limno::objects
