#include "classify/bson/bson_parser.h"

#include <limits>

#include "base/bytes.h"
#include "base/digest.h"
#include "classify/values/decimals.h"

namespace limno::classify {
namespace {

constexpr std::size_t kObjectIdSize = 12;

enum BsonType : std::uint8_t {
  kDouble = 0x01,
  kString,
  kDocument,
  kArray,
  kBinary,
  kUndefined,
  kObjectId,
  kBoolean,
  kDateTime,
  kNull,
  kRegex,
  kPointer,
  kCode,
  kSymbol,
  kCodeWithScope,
  kInt32,
  kOplogTime,
  kInt64,
  kDecimal128,
  kMaxKey = 0x7F,
  kMinKey = 0xFF,
};

template <class Integer>
Integer ReadInteger(ByteReader& in) {
  const std::string_view bytes = in.Bytes(sizeof(Integer));
  return bytes.empty() ? 0 : LittleEndian<Integer>(bytes);
}

std::string_view ReadName(ByteReader& in) {
  const std::string_view name = in.Bytes(in.rest().find('\0'));
  in.Byte();
  return name;
}

// What follows a size that counts itself.
std::string_view ReadBody(ByteReader& in) { return in.Bytes(std::uint64_t{ReadInteger<std::uint32_t>(in)} - 4); }

// Its size counts the zero that ends it.
std::string_view ReadString(ByteReader& in) {
  const std::string_view text = in.Bytes(std::uint64_t{ReadInteger<std::uint32_t>(in)} - 1);
  in.Byte();
  return text;
}

std::string_view ReadBinary(ByteReader& in) {
  constexpr std::uint8_t kRepeatsItsSize = 2;
  const auto size = ReadInteger<std::uint32_t>(in);
  const std::uint8_t subtype = in.Byte();
  const std::string_view bytes = in.Bytes(size);
  return subtype == kRepeatsItsSize && bytes.size() >= sizeof size ? bytes.substr(sizeof size) : bytes;
}

Scalar FromMilliseconds(std::int64_t time) {
  const std::int64_t fraction = (time % 1000 + 1000) % 1000;
  return {.kind = Scalar::kTimestamp,
          .integer = time / 1000 - (time % 1000 < 0 ? 1 : 0),
          .nanos = static_cast<std::int32_t>(fraction * 1'000'000)};
}

Scalar Text(std::string_view text) { return {.kind = Scalar::kText, .text = text}; }

class BsonParser final : public RecordParser {
 public:
  explicit BsonParser(SampleWindow& window) : window_(window) {}

  Result<Parsed> Next(ValueListener& listener) override {
    if (is_damaged_ || !TRY(window_.Need(1))) return Parsed();
    is_damaged_ = !TRY(ReadRecord(listener));
    return Parsed{.kind = is_damaged_ ? Parsed::kDamage : Parsed::kObject, .offset = window_.offset()};
  }

 private:
  // False if the window does not stand at a sound document.
  Result<bool> ReadRecord(ValueListener& listener) {
    TRY(window_.Need(kEmptyBsonSize));
    const std::uint32_t size = BsonSize(window_.rest());
    if (size == 0 || !TRY(window_.Need(size)) || window_.rest()[size - 1] != '\0') return false;
    ByteReader in(window_.rest().substr(0, size));
    listener.StartRecord();
    TRY(ReadDocument(in, /*is_array=*/false, listener));
    if (in.ok()) window_.Advance(size);
    return in.ok();
  }

  // Damage leaves `in` failed. An array is a document whose keys are its indexes.
  Result<> ReadDocument(ByteReader& in, bool is_array, ValueListener& listener) {
    ByteReader body(ReadBody(in));
    TRY(is_array ? listener.OpenList() : listener.OpenObject());
    for (std::uint8_t type = body.Byte(); type != 0; type = body.Byte()) {
      const std::string_view name = ReadName(body);
      if (!body.ok()) break;
      if (!is_array) TRY(listener.Key(name));
      const bool is_nested = type == kDocument || type == kArray;
      TRY(is_nested ? ReadDocument(body, type == kArray, listener) : listener.Add(ReadScalar(type, body)));
    }
    listener.Close();
    if (!body.ok() || !body.empty()) in.Fail();
    return {};
  }

