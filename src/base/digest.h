#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace limno {

// Fast, and the same on every machine and in every version, so it may be stored. Not for secrets.
std::uint64_t Hash(std::string_view bytes, std::uint64_t seed = 0);

// These return raw bytes.
std::string Sha256(std::string_view bytes);
std::string HmacSha256(std::string_view key, std::string_view bytes);
std::string Md5(std::string_view bytes);
std::string RandomBytes(std::size_t count);

std::string RandomUuid();
bool EqualInConstantTime(std::string_view a, std::string_view b);

std::string Hex(std::string_view bytes);
std::string Base64(std::string_view bytes);
std::optional<std::string> FromBase64(std::string_view text);

}  // namespace limno
