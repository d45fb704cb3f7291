#pragma once

#include <exception>
#include <optional>
#include <stdexcept>

#include "base/text.h"
#include "classify/self_describing/container.h"
#include "objects/object_store.h"

namespace limno::classify {

// An object as read by a library that throws. It keeps our own errors from being taken for damage to the file.
class GuardedSource {
 public:
  GuardedSource(objects::ObjectReader& reader, std::uint64_t size, std::string_view tail = {})
      : reader_(reader), size_(size), tail_(tail) {}

  [[nodiscard]] std::uint64_t size() const { return size_; }

  void Read(std::uint64_t offset, std::span<char> out) {
    if (offset > size_ || out.size() > size_ - offset) throw std::out_of_range("it refers to bytes past its end");
    if (const std::uint64_t from_end = size_ - offset; from_end <= tail_.size()) {
      tail_.copy(out.data(), out.size(), tail_.size() - from_end);
    } else if (const Result<> read = reader_.ReadAt(offset, out); !read) {
      error_ = read.error();
      throw std::runtime_error(error_->cause);  // Unwinds through the library to Run.
    }
  }

  template <class Body>
  std::invoke_result_t<Body> Run(std::string_view format, const Body& body) {
    try {
      return body();
    } catch (const std::exception& exception) {
      if (error_) return std::unexpected(*error_);
      constexpr std::size_t kMaxMessageBytes = 200;
      return Damaged(format, Printable(Truncate(Trim(exception.what()), kMaxMessageBytes)));
    }
  }

 private:
  objects::ObjectReader& reader_;
  std::uint64_t size_;
  std::string_view tail_;
  std::optional<Error> error_;
};

}  // namespace limno::classify
