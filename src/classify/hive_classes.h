#pragma once

#include <string_view>

#include "classify/classification.h"

namespace limno::classify {

constexpr std::string_view kLazySerde = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";
constexpr std::string_view kOpenCsvSerde = "org.apache.hadoop.hive.serde2.OpenCSVSerde";
constexpr std::string_view kJsonSerde = "org.openx.data.jsonserde.JsonSerDe";
constexpr std::string_view kRegexSerde = "org.apache.hadoop.hive.serde2.RegexSerDe";
constexpr std::string_view kParquetSerde = "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe";
constexpr std::string_view kOrcSerde = "org.apache.hadoop.hive.ql.io.orc.OrcSerde";
constexpr std::string_view kAvroSerde = "org.apache.hadoop.hive.serde2.avro.AvroSerDe";

// Lines to skip in each file. A classifier puts these among its SerDe parameters, where each partition can have its
// own; the crawl repeats them among the table's parameters when all partitions agree.
constexpr std::string_view kSkipHeaderLines = "skip.header.line.count";
constexpr std::string_view kSkipFooterLines = "skip.footer.line.count";

// One record a line, read by `serde`.
Storage TextStorage(std::string_view serde);
Storage ParquetStorage();
Storage OrcStorage();

}  // namespace limno::classify
