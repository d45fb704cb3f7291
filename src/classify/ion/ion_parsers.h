#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "classify/records/sample_window.h"
#include "classify/values/record_parser.h"

namespace limno::classify {

constexpr std::string_view kIonBinaryMarker{"\xE0\x01\x00\xEA", 4};
constexpr std::string_view kIonTextMarker = "$ion_1_0";

// What Python prints is Ion by chance. It means something else by True, False, None, 1.5 and (1, 2).
enum class IonDialect : std::uint8_t { kIon, kPython };

// The member of `Reading::settings` that says how a file is written, unless it is plain Ion text.
constexpr std::string_view kIonSyntaxSetting = "ion_syntax";
constexpr std::string_view kBinaryIonSyntax = "binary";
constexpr std::string_view kPythonIonSyntax = "python";

std::unique_ptr<RecordParser> MakeIonBinaryParser(SampleWindow& window);
// Behind a damaged record it goes on at the next line that starts one.
std::unique_ptr<RecordParser> MakeIonTextParser(SampleWindow& window, IonDialect dialect);

// Whether the text starts with the marker, or with a struct whose first field is named by a symbol.
bool OpensIonText(std::string_view text);

}  // namespace limno::classify
