#include "classify/table_formats/java_properties.h"

#include "base/json.h"
#include "base/text.h"

namespace limno::classify {
namespace {

// The escapes that mean something are JSON's, \uXXXX with its surrogate pairs among them. Others only drop the
// backslash.
std::string Unescape(std::string_view text) {
  std::string json = "\"";
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_escaped = text[i] == '\\' && i + 1 < text.size();
    if (is_escaped) ++i;
    const bool keeps_backslash = is_escaped && std::string_view("tnrfu").contains(text[i]);
    if (keeps_backslash || text[i] == '"' || text[i] == '\\') json += '\\';
    json += text[i];
  }
  const Result<Json> parsed = Json::Parse(json + '"');
  return parsed ? parsed->text() : std::string(text);
}

}  // namespace

Parameters ParseJavaProperties(std::string_view text) {
  Parameters properties;
  for (const std::string_view raw_line : Split(text, '\n')) {
    const std::string_view line = Trim(raw_line);
    const std::size_t separator = line.find_first_of("=:");
    if (line.starts_with('#') || line.starts_with('!') || separator == std::string_view::npos) continue;
    properties[Unescape(Trim(line.substr(0, separator)))] = Unescape(Trim(line.substr(separator + 1)));
  }
  return properties;
}

}  // namespace limno::classify
