#include "console/assets.h"

namespace limno::console {
namespace {

constexpr unsigned char kPage[] = {
#embed "index.html"
};
constexpr unsigned char kIcon[] = {
#embed "icon.svg"
};
constexpr unsigned char kScript[] = {
#embed "console.js"
};
constexpr unsigned char kStyles[] = {
#embed "console.css"
};

std::string_view AsText(std::span<const unsigned char> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace

std::span<const api::Asset> ConsoleAssets() {
  static const api::Asset kAssets[] = {{"/index.html", "text/html; charset=utf-8", AsText(kPage)},
                                       {"/assets/icon.svg", "image/svg+xml", AsText(kIcon)},
                                       {"/assets/console.js", "text/javascript; charset=utf-8", AsText(kScript)},
                                       {"/assets/console.css", "text/css; charset=utf-8", AsText(kStyles)}};
  return kAssets;
}

}  // namespace limno::console
