#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/result.h"

namespace limno {

// A JSON document whose objects keep their order. Reading never fails: a missing member is null, and a value of
// another kind reads as empty, so `table["StorageDescriptor"]["Location"].text()` needs no checks.
class Json {
 public:
  using Array = std::vector<Json>;
  using Member = std::pair<std::string, Json>;
  using Object = std::vector<Member>;

  static constexpr int kMaxDepth = 512;

  Json();
  Json(const Json&);
  Json(Json&&) noexcept;
  Json& operator=(const Json&);
  Json& operator=(Json&&) noexcept;
  ~Json();

  template <std::integral Integer>
  Json(Integer number)
      : value_(static_cast<std::conditional_t<std::same_as<Integer, bool>, bool, std::int64_t>>(number)) {}
  Json(double number);
  Json(std::string text);
  Json(std::string_view text);
  Json(const char* text);
  Json(Array items);
  Json(Object members);
  Json(const std::vector<std::string>& texts);

  // Text that is JSON already. It is copied into the output as it is, cannot be looked into, and is cheap to share.
  static Json Raw(std::string json);

  // Fails with kInvalidInput on bad syntax, bad UTF-8 or nesting deeper than kMaxDepth.
  static Result<Json> Parse(std::string_view text);

  [[nodiscard]] bool is_null() const { return std::holds_alternative<std::monostate>(value_); }
  [[nodiscard]] bool is_bool() const { return std::holds_alternative<bool>(value_); }
  [[nodiscard]] bool is_integer() const { return std::holds_alternative<std::int64_t>(value_); }
  [[nodiscard]] bool is_number() const { return is_integer() || std::holds_alternative<double>(value_); }
  [[nodiscard]] bool is_string() const { return std::holds_alternative<std::string>(value_); }
  [[nodiscard]] bool is_array() const { return std::holds_alternative<Array>(value_); }
  [[nodiscard]] bool is_object() const { return std::holds_alternative<Object>(value_); }
  [[nodiscard]] bool is_raw() const { return std::holds_alternative<RawText>(value_); }
  explicit operator bool() const { return !is_null(); }

  [[nodiscard]] bool boolean(bool otherwise = false) const;
  [[nodiscard]] std::int64_t integer(std::int64_t otherwise = 0) const;
  [[nodiscard]] double number(double otherwise = 0) const;
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] const Array& items() const;
  [[nodiscard]] const Object& members() const;
  [[nodiscard]] std::vector<std::string> texts() const;
  [[nodiscard]] const Json& operator[](std::string_view name) const;

  // These turn a value of another kind into an empty array or object first.
  Array& MutableItems();
  Object& MutableMembers();
  Json& At(std::string_view name);  // Adds a null member if there is none.
  void Append(Json item);
  void Set(std::string_view name, Json value);  // Null removes the member.
  void SetDefault(std::string_view name, Json value);

  [[nodiscard]] Json* Find(std::string_view name);
  Json Take(std::string_view name);  // Removes the member and returns it.

  // Always valid JSON: bytes that are not UTF-8 become U+FFFD, and NaN and the infinities become strings.
  [[nodiscard]] std::string Dump() const;
  void DumpTo(std::string& out) const;
  [[nodiscard]] std::string Pretty() const;

  // The order of an object's members does not matter.
  friend bool operator==(const Json& a, const Json& b);

 private:
  using RawText = std::shared_ptr<const std::string>;

  std::variant<std::monostate, bool, std::int64_t, double, std::string, Array, Object, RawText> value_;
};

// The object with one member set.
Json With(Json object, std::string_view name, Json value);

// Appends the text as it stands between a JSON string's quotes.
void AppendJsonEscaped(std::string& out, std::string_view text);

}  // namespace limno
