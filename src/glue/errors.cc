#include "glue/errors.h"

#include <algorithm>

namespace limno::glue {
namespace {

using enum ErrorKind;

struct Code {
  ErrorKind kind;
  std::string_view name;
};

// The first row of a kind gives its code; the first row of a code gives its kind.
constexpr Code kCodes[] = {
    {kInvalidInput, "InvalidInputException"},
    {kNotFound, "EntityNotFoundException"},
    {kAlreadyExists, "AlreadyExistsException"},
    {kConflict, "ConcurrentModificationException"},
    {kLimitExceeded, "ResourceNumberLimitExceededException"},
    {kAccessDenied, "AccessDeniedException"},
    {kUnavailable, "InternalServiceException"},
    {kCorruptObject, "InvalidInputException"},
    {kUnsupported, "InvalidInputException"},
    {kCancelled, "OperationTimeoutException"},
    {kUnsupported, "UnknownOperationException"},
    {kUnavailable, "ThrottlingException"},
    {kAccessDenied, "UnrecognizedClientException"},
    {kAccessDenied, "InvalidSignatureException"},
};

}  // namespace

std::string ErrorCode(const Error& error) {
  return error.code.empty() ? std::string(std::ranges::find(kCodes, error.kind, &Code::kind)->name) : error.code;
}

Error ErrorFromCode(std::string_view code, std::string message) {
  const auto* known = std::ranges::find(kCodes, code, &Code::name);
  return {.kind = known == std::end(kCodes) ? kInvalidInput : known->kind,
          .cause = std::move(message),
          .code = std::string(code)};
}

Result<Json> EntryError(const Error& error) {
  if (error.kind == kUnavailable || error.kind == kLimitExceeded) return std::unexpected(error);
  return Json::Object{{"ErrorCode", ErrorCode(error)}, {"ErrorMessage", error.ToString()}};
}

}  // namespace limno::glue