  Scalar ReadScalar(std::uint8_t type, ByteReader& in) {
    switch (type) {
      case kDouble:
        return {.kind = Scalar::kDouble, .real = std::bit_cast<double>(ReadInteger<std::uint64_t>(in))};
      case kString:
      case kCode:
      case kSymbol:
        return Text(ReadString(in));
      case kBinary:
        return {.kind = Scalar::kBinary, .text = ReadBinary(in)};
      case kObjectId:
        return Text(spelled_ = Hex(in.Bytes(kObjectIdSize)));
      case kBoolean:
        return {.kind = Scalar::kBoolean, .integer = in.Byte() != 0 ? 1 : 0};
      case kDateTime:
        return FromMilliseconds(ReadInteger<std::int64_t>(in));
      case kOplogTime:  // A counter, and then the second.
        return {.kind = Scalar::kTimestamp, .integer = static_cast<std::int64_t>(ReadInteger<std::uint64_t>(in) >> 32)};
      case kRegex:
        spelled_ = fmt::format("/{}/", ReadName(in));
        return Text(spelled_ += ReadName(in));
      case kPointer:
        spelled_ = fmt::format("{}/", ReadString(in));
        return Text(spelled_ += Hex(in.Bytes(kObjectIdSize)));
      case kCodeWithScope: {
        ByteReader body(ReadBody(in));
        return Text(ReadString(body));
      }
      case kInt32:
        return {.kind = Scalar::kInteger, .integer = ReadInteger<std::int32_t>(in)};
      case kInt64:
        return {.kind = Scalar::kInteger, .integer = ReadInteger<std::int64_t>(in)};
      case kDecimal128:
        return ReadDecimal128(in);
      case kUndefined:
      case kNull:
      case kMaxKey:
      case kMinKey:
        return {};
      default:
        in.Fail();
        return {};
    }
  }

  // IEEE 754's binary integer decimal: a sign, 14 bits of exponent and 113 of coefficient.
  Scalar ReadDecimal128(ByteReader& in) {
    constexpr std::int64_t kExponentBias = 6176;
    constexpr int kHighCoefficientBits = 49;
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    const auto low = ReadInteger<std::uint64_t>(in);
    const auto high = ReadInteger<std::uint64_t>(in);
    const bool is_negative = high >> 63 != 0;
    const bool is_infinite = (high >> 58 & 0b11111) == 0b11110;
    const bool is_no_number = (high >> 61 & 0b11) == 0b11;
    if (is_infinite) return {.kind = Scalar::kDouble, .real = is_negative ? -kInfinity : kInfinity};
    if (is_no_number) return {.kind = Scalar::kDouble, .real = std::numeric_limits<double>::quiet_NaN()};
    const std::int64_t exponent = static_cast<std::int64_t>(high >> kHighCoefficientBits & 0x3FFF) - kExponentBias;
    const auto coefficient = __uint128_t{high & ((1ULL << kHighCoefficientBits) - 1)} << 64 | low;
    spelled_ = SpellDecimal(is_negative, fmt::format("{}", coefficient), exponent);
    return {.kind = Scalar::kDecimal, .text = spelled_};
  }

  SampleWindow& window_;
  std::string spelled_;  // The text of the last value that is not stored as text.
  bool is_damaged_ = false;
};

}  // namespace

std::uint32_t BsonSize(std::string_view bytes) {
  if (bytes.size() < kEmptyBsonSize) return 0;
  const auto size = LittleEndian<std::uint32_t>(bytes);
  const auto type = static_cast<std::uint8_t>(bytes[4]);
  const bool has_type = type <= kDecimal128 || type == kMaxKey || type == kMinKey;
  const bool fits = type == 0 ? size == kEmptyBsonSize : size > kEmptyBsonSize && size <= kLargestBsonSize;
  return has_type && fits ? size : 0;
}

std::unique_ptr<RecordParser> MakeBsonParser(SampleWindow& window) { return std::make_unique<BsonParser>(window); }

}  // namespace limno::classify
