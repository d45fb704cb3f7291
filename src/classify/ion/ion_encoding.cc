#include "classify/ion/ion_encoding.h"

#include <algorithm>

#include "classify/ion/ion_time.h"
#include "classify/values/decimals.h"

namespace limno::classify::ion {
namespace {

// As ReadVarUint, but the first byte's second bit is the sign.
std::int64_t ReadVarInt(ByteReader& in) {
  const std::string_view bytes = in.rest();
  const std::uint64_t bits = ReadVarUint(in);
  if (!in.ok()) return 0;
  const std::uint64_t sign = std::uint64_t{1} << (7 * (bytes.size() - in.rest().size()) - 1);
  return (bits & sign) == 0 ? static_cast<std::int64_t>(bits) : -static_cast<std::int64_t>(bits ^ sign);
}

// An exponent, and then a coefficient whose first bit is the sign.
std::optional<std::string> DecodeDecimal(std::string_view body) {
  ByteReader in(body);
  const std::int64_t exponent = in.empty() ? 0 : ReadVarInt(in);
  if (!in.ok() || in.rest().size() > kLongestNumberBytes) return std::nullopt;
  std::string coefficient(in.rest());
  const bool is_negative = !coefficient.empty() && (coefficient.front() & 0x80) != 0;
  if (is_negative) coefficient.front() &= 0x7F;
  return SpellDecimal(is_negative, DigitsOf(coefficient), exponent);
}

std::optional<Scalar> DecodeInteger(const Value& value, std::string& spelled) {
  const bool is_negative = value.type == kNegativeInt;
  const auto magnitude = static_cast<std::int64_t>(ToUint(value.body));
  if (value.body.size() <= sizeof magnitude && magnitude >= 0) {
    return Scalar{.kind = Scalar::kInteger, .integer = is_negative ? -magnitude : magnitude};
  }
  if (value.body.size() > kLongestNumberBytes) return std::nullopt;
  spelled = SpellDecimal(is_negative, DigitsOf(value.body), 0);
  return Scalar{.kind = Scalar::kDecimal, .text = spelled};
}

std::optional<Scalar> DecodeFloat(std::string_view body) {
  Scalar number{.kind = Scalar::kDouble};
  if (body.size() == sizeof(double)) {
    number.real = std::bit_cast<double>(ToUint(body));
  } else if (body.size() == sizeof(float)) {
    number.real = std::bit_cast<float>(static_cast<std::uint32_t>(ToUint(body)));
  } else if (!body.empty()) {
    return std::nullopt;
  }
  return number;
}

// The parts are in UTC, whatever the offset before them says. The value may end after any of them.
std::optional<Scalar> DecodeTimestamp(std::string_view body) {
  constexpr std::uint64_t kBeyondAnyPart = 10'000;
  ByteReader in(body);
  ReadVarInt(in);
  CivilTime time;
  for (int* part : {&time.year, &time.month, &time.day, &time.hour, &time.minute, &time.second}) {
    if (!in.empty()) *part = static_cast<int>(std::min(ReadVarUint(in), kBeyondAnyPart));
  }
  const std::optional<std::string> fraction = DecodeDecimal(in.rest());
  if (!in.ok() || !fraction) return std::nullopt;
  if (fraction->starts_with("0.")) time.fraction = std::string_view(*fraction).substr(2);
  return TimestampOf(time);
}

}  // namespace

// Seven bits a byte, most significant first; the last byte has its high bit set.
std::uint64_t ReadVarUint(ByteReader& in) {
  std::uint64_t number = 0;
  for (int bytes = 0; bytes < 9 && in.ok(); ++bytes) {
    const std::uint8_t byte = in.Byte();
    number = number << 7 | (byte & 0x7FU);
    if (byte >= 0x80) return number;
  }
  in.Fail();
  return 0;
}

std::uint64_t ToUint(std::string_view bytes) {
  std::uint64_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<std::uint8_t>(byte);
  return number;
}

Value ReadHeader(ByteReader& in) {
  constexpr std::uint8_t kSizeFollows = 14;
  constexpr std::uint8_t kNull = 15;
  const std::uint8_t descriptor = in.Byte();
  const std::uint8_t size = descriptor & 0x0F;
  Value value{.type = static_cast<IonType>(descriptor >> 4), .is_null = size == kNull};
  if (value.type == kReserved) in.Fail();
  value.is_true = value.type == kBool && size == 1;
  if (value.is_null || value.type == kBool) return value;
  value.size = size == kSizeFollows || (value.type == kStruct && size == 1) ? ReadVarUint(in) : size;
  return value;
}

Value ReadValue(ByteReader& in) {
  Value value = ReadHeader(in);
  value.body = in.Bytes(value.size);
  if (value.type != kAnnotated) return value;
  ByteReader wrapper(value.body);
  ByteReader annotations(wrapper.Bytes(ReadVarUint(wrapper)));
  value = ReadHeader(wrapper);
  value.body = wrapper.Bytes(value.size);
  value.annotation = ReadVarUint(annotations);
  if (!wrapper.ok() || !annotations.ok() || value.type == kAnnotated) in.Fail();
  return value;
}

std::optional<Scalar> DecodeScalar(const Value& value, std::string& spelled) {
  switch (value.type) {
    case kBool:
      return Scalar{.kind = Scalar::kBoolean, .integer = value.is_true ? 1 : 0};
    case kPositiveInt:
    case kNegativeInt:
      return DecodeInteger(value, spelled);
    case kFloat:
      return DecodeFloat(value.body);
    case kDecimal:
      spelled = DecodeDecimal(value.body).value_or("");
      if (spelled.empty()) return std::nullopt;
      return Scalar{.kind = Scalar::kDecimal, .text = spelled};
    case kTimestamp:
      return DecodeTimestamp(value.body);
    case kClob:
    case kBlob:
      return Scalar{.kind = Scalar::kBinary, .text = value.body};
    default:
      return Scalar{.kind = Scalar::kText, .text = value.body};
  }
}

}  // namespace limno::classify::ion
