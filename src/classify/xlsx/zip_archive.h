#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "objects/content.h"

namespace limno::classify::xlsx {

// A ZIP archive whose members are read in any order. Their paths match in any case.
class ZipArchive {
 public:
  // Fails with kCorruptObject if it has no directory. `file` must outlive the result, and that its members.
  static Result<std::unique_ptr<ZipArchive>> Open(objects::Content& file);

  [[nodiscard]] bool Has(std::string_view path) const;

  // It cannot be rewound. Fails with kLimitExceeded once the members that were opened are out of proportion to the
  // file.
  Result<std::unique_ptr<objects::Content>> OpenMember(std::string_view path);

 private:
  class Cursor;

  explicit ZipArchive(objects::Content& file) : file_(file) {}

  // Some of the stored bytes from there on. They last until the next call.
  Result<std::string_view> BytesAt(std::uint64_t offset);

  objects::Content& file_;
  std::set<std::string> paths_;
  std::uint64_t unpacked_size_ = 0;
  std::string block_;
  std::uint64_t block_start_ = 0;
};

}  // namespace limno::classify::xlsx
