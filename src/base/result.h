#pragma once

#include <fmt/format.h>

#include <expected>
#include <string>
#include <utility>

namespace limno {

// What a caller can do about a failure. The API maps each kind to one of Glue's error codes.
enum class ErrorKind {
  kInvalidInput,
  kNotFound,
  kAlreadyExists,
  kConflict,       // Someone else changed it first; reading again and retrying may work.
  kLimitExceeded,  // Past a limit that the docs state.
  kAccessDenied,
  kCorruptObject,
  kUnsupported,
  kUnavailable,  // A disk, network or server failed; the same call may work later.
  kCancelled,
};

// Kept as fields, so that the CLI, the API and the console each lay it out. Cell contents stay out of it.
struct Error {
  ErrorKind kind = ErrorKind::kInvalidInput;
  std::string subject;  // The file, URL or entity at fault, if the cause does not name it.
  std::string cause;
  std::string remedy;
  std::string code;  // Glue's error code, where it is more specific than the kind.

  // "subject: cause; remedy", for places that hold one line.
  [[nodiscard]] std::string ToString() const;
};

template <class T = void>
using Result = std::expected<T, Error>;

// An Error on its way out of a function: `return Fail(kNotFound, "no table {}", name).Fix("crawl first");`
class [[nodiscard]] Failure {
 public:
  explicit Failure(Error error);
  Failure(Failure&&) noexcept;
  ~Failure();

  Failure About(std::string_view subject) &&;
  Failure Fix(std::string_view remedy) &&;
  Failure Code(std::string_view code) &&;

  template <class T>
  operator Result<T>() && {
    return std::unexpected(std::move(error_));
  }

 private:
  Error error_;
};

Failure FailFormatted(ErrorKind kind, fmt::string_view cause, fmt::format_args args);

template <class... Args>
Failure Fail(ErrorKind kind, fmt::format_string<Args...> cause, Args&&... args) {
  return FailFormatted(kind, cause.get(), fmt::make_format_args(args...));
}

template <class T>
T Unwrap(Result<T>&& result) {
  return *std::move(result);
}

}  // namespace limno

// The value of a Result, or an early return with its error: `const auto text = TRY(Read(path));`
#define TRY(...)                                                  \
  ({                                                              \
    auto tried = (__VA_ARGS__);                                   \
    if (!tried) return std::unexpected(std::move(tried).error()); \
    ::limno::Unwrap(std::move(tried));                            \
  })
