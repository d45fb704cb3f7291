#pragma once

#include <string>
#include <string_view>

#include "classify/xml/xml_events.h"

// How XML's parts become fields. The names are those of Spark's XML reader.
namespace limno::classify {

// The SerDe and table parameter that names the rows' element.
constexpr std::string_view kXmlRowTag = "rowTag";

// The text of an element that also has attributes or elements.
constexpr std::string_view kXmlTextField = "_VALUE";

inline std::string XmlFieldOf(const XmlAttribute& attribute) { return std::string("_").append(attribute.name); }

// A tag without a prefix also matches elements that have one.
constexpr bool IsXmlRow(std::string_view name, std::string_view tag) { return name == tag || LocalName(name) == tag; }

}  // namespace limno::classify
