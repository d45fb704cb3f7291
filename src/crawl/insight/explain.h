#pragma once

#include "crawl/insight/lake.h"

namespace limno::crawl {

// Why a table starts where it does, which files gave each column its type, why lines were taken as headers, and why
// files were left out. docs/cli.md describes the documents.
Result<Json> ExplainTable(const Lake& lake, std::string_view name);

// What became of a file or folder, and why.
Result<Json> ExplainPath(const Lake& lake, const std::string& url);

}  // namespace limno::crawl
