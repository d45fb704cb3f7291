#pragma once

#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/codec.h"

namespace limno::catalog {

// The error for stored bytes that make no sense. They are never taken for something absent.
Failure DamagedCatalog(std::string_view what);

template <class T>
Result<T> ParseStored(std::string_view json, std::string_view what = "a stored definition") {
  Result<T> value = Json::Parse(json).and_then(FromJson<T>);
  if (!value) return DamagedCatalog(what);
  return value;
}

// A T as it is stored. Most readers pass it on, and so copy bytes instead of decoding them.
template <class T>
struct Document {
  std::string text;

  static Document Of(const T& value) { return {AsJson(value).Dump()}; }
  [[nodiscard]] Result<T> Decode() const { return ParseStored<T>(text); }
};

// A row that holds the few facts which rules need, and then a document.
struct Record {
  std::string_view facts;
  std::string_view document;

  static Record Split(std::string_view row) {
    ByteReader in(row);
    const std::string_view facts = in.Sized();
    return {facts, in.rest()};
  }

  [[nodiscard]] std::string Join() const {
    std::string row;
    AppendSized(row, facts);
    return row.append(document);
  }
};

}  // namespace limno::catalog
