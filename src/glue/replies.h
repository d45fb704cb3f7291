#pragma once

#include "catalog/document.h"
#include "catalog/paging.h"

// What all of Glue's requests and replies have in common.
namespace limno::glue {

// The reply of an operation that has nothing to say.
inline Json Done() { return Json::Object{}; }

inline Result<Json> Done(Result<> outcome) {
  TRY(std::move(outcome));
  return Done();
}

// An object of one member, which is moved in: a braced list would copy it.
inline Json Reply(std::string_view name, Json value) {
  Json reply;
  reply.Set(name, std::move(value));
  return reply;
}

// What goes into a reply for a value. A stored document goes in as the bytes that it is.
template <class T>
Json Shown(catalog::Document<T> document) {
  return Json::Raw(std::move(document.text));
}

template <class T>
Json Shown(T value) {  // NOLINT(performance-unnecessary-value-param): a Json is moved on.
  if constexpr (std::same_as<T, Json>) return value;
  return AsJson(value);
}

// Takes a member out of a request.
template <class T>
Result<T> Input(Json& request, std::string_view name) {
  Json given = request.Take(name);
  return given ? FromJson<T>(std::move(given)) : T{};
}

// A token is a position, with a checksum.
std::string PageToken(std::string_view position);
Result<std::optional<std::string>> PagePosition(std::string_view token);

// From MaxResults and NextToken.
Result<catalog::PageRequest> PageRequestOf(const Json& request, std::int64_t default_size);

template <class T>
Json PageReply(std::string_view list_name, catalog::Page<T> page) {
  Json::Array items;
  items.reserve(page.items.size());
  for (T& item : page.items) items.push_back(Shown(std::move(item)));
  Json reply = Reply(list_name, std::move(items));
  if (page.next) reply.Set("NextToken", PageToken(*page.next));
  return reply;
}

// False if ResourceShareType asks only for what other accounts share, or for what is federated. There is none.
bool ListsOwn(const Json& request);

}  // namespace limno::glue
