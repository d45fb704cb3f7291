#include <vector>

#include "classify/ion/ion_encoding.h"
#include "classify/ion/ion_parsers.h"

namespace limno::classify {
namespace {

using namespace ion;

// The symbols that every table starts with, from 1.
constexpr std::string_view kSystemSymbols[] = {"$ion",    "$ion_1_0", "$ion_symbol_table",
                                               "name",    "version",  "imports",
                                               "symbols", "max_id",   "$ion_shared_symbol_table"};
enum SystemSymbol : std::uint8_t { kSymbolTable = 3, kImports = 6, kSymbols = 7, kMaxId = 8 };

constexpr std::size_t kLongestHeader = 11;
constexpr std::size_t kMaxSymbolBytes = 64 << 20;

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

class IonBinaryParser final : public RecordParser {
 public:
  explicit IonBinaryParser(SampleWindow& window) : window_(window) {}

  Result<Parsed> Next(ValueListener& listener) override {
    if (is_damaged_ || !TRY(window_.Need(1))) return Parsed();
    const Parsed::Kind kind = TRY(ReadTopLevel(listener));
    is_damaged_ = kind == Parsed::kDamage;
    return Parsed{.kind = kind, .offset = window_.offset()};
  }

 private:
  Result<Parsed::Kind> ReadTopLevel(ValueListener& listener) {
    TRY(window_.Need(kLongestHeader));
    if (window_.rest().starts_with(kIonBinaryMarker)) {
      symbols_ = {};
      window_.Advance(kIonBinaryMarker.size());
      return Parsed::kNoRecord;
    }
    ByteReader header(window_.rest());
    const std::uint64_t body_size = ReadHeader(header).size;
    const std::uint64_t size = window_.rest().size() - header.rest().size() + body_size;
    if (!header.ok() || !TRY(window_.Need(size))) return Parsed::kDamage;

    ByteReader in(window_.rest());
    const Value value = ReadValue(in);
    if (!in.ok()) return Parsed::kDamage;
    const Parsed::Kind kind = TRY(Interpret(value, listener));
    if (kind != Parsed::kDamage) window_.Advance(size);
    return kind;
  }

  Result<Parsed::Kind> Interpret(const Value& value, ValueListener& listener) {
    if (value.is_padding() || value.is_null) return Parsed::kNoRecord;
    if (value.type == kStruct && value.annotation == kSymbolTable) {
      return TRY(symbols_.Load(value)) ? Parsed::kNoRecord : Parsed::kDamage;
    }
    listener.StartRecord();
    if (value.type == kStruct) return TRY(Report(value, listener)) ? Parsed::kObject : Parsed::kDamage;
    TRY(listener.OpenObject());
    TRY(listener.Key(kWholeRecordColumn));
    if (!TRY(Report(value, listener))) return Parsed::kDamage;
    listener.Close();
    return Parsed::kOtherValue;
  }

  // False on damage.
  Result<bool> Report(const Value& value, ValueListener& listener) {
    if (value.is_null || value.type < kList) {
      const std::optional<Scalar> scalar = ScalarOf(value);
      if (scalar) TRY(listener.Add(*scalar));
      return scalar.has_value();
    }
    TRY(value.type == kStruct ? listener.OpenObject() : listener.OpenList());
    const auto report_child = [&](std::uint64_t symbol, const Value& child) -> Result<bool> {
      if (value.type == kStruct) TRY(listener.Key(symbols_.Name(symbol)));
      return Report(child, listener);
    };
    if (!TRY(ForEachChild(value, report_child))) return false;
    listener.Close();
    return true;
  }

  std::optional<Scalar> ScalarOf(const Value& value) {
    if (value.is_null) return Scalar();
    if (value.type == kSymbol) return Scalar{.kind = Scalar::kText, .text = symbols_.Name(ToUint(value.body))};
    return DecodeScalar(value, spelled_);
  }

  SampleWindow& window_;
  SymbolTable symbols_;
  std::string spelled_;
  bool is_damaged_ = false;
};

}  // namespace

std::unique_ptr<RecordParser> MakeIonBinaryParser(SampleWindow& window) {
  return std::make_unique<IonBinaryParser>(window);
}

}  // namespace limno::classify
