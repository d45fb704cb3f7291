#pragma once

#include <functional>

#include "crawl/scan/scan.h"

// A survey as bytes, for the memory and for sharing a crawl between machines.
namespace limno::crawl {

// Verdicts come first, so that they are known when the folders are read.
Result<> ForEachRecord(const Survey& survey, const std::function<Result<>(std::string_view record)>& visit);

// These return whether it was sound. The survey has its root already.
bool AbsorbRecord(std::string_view record, Survey& into);
bool AbsorbRow(std::string_view key, std::string_view value, Survey& into);

// Absorbing pieces in any order gives the same whole.
std::string EncodeSurvey(const Survey& survey);
Result<> AbsorbSurvey(std::string_view bytes, Survey& into);

}  // namespace limno::crawl
