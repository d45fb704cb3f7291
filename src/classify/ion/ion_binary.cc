#include <algorithm>
#include <cmath>

#include "base/bytes.h"
#include "classify/ion/ion_readers.h"

namespace limno::classify {
namespace {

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

// The symbols that every table starts with, from 1.
constexpr std::string_view kSystemSymbols[] = {"$ion",    "$ion_1_0", "$ion_symbol_table",
                                               "name",    "version",  "imports",
                                               "symbols", "max_id",   "$ion_shared_symbol_table"};
enum SystemSymbol : std::uint8_t { kSymbolTable = 3, kImports = 6, kSymbols = 7, kMaxId = 8 };

constexpr std::size_t kLongestHeader = 11;
constexpr std::size_t kMaxSymbolBytes = 64 << 20;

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

// Likewise, but the first byte's second bit is the sign.
std::int64_t ReadVarInt(ByteReader& in) {
  const std::string_view bytes = in.rest();
  const std::uint64_t bits = ReadVarUint(in);
  if (!in.ok()) return 0;
  const std::uint64_t sign = std::uint64_t{1} << (7 * (bytes.size() - in.rest().size()) - 1);
  return (bits & sign) == 0 ? static_cast<std::int64_t>(bits) : -static_cast<std::int64_t>(bits ^ sign);
}

std::uint64_t ToUint(std::string_view bytes) {
  std::uint64_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<std::uint8_t>(byte);
  return number;
}

// Of a big-endian number. It may be one too many.
std::int64_t CountDigits(std::string_view bytes, bool has_sign_bit) {
  if (bytes.empty()) return 0;
  const unsigned first = static_cast<std::uint8_t>(bytes.front()) & (has_sign_bit ? 0x7FU : 0xFFU);
  const double bits = static_cast<double>(8 * (bytes.size() - 1)) + std::bit_width(first);
  return static_cast<std::int64_t>(std::ceil(bits * std::log10(2.0)));
}

struct Value {
  IonType type = kPadding;
  bool is_null = false;
  std::uint64_t size = 0;
  std::string_view body;
  std::uint64_t annotation = 0;  // The first one.

  [[nodiscard]] bool is_padding() const { return type == kPadding && !is_null; }
  [[nodiscard]] bool Is(IonType wanted) const { return type == wanted && !is_null; }
};

Value ReadHeader(ByteReader& in) {
  constexpr std::uint8_t kSizeFollows = 14;
  constexpr std::uint8_t kNull = 15;
  const std::uint8_t descriptor = in.Byte();
  const std::uint8_t size = descriptor & 0x0F;
  Value value{.type = static_cast<IonType>(descriptor >> 4), .is_null = size == kNull};
  if (value.type == kReserved) in.Fail();
  if (value.is_null || value.type == kBool) return value;
  value.size = size == kSizeFollows || (value.type == kStruct && size == 1) ? ReadVarUint(in) : size;
  return value;
}

// An annotated value is returned unwrapped.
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

// Calls `visit(symbol, child)` for the children of a container; the symbol is 0 outside a struct. False on damage.
Result<bool> ForEachChild(const Value& container, const auto& visit) {
  ByteReader in(container.body);
  while (!in.empty()) {
    const std::uint64_t symbol = container.type == kStruct ? ReadVarUint(in) : 0;
    const Value child = ReadValue(in);
    if (!in.ok() || (!child.is_padding() && !TRY(Result<bool>(visit(symbol, child))))) return false;
  }
  return true;
}

class SymbolTable {
 public:
  // A symbol from a shared table, which is not in the file, is named by its number.
  std::string_view Name(std::uint64_t symbol) {
    if (symbol >= 1 && symbol <= std::size(kSystemSymbols)) return kSystemSymbols[symbol - 1];
    if (symbol >= first_local_ && symbol - first_local_ < local_.size()) return local_[symbol - first_local_];
    return unknown_ = fmt::format("${}", symbol);
  }

  Result<bool> Load(const Value& table) {
    Value imports;
    Value symbols;
    const bool sound = TRY(ForEachChild(table, [&](std::uint64_t field, const Value& value) {
      if (field == kImports) imports = value;
      if (field == kSymbols) symbols = value;
      return true;
    }));
    const bool appends = imports.Is(kSymbol) && ToUint(imports.body) == kSymbolTable;
    if (!appends) *this = {};
    if (!sound || (imports.Is(kList) && !TRY(SkipImports(imports)))) return false;
    if (!symbols.Is(kList)) return true;
    return ForEachChild(symbols, [&](std::uint64_t /*none*/, const Value& name) -> Result<bool> {
      bytes_ += sizeof(std::string) + name.body.size();
      if (bytes_ > kMaxSymbolBytes) return Fail(ErrorKind::kLimitExceeded, "the Ion symbol table exceeds 64 MB");
      local_.emplace_back(name.body);
      return true;
    });
  }

