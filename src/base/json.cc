#include "base/json.h"

#include <algorithm>
#include <cmath>

namespace limno {
namespace {

template <class T, class Variant>
const T& OrEmpty(const Variant& value) {
  static const T kEmpty;
  const T* held = std::get_if<T>(&value);
  return held != nullptr ? *held : kEmpty;
}

auto FindMember(auto& members, std::string_view name) { return std::ranges::find(members, name, &Json::Member::first); }

std::vector<const Json::Member*> SortedByName(const Json::Object& members) {
  std::vector<const Json::Member*> sorted;
  for (const auto& member : members) sorted.push_back(&member);
  std::ranges::sort(sorted, {}, &Json::Member::first);
  return sorted;
}

}  // namespace

Json::Json() = default;
Json::Json(const Json&) = default;
Json::Json(Json&&) noexcept = default;
Json::~Json() = default;
Json::Json(double number) : value_(number) {}
Json::Json(std::string text) : value_(std::move(text)) {}
Json::Json(std::string_view text) : value_(std::string(text)) {}
Json::Json(const char* text) : value_(std::string(text)) {}
Json::Json(Array items) : value_(std::move(items)) {}
Json::Json(Object members) : value_(std::move(members)) {}
Json::Json(const std::vector<std::string>& texts) : value_(Array(texts.begin(), texts.end())) {}

// Both assignments go through a temporary, so that a value may be replaced by one of its own parts.
Json& Json::operator=(const Json& other) {
  value_ = Json(other).value_;
  return *this;
}

Json& Json::operator=(Json&& other) noexcept {
  value_ = Json(std::move(other)).value_;
  return *this;
}

Json Json::Raw(std::string json) {
  Json raw;
  raw.value_ = std::make_shared<const std::string>(std::move(json));
  return raw;
}

bool Json::boolean(bool otherwise) const { return is_bool() ? std::get<bool>(value_) : otherwise; }

std::int64_t Json::integer(std::int64_t otherwise) const {
  if (is_integer()) return std::get<std::int64_t>(value_);
  return is_number() && std::abs(number()) < 9e18 ? static_cast<std::int64_t>(number()) : otherwise;
}

double Json::number(double otherwise) const {
  if (is_integer()) return static_cast<double>(std::get<std::int64_t>(value_));
  return is_number() ? std::get<double>(value_) : otherwise;
}

const std::string& Json::text() const { return OrEmpty<std::string>(value_); }
const Json::Array& Json::items() const { return OrEmpty<Array>(value_); }
const Json::Object& Json::members() const { return OrEmpty<Object>(value_); }

std::vector<std::string> Json::texts() const {
  std::vector<std::string> texts;
  texts.reserve(items().size());
  for (const Json& item : items()) texts.push_back(item.text());
  return texts;
}

const Json& Json::operator[](std::string_view name) const {
  static const Json kNull;
  const Object& all = members();
  const auto found = FindMember(all, name);
  return found == all.end() ? kNull : found->second;
}

Json::Array& Json::MutableItems() { return is_array() ? std::get<Array>(value_) : value_.emplace<Array>(); }
Json::Object& Json::MutableMembers() { return is_object() ? std::get<Object>(value_) : value_.emplace<Object>(); }

Json* Json::Find(std::string_view name) {
  if (!is_object()) return nullptr;
  Object& all = MutableMembers();
  const auto found = FindMember(all, name);
  return found == all.end() ? nullptr : &found->second;
}

Json& Json::At(std::string_view name) {
  Json* found = Find(name);
  return found != nullptr ? *found : MutableMembers().emplace_back(name, Json()).second;
}

void Json::Append(Json item) { MutableItems().push_back(std::move(item)); }

void Json::Set(std::string_view name, Json value) {
  if (value.is_null()) {
    Take(name);
  } else {
    At(name) = std::move(value);
  }
}

void Json::SetDefault(std::string_view name, Json value) {
  if (!(*this)[name]) Set(name, std::move(value));
}

Json Json::Take(std::string_view name) {
  if (!is_object()) return {};
  Object& all = MutableMembers();
  const auto found = FindMember(all, name);
  if (found == all.end()) return {};
  Json taken = std::move(found->second);
  all.erase(found);
  return taken;
}

bool operator==(const Json& a, const Json& b) {
  if (a.is_raw() || b.is_raw()) return a.Dump() == b.Dump();
  if (a.is_number() && b.is_number() && a.is_integer() != b.is_integer()) return a.number() == b.number();
  if (!a.is_object() || !b.is_object()) return a.value_ == b.value_;
  if (a.members().size() != b.members().size()) return false;
  const auto same_name = [](const Json::Member& x, const Json::Member& y) { return x.first == y.first; };
  if (std::ranges::equal(a.members(), b.members(), same_name)) return a.members() == b.members();
  return std::ranges::equal(SortedByName(a.members()), SortedByName(b.members()),
                            [](const auto* x, const auto* y) { return *x == *y; });
}

Json With(Json object, std::string_view name, Json value) {
  object.Set(name, std::move(value));
  return object;
}

}  // namespace limno
