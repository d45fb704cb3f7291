#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "classify/ion/ion_lexer.h"
#include "classify/ion/ion_parsers.h"

// The values of the tokens of Ion text.
namespace limno::classify::ion {

bool IsSymbol(const IonToken& token);

// Appends quoted text with its escapes resolved. One that is unknown stays as it is written.
void AppendUnescaped(std::string& out, std::string_view text);

// Of a token that is no punctuation. Text that has to be made is put in `spelled`. Nothing if it is not valid.
std::optional<Scalar> ScalarOf(const IonToken& token, IonDialect dialect, std::string& spelled);

}  // namespace limno::classify::ion
