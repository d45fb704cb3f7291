#include "rows/avro_values.h"

#include "classify/values/decimals.h"
#include "rows/stored_values.h"

namespace limno::rows {
namespace {

using classify::AvroType;

// Only a record that contains itself can be nested deeper than a schema may.
constexpr int kMaxDepth = 1000;

// The bytes are a big-endian number in two's complement.
std::string SpellScaled(std::string_view bytes, std::int64_t scale) {
  const bool is_negative = !bytes.empty() && (bytes.front() & 0x80) != 0;
  std::string magnitude(bytes);
  int carry = 1;
  for (auto byte = magnitude.rbegin(); is_negative && byte != magnitude.rend(); ++byte) {
    carry += static_cast<std::uint8_t>(~*byte);
    *byte = static_cast<char>(carry);
    carry >>= 8;
  }
  return classify::SpellDecimal(is_negative, classify::DigitsOf(magnitude), -scale);
}

// Months, days and milliseconds, as ISO 8601 writes them: P1M2DT3.004S.
std::string SpellDuration(std::string_view bytes) {
  const auto part = [&](std::size_t index) { return LittleEndian<std::uint32_t>(bytes.substr(4 * index)); };
  return fmt::format("P{}M{}DT{}.{:03}S", part(0), part(1), part(2) / 1000, part(2) % 1000);
}

class Decoder {
 public:
  Decoder(ByteReader& in, BuiltRow& row) : in_(in), row_(row) {}

  Result<> Decode(const AvroType& type, Value& out, int depth) {
    if (depth > kMaxDepth) return Fail(ErrorKind::kLimitExceeded, "a record is nested over {} levels deep", kMaxDepth);
    if (type.kind == AvroType::kRecord) return DecodeRecord(type, out, depth);
    if (type.kind == AvroType::kArray || type.kind == AvroType::kMap) return DecodeItems(type, out, depth);
    if (type.kind != AvroType::kUnion) {
      DecodeScalar(type, out);
    } else if (const AvroType::Child* branch = Choose(type)) {
      return Decode(*branch->type, out, depth);
    }
    return {};
  }

 private:
  // A union's branch or an enum's symbol. Null on damage.
  const AvroType::Child* Choose(const AvroType& type) {
    const auto index = static_cast<std::uint64_t>(in_.Zigzag());
    if (index >= type.children.size()) in_.Fail();
    return in_.ok() ? &type.children[index] : nullptr;
  }

  std::string_view Sized() { return in_.Bytes(in_.Zigzag()); }

  Result<> DecodeRecord(const AvroType& type, Value& out, int depth) {
    out.kind = Value::kObject;
    out.items.reserve(type.children.size());
    for (const AvroType::Child& field : type.children) {
      Value* item = TRY(row_.AddItem(out, field.name));
      TRY(Decode(*field.type, *item, depth + 1));
    }
    return {};
  }

  // They come in runs, each behind its count. A negative count is followed by the run's size.
  Result<> DecodeItems(const AvroType& type, Value& out, int depth) {
    const bool is_map = type.kind == AvroType::kMap;
    out.kind = is_map ? Value::kMap : Value::kList;
    while (const std::int64_t count = in_.Zigzag()) {
      if (count < 0) in_.Zigzag();
      for (std::int64_t left = count; left != 0 && in_.ok(); left += count < 0 ? 1 : -1) {
        if (is_map) row_.SetText(*TRY(row_.AddItem(out)), Sized());
        Value* item = TRY(row_.AddItem(out));
        TRY(Decode(*type.children.front().type, *item, depth + 1));
      }
    }
    return {};
  }

  void DecodeScalar(const AvroType& type, Value& out) {
    switch (type.kind) {
      case AvroType::kBoolean:
        return out.SetInteger(Value::kBoolean, in_.Byte() != 0 ? 1 : 0);
      case AvroType::kInt:
      case AvroType::kLong:
        return SetInteger(type, in_.Zigzag(), out);
      case AvroType::kFloat:
        return out.SetReal(Value::kFloat, std::bit_cast<float>(Bits<std::uint32_t>()));
      case AvroType::kDouble:
        return out.SetReal(Value::kDouble, std::bit_cast<double>(Bits<std::uint64_t>()));
      case AvroType::kBytes:
        return SetBytes(type, Sized(), out);
      case AvroType::kFixed:
        return SetBytes(type, in_.Bytes(type.size), out);
      case AvroType::kString:
        return row_.SetText(out, Sized());
      case AvroType::kEnum:
        if (const AvroType::Child* symbol = Choose(type)) row_.SetText(out, symbol->name);
        return;
      default:
        return;
    }
  }

  template <class Integer>
  Integer Bits() {
    const std::string_view bytes = in_.Bytes(sizeof(Integer));
    return in_.ok() ? LittleEndian<Integer>(bytes) : 0;
  }

  void SetInteger(const AvroType& type, std::int64_t number, Value& out) {
    if (type.kind == AvroType::kInt && !std::in_range<std::int32_t>(number)) return in_.Fail();
    if (type.meaning == AvroType::kPlain) return out.SetInteger(Value::kInteger, number);
    if (type.meaning == AvroType::kDate) return out.SetInteger(Value::kDate, number);
    if (type.meaning == AvroType::kTime) return row_.SetText(out, SpellTimeOfDay(number, type.ticks));
    SetTimestamp(out, number, type.ticks);
  }

  void SetBytes(const AvroType& type, std::string_view bytes, Value& out) {
    constexpr std::size_t kUuidSize = 16;
    constexpr std::size_t kDurationSize = 12;
    if (type.meaning == AvroType::kDecimal) return SetDecimal(bytes, type.scale, out);
    if (type.meaning == AvroType::kUuid && bytes.size() == kUuidSize) return row_.SetText(out, SpellUuid(bytes));
    if (type.meaning == AvroType::kDuration && bytes.size() == kDurationSize) {
      return row_.SetText(out, SpellDuration(bytes));
    }
    if (type.meaning != AvroType::kBigDecimal) return out.SetText(Value::kBinary, row_.Keep(bytes));
    ByteReader parts(bytes);
    const std::string_view unscaled = parts.Bytes(parts.Zigzag());
    SetDecimal(unscaled, static_cast<std::int32_t>(parts.Zigzag()), out);
    if (!parts.ok()) in_.Fail();
  }

  void SetDecimal(std::string_view unscaled, std::int64_t scale, Value& out) {
    if (unscaled.size() > classify::kLongestNumberBytes) return in_.Fail();
    out.SetText(Value::kNumber, row_.Keep(SpellScaled(unscaled, scale)));
  }

  ByteReader& in_;
  BuiltRow& row_;
};

}  // namespace

Result<> DecodeAvro(const AvroType& type, ByteReader& in, BuiltRow& row, Value& out) {
  return Decoder(in, row).Decode(type, out, 0);
}

}  // namespace limno::rows
