#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace limno {

// The first bytes as a number; the caller has checked that there are enough.
template <std::integral Integer>
Integer LittleEndian(std::string_view bytes) {
  static_assert(std::endian::native == std::endian::little);
  Integer number{};
  std::memcpy(&number, bytes.substr(0, sizeof number).begin(), sizeof number);
  return number;
}

template <std::integral Integer>
Integer BigEndian(std::string_view bytes) {
  return std::byteswap(LittleEndian<Integer>(bytes));
}

// Eight bytes that sort as the number does.
inline std::string SortableBytes(std::uint64_t number) {
  number = std::byteswap(number);
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

inline void AppendVarint(std::string& out, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) out += static_cast<char>(number | 0x80);
  out += static_cast<char>(number);
}

inline void AppendSized(std::string& out, std::string_view bytes) {
  AppendVarint(out, bytes.size());
  out += bytes;
}

// Reads binary records. Past the end it yields zeros and empty views and stops being ok(),
// so a decoder checks once, after reading.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool ok() const { return ok_; }
  [[nodiscard]] bool empty() const { return rest_.empty(); }
  [[nodiscard]] std::string_view rest() const { return rest_; }

  void Fail() {
    ok_ = false;
    rest_ = {};
  }

  std::string_view Bytes(std::uint64_t count) {
    if (count > rest_.size()) Fail();
    const std::string_view bytes = rest_.substr(0, count);
    rest_.remove_prefix(bytes.size());
    return bytes;
  }

  std::uint8_t Byte() {
    const std::string_view byte = Bytes(1);
    return byte.empty() ? 0 : static_cast<std::uint8_t>(byte.front());
  }

  std::uint64_t Varint() {
    std::uint64_t number = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const std::uint8_t byte = Byte();
      number |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return number;
    }
    Fail();
    return 0;
  }

  std::int64_t Zigzag() {
    const std::uint64_t number = Varint();
    return static_cast<std::int64_t>((number >> 1) ^ (0 - (number & 1)));
  }

  std::string_view Sized() { return Bytes(Varint()); }

 private:
  std::string_view rest_;
  bool ok_ = true;
};

}  // namespace limno
