#include "classify/hive_classes.h"

namespace limno::classify {

Storage TextStorage(std::string_view serde) {
  return {.input_format = "org.apache.hadoop.mapred.TextInputFormat",
          .output_format = "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
          .serde = std::string(serde)};
}

Storage ParquetStorage() {
  return {.input_format = "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
          .output_format = "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat",
          .serde = std::string(kParquetSerde),
          .serde_parameters = {{"serialization.format", "1"}}};
}

Storage OrcStorage() {
  return {.input_format = "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat",
          .output_format = "org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat",
          .serde = std::string(kOrcSerde)};
}

}  // namespace limno::classify
