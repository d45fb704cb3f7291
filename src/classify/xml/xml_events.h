#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "classify/records/sample_window.h"

namespace limno::classify {

struct XmlAttribute {
  std::string_view name;
  std::string_view value;
};

class XmlListener {
 public:
  virtual ~XmlListener() = default;

  // Declarations of namespaces are not among the attributes.
  virtual Result<> Open(std::string_view name, std::span<const XmlAttribute> attributes) = 0;
  // An element's text may come in several pieces.
  virtual Result<> Text(std::string_view text) = 0;
  virtual Result<> Close() = 0;

  // Asked now and then.
  [[nodiscard]] virtual bool HasEnough(const SampleWindow& window) const = 0;
};

// Where and why the XML stopped being well-formed. The line is 0 if it did not.
struct XmlFault {
  std::uint64_t line = 0;
  std::string_view cause;
  bool after_root = false;
};

// Reports one document, or several in a row. External entities are never read, and their references are passed over.
class XmlParser {
 public:
  XmlParser(SampleWindow& window, XmlListener& listener);
  ~XmlParser();

  // Reads on until the listener has enough, the file ends or a fault is met.
  // Fails with kLimitExceeded if elements nest too deeply, or entities expand out of proportion to the file.
  Result<XmlFault> Read();
  // Whether nothing more can be read.
  [[nodiscard]] bool is_done() const;
  // Of the event that is being reported.
  [[nodiscard]] std::uint64_t line() const;

 private:
  class Reader;

  std::unique_ptr<Reader> reader_;
};

// The name without its prefix.
constexpr std::string_view LocalName(std::string_view name) { return name.substr(name.find(':') + 1); }

}  // namespace limno::classify
