#pragma once

#include <memory>
#include <vector>

namespace limno {

// A list that never changes, so that copies share it. A million partitions have the same few lists of columns.
template <class T>
class SharedList {
 public:
  using value_type = T;

  SharedList() = default;
  SharedList(std::vector<T> items) : items_(std::make_shared<const std::vector<T>>(std::move(items))) {}

  // Its address is the same for all copies of one list.
  [[nodiscard]] const std::vector<T>& items() const {
    static const std::vector<T> kNone;
    return items_ ? *items_ : kNone;
  }

  [[nodiscard]] auto begin() const { return items().begin(); }
  [[nodiscard]] auto end() const { return items().end(); }
  [[nodiscard]] std::size_t size() const { return items().size(); }
  [[nodiscard]] bool empty() const { return items().empty(); }
  const T& operator[](std::size_t index) const { return items()[index]; }

  bool operator==(const SharedList& other) const { return items_ == other.items_ || items() == other.items(); }

 private:
  std::shared_ptr<const std::vector<T>> items_;
};

}  // namespace limno
