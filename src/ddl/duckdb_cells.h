#pragma once

#include <string>

#include "ddl/duckdb_files.h"

namespace limno::ddl {

// The column in which each query has a row's file. A clean copy has a column limno_file of its own.
constexpr std::string_view kPathColumn = "limno__path";

// A batch's files as the first arguments of one of DuckDB's readers.
std::string FileArguments(const FileBatch& batch);

// A query with the cells of delimited text as c0, c1 and so on, all as text.
Result<std::string> CellsQuery(const FileBatch& batch, std::size_t width);

}  // namespace limno::ddl
