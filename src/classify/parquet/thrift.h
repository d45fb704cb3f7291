#pragma once

#include <cstdint>
#include <string_view>

#include "base/bytes.h"

namespace limno::classify {

// Reads Thrift's compact protocol. Like ByteReader, it stops being ok() on bad input and then yields zeros.
class ThriftReader {
 public:
  enum class Wire : std::uint8_t {
    kStop,
    kTrue,
    kFalse,
    kByte,
    kI16,
    kI32,
    kI64,
    kDouble,
    kBinary,
    kList,
    kSet,
    kMap,
    kStruct,
    kUuid,
  };

  struct Member {
    std::int16_t id = 0;
    Wire wire = Wire::kStop;
  };

  explicit ThriftReader(std::string_view bytes) : in_(bytes) {}

  [[nodiscard]] bool ok() const { return in_.ok(); }
  [[nodiscard]] std::string_view rest() const { return in_.rest(); }

  // Moves `member` on to a struct's next one: `for (Member member; in.Next(member);)`.
  // The caller then reads or skips its value.
  bool Next(Member& member) {
    const std::uint8_t header = in_.Byte();
    member.wire = static_cast<Wire>(header & 0x0F);
    if (member.wire == Wire::kStop) return false;
    const int step = header >> 4;
    member.id = static_cast<std::int16_t>(step == 0 ? in_.Zigzag() : member.id + step);
    return true;
  }

  std::int64_t Integer(const Member& member);
  std::string_view Binary(const Member& member);
  // Starts a list of structs and returns their number.
  std::uint64_t StructCount();
  void Skip(const Member& member) { SkipValue(member.wire, 0); }

 private:
  struct List {
    std::uint64_t size;
    Wire wire;
  };

  List ListHeader();
  void SkipValue(Wire wire, int depth);
  void SkipItem(Wire wire, int depth);
  void SkipNested(Wire wire, int depth);

  ByteReader in_;
};

}  // namespace limno::classify