 private:
  Result<bool> SkipImports(const Value& imports) {
    const auto add_size = [&](std::uint64_t field, const Value& value) {
      if (field == kMaxId) first_local_ += ToUint(value.body);
      return true;
    };
    return ForEachChild(imports, [&](std::uint64_t /*none*/, const Value& import) -> Result<bool> {
      return !import.Is(kStruct) || TRY(ForEachChild(import, add_size));
    });
  }

  std::uint64_t first_local_ = std::size(kSystemSymbols) + 1;
  std::vector<std::string> local_;
  std::size_t bytes_ = 0;
  std::string unknown_;
};

bool AddScalar(Shape& shape, const Value& value) {
  if (value.type == kDecimal) {
    ByteReader in(value.body);
    const std::int64_t exponent = in.empty() ? 0 : ReadVarInt(in);
    shape.AddDecimal(CountDigits(in.rest(), true) + exponent, std::max<std::int64_t>(-exponent, 0));
    return in.ok();
  }
  if (value.type == kPositiveInt || value.type == kNegativeInt) {
    const auto magnitude = static_cast<std::int64_t>(ToUint(value.body));
    const bool fits = value.body.size() <= sizeof magnitude && magnitude >= 0;
    fits ? shape.AddInteger(magnitude) : shape.AddDecimal(CountDigits(value.body, false), 0);
    return true;
  }
  switch (value.type) {
    case kBool:
      shape.Add(TypeKind::kBoolean);
      break;
    case kFloat:
      shape.Add(TypeKind::kDouble);
      break;
    case kTimestamp:
      shape.Add(TypeKind::kTimestamp);
      break;
    case kClob:
    case kBlob:
      shape.Add(TypeKind::kBinary);
      break;
    default:
      shape.Add(TypeKind::kString);
  }
  return true;
}

Result<bool> AddValue(Shape& shape, const Value& value, SymbolTable& symbols) {
  if (value.is_null) return true;
  if (value.type < kList) return AddScalar(shape, value);
  if (value.type == kStruct) {
    shape.BeginObject();
  } else if (shape.Element() == nullptr) {
    return shape.LimitError();
  }
  return ForEachChild(value, [&](std::uint64_t symbol, const Value& child) -> Result<bool> {
    Shape* inner = value.type == kStruct ? shape.Member(symbols.Name(symbol)) : shape.Element();
    if (inner == nullptr) return shape.LimitError();
    return AddValue(*inner, child, symbols);
  });
}

// False on damage.
Result<bool> ReadTopLevel(SampleWindow& window, Shape& records, SymbolTable& symbols, IonSurvey& survey) {
  TRY(window.Need(kLongestHeader));
  if (window.rest().starts_with(kIonBinaryMarker)) {
    symbols = {};
    window.Advance(kIonBinaryMarker.size());
    return true;
  }
  ByteReader header(window.rest());
  const std::uint64_t body_size = ReadHeader(header).size;
  const std::uint64_t size = window.rest().size() - header.rest().size() + body_size;
  if (!header.ok() || !TRY(window.Need(size))) return false;

  ByteReader in(window.rest());
  const Value value = ReadValue(in);
  if (!in.ok()) return false;
  if (value.Is(kStruct) && value.annotation == kSymbolTable) {
    if (!TRY(symbols.Load(value))) return false;
  } else if (!value.is_padding() && !value.is_null) {
    Shape* shape = value.type == kStruct ? &records : records.WholeRecord();
    if (shape == nullptr) return records.LimitError();
    if (!TRY(AddValue(*shape, value, symbols))) return false;
    ++survey.records;
    survey.structs += value.type == kStruct ? 1 : 0;
  }
  window.Advance(size);
  return true;
}

}  // namespace

Result<IonSurvey> ReadIonBinary(SampleWindow& window, Shape& records) {
  IonSurvey survey;
  SymbolTable symbols;
  while (!survey.damaged && TRY(window.Need(1)) && !window.Suffices(survey.records)) {
    survey.damaged = !TRY(ReadTopLevel(window, records, symbols, survey));
  }
  return survey;
}

}  // namespace limno::classify
