#pragma once

#include <memory>

namespace limno {

// Owns a C library's object: `Handle<CURL, curl_easy_cleanup> curl(curl_easy_init());`
template <auto kRelease>
struct Releaser {
  void operator()(auto* object) const { kRelease(object); }
};

template <class T, auto kRelease>
using Handle = std::unique_ptr<T, Releaser<kRelease>>;

}  // namespace limno
