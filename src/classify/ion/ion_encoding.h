#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "classify/values/record_parser.h"

// How binary Ion encodes one value.
namespace limno::classify::ion {

enum IonType : std::uint8_t {
  kPadding,
  kBool,
  kPositiveInt,
  kNegativeInt,
  kFloat,
  kDecimal,
  kTimestamp,
  kSymbol,
  kString,
  kClob,
  kBlob,
  kList,
  kSexp,
  kStruct,
  kAnnotated,
  kReserved,
};

struct Value {
  IonType type = kPadding;
  bool is_null = false;
  bool is_true = false;
  std::uint64_t size = 0;
  std::string_view body;
  std::uint64_t annotation = 0;  // The first one.

  [[nodiscard]] bool is_padding() const { return type == kPadding && !is_null; }
  [[nodiscard]] bool Is(IonType wanted) const { return type == wanted && !is_null; }
};

// Both leave `in` failed on damage. An annotated value is returned unwrapped.
Value ReadHeader(ByteReader& in);
Value ReadValue(ByteReader& in);

std::uint64_t ReadVarUint(ByteReader& in);
std::uint64_t ToUint(std::string_view bytes);

// Of a value that is neither a container nor a symbol. A number's digits are put in `spelled`. Nothing on damage.
std::optional<Scalar> DecodeScalar(const Value& value, std::string& spelled);

}  // namespace limno::classify::ion
