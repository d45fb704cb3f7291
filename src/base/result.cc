#include "base/result.h"

namespace limno {

std::string Error::ToString() const {
  return fmt::format("{}{}{}{}{}", subject, subject.empty() ? "" : ": ", cause, remedy.empty() ? "" : "; ", remedy);
}

Failure::Failure(Error error) : error_(std::move(error)) {}
Failure::Failure(Failure&&) noexcept = default;
Failure::~Failure() = default;

Failure Failure::About(std::string_view subject) && {
  error_.subject = subject;
  return std::move(*this);
}

Failure Failure::Fix(std::string_view remedy) && {
  error_.remedy = remedy;
  return std::move(*this);
}

Failure Failure::Code(std::string_view code) && {
  error_.code = code;
  return std::move(*this);
}

Failure FailFormatted(ErrorKind kind, fmt::string_view cause, fmt::format_args args) {
  return Failure({.kind = kind, .cause = fmt::vformat(cause, args)});
}

}  // namespace limno
