#include <arrow/adapters/orc/adapter.h>
#include <arrow/array.h>
#include <arrow/extension_type.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/file_reader.h>

#include <array>

#include "classify/arrow/arrow_module.h"
#include "classify/arrow/module/object_file.h"
#include "rows/rows.h"

namespace limno::rows {
namespace {

// Reads the value at an index of one array. Its type was looked at once, when this was made.
using Getter = std::function<void(std::int64_t index, Value& out, RowTexts& texts)>;

// `nanos` is null, or the same column of a second reading: see ColumnarReader::OpenParquet.
Getter GetterOf(const arrow::Array& array, const arrow::Array* nanos);

template <class Array>
const Array& As(const arrow::Array& array) {
  return static_cast<const Array&>(array);
}

template <class Number>
Getter Numbers(const arrow::Array& array, Value::Kind kind) {
  return [numbers = array.data()->GetValues<Number>(1), kind](std::int64_t i, Value& out, RowTexts&) {
    if constexpr (std::floating_point<Number>) {
      out.SetReal(kind, numbers[i]);
    } else {
      out.SetInteger(kind, numbers[i]);
    }
  };
}

template <class Array>
Getter Bytes(const arrow::Array& array, bool is_text = false) {
  return [&typed = As<Array>(array), is_text](std::int64_t i, Value& out, RowTexts&) {
    out.SetText(is_text && IsValidUtf8(typed.GetView(i)) ? Value::kText : Value::kBinary, typed.GetView(i));
  };
}

template <class Array>
Getter Decimals(const arrow::Array& array) {
  return [&typed = As<Array>(array)](std::int64_t i, Value& out, RowTexts& texts) {
    out.SetText(Value::kNumber, texts.Keep(typed.FormatValue(i)));
  };
}

Getter Timestamps(const arrow::Array& array, const arrow::Array* nanos) {
  constexpr std::array<std::int64_t, 4> kTicks = {1, 1'000, 1'000'000, kNanosInSecond};
  const std::int64_t ticks = kTicks.at(static_cast<const arrow::TimestampType&>(*array.type()).unit());
  const bool is_cut = nanos != nullptr && !nanos->type()->Equals(array.type());
  return [=, &typed = As<arrow::TimestampArray>(array)](std::int64_t i, Value& out, RowTexts&) {
    const std::int64_t time = typed.Value(i);
    const std::int64_t fraction = (time % ticks + ticks) % ticks;
    out.SetInteger(Value::kTimestamp, time / ticks - (time % ticks < 0 ? 1 : 0));
    out.nanos = static_cast<std::int32_t>(fraction * (kNanosInSecond / ticks));
    if (!is_cut) return;
    const auto wrapped = static_cast<std::uint64_t>(As<arrow::TimestampArray>(*nanos).Value(i));
    out.nanos += static_cast<std::int32_t>(wrapped - static_cast<std::uint64_t>(time) * 1000);
  };
}

template <class Array>
Getter Lists(const arrow::Array& array, const arrow::Array* nanos) {
  const auto& lists = As<Array>(array);
  return [&lists, element = GetterOf(*lists.values(), nanos ? As<Array>(*nanos).values().get() : nullptr)](
             std::int64_t i, Value& out, RowTexts& texts) {
    out.SetItems(Value::kList, lists.value_length(i));
    for (std::int64_t at = lists.value_offset(i); Value& item : out.items) element(at++, item, texts);
  };
}

Getter Maps(const arrow::MapArray& maps, const arrow::MapArray* nanos) {
  return [&maps, key = GetterOf(*maps.keys(), nanos ? nanos->keys().get() : nullptr),
          value = GetterOf(*maps.items(), nanos ? nanos->items().get() : nullptr)](std::int64_t i, Value& out,
                                                                                   RowTexts& texts) {
    out.SetItems(Value::kMap, 2 * static_cast<std::size_t>(maps.value_length(i)));
    for (std::int64_t n = 0; Value& item : out.items) {
      (n % 2 == 0 ? key : value)(maps.value_offset(i) + n / 2, item, texts);
      ++n;
    }
  };
}

// `names`, if there are any, replace those of the fields.
Getter Structs(const arrow::StructArray& structs, const arrow::StructArray* nanos,
               std::span<const schema::Field> names = {}) {
  std::vector<std::pair<std::string_view, Getter>> fields;
  for (int i = 0; i < structs.num_fields(); ++i) {
    fields.emplace_back(names.empty() ? structs.type()->field(i)->name() : names[i].name,
                        GetterOf(*structs.field(i), nanos ? nanos->field(i).get() : nullptr));
  }
  return [fields = std::move(fields)](std::int64_t i, Value& out, RowTexts& texts) {
    out.SetItems(Value::kObject, fields.size());
    for (Value* item = out.items.data(); const auto& [name, get] : fields) {
      item->key = name;
      get(i, *item++, texts);
    }
  };
}

Getter Unions(const arrow::SparseUnionArray& unions) {
  std::vector<Getter> choices;
  for (int i = 0; i < unions.num_fields(); ++i) choices.push_back(GetterOf(*unions.field(i), nullptr));
  return [&unions, choices = std::move(choices)](std::int64_t i, Value& out, RowTexts& texts) {
    choices[unions.child_id(i)](i, out, texts);
  };
}

// Times of day, durations and 16-bit floats are the numbers or bytes that the file stores, as they are in the catalog.
Getter GetterOfValues(const arrow::Array& array, const arrow::Array* nanos) {
  using enum arrow::Type::type;
  switch (array.type_id()) {
    case NA:
      return {};
    case BOOL:
      return [&array](std::int64_t i, Value& out, RowTexts&) {
        out.SetInteger(Value::kBoolean, As<arrow::BooleanArray>(array).Value(i) ? 1 : 0);
      };
    case INT8:
      return Numbers<std::int8_t>(array, Value::kInteger);
    case UINT8:
      return Numbers<std::uint8_t>(array, Value::kInteger);
    case INT16:
      return Numbers<std::int16_t>(array, Value::kInteger);
    case UINT16:
      return Numbers<std::uint16_t>(array, Value::kInteger);
    case INT32:
    case TIME32:
      return Numbers<std::int32_t>(array, Value::kInteger);
    case UINT32:
      return Numbers<std::uint32_t>(array, Value::kInteger);
    case INT64:
    case TIME64:
    case DURATION:
      return Numbers<std::int64_t>(array, Value::kInteger);
    case UINT64:
      return [&array](std::int64_t i, Value& out, RowTexts& texts) {
        out.SetText(Value::kNumber, texts.Keep(std::to_string(As<arrow::UInt64Array>(array).Value(i))));
      };
    case FLOAT:
      return Numbers<float>(array, Value::kFloat);
    case DOUBLE:
      return Numbers<double>(array, Value::kDouble);
    case HALF_FLOAT:
      return [bytes = array.data()->GetValues<char>(1, 2 * array.offset())](std::int64_t i, Value& out, RowTexts&) {
        out.SetText(Value::kBinary, {bytes + 2 * i, 2});
      };
    case DATE32:
      return Numbers<std::int32_t>(array, Value::kDate);
    case TIMESTAMP:
      return Timestamps(array, nanos);
    case DECIMAL32:
      return Decimals<arrow::Decimal32Array>(array);
    case DECIMAL64:
      return Decimals<arrow::Decimal64Array>(array);
    case DECIMAL128:
      return Decimals<arrow::Decimal128Array>(array);
    case DECIMAL256:
      return Decimals<arrow::Decimal256Array>(array);
    case STRING:
    case BINARY:
      return Bytes<arrow::BinaryArray>(array, array.type_id() == STRING);
    case LARGE_STRING:
    case LARGE_BINARY:
      return Bytes<arrow::LargeBinaryArray>(array, array.type_id() == LARGE_STRING);
    case STRING_VIEW:
    case BINARY_VIEW:
      return Bytes<arrow::BinaryViewArray>(array, array.type_id() == STRING_VIEW);
    case FIXED_SIZE_BINARY:
      return Bytes<arrow::FixedSizeBinaryArray>(array);
    case LIST:
      return Lists<arrow::ListArray>(array, nanos);
    case LARGE_LIST:
      return Lists<arrow::LargeListArray>(array, nanos);
    case LIST_VIEW:
      return Lists<arrow::ListViewArray>(array, nanos);
    case LARGE_LIST_VIEW:
      return Lists<arrow::LargeListViewArray>(array, nanos);
    case FIXED_SIZE_LIST:
      return Lists<arrow::FixedSizeListArray>(array, nanos);
    case MAP:
      return Maps(As<arrow::MapArray>(array), static_cast<const arrow::MapArray*>(nanos));
    case STRUCT:
      return Structs(As<arrow::StructArray>(array), static_cast<const arrow::StructArray*>(nanos));
    case SPARSE_UNION:
      return Unions(As<arrow::SparseUnionArray>(array));
    case EXTENSION:
      return GetterOf(*As<arrow::ExtensionArray>(array).storage(), nullptr);
    case DICTIONARY: {
      const auto& codes = As<arrow::DictionaryArray>(array);
      return [&codes, get = GetterOf(*codes.dictionary(), nullptr)](std::int64_t i, Value& out, RowTexts& texts) {
        get(codes.GetValueIndex(i), out, texts);
      };
    }
    default:
      throw std::invalid_argument(fmt::format("a column of type {} cannot be read", array.type()->ToString()));
  }
}

Getter GetterOf(const arrow::Array& array, const arrow::Array* nanos) {
  Getter get = GetterOfValues(array, nanos);
  if (get && array.null_count() == 0) return get;
  return [&array, get = std::move(get)](std::int64_t i, Value& out, RowTexts& texts) {
    out.kind = Value::kNull;
    if (get && array.IsValid(i)) get(i, out, texts);
  };
}

using Rows = std::shared_ptr<arrow::StructArray>;

class ColumnarPiece final : public Piece {
 public:
  ColumnarPiece(Rows rows, Rows nanos, std::span<const schema::Field> columns, std::uint64_t rows_before)
      : rows_(std::move(rows)),
        nanos_(std::move(nanos)),
        get_(Structs(*rows_, nanos_.get(), columns)),
        rows_before_(rows_before) {}

  void Visit(const RowVisitor& visit) const override {
    Value row;
    RowTexts texts;
    for (std::int64_t i = 0; i < rows_->length(); ++i) {
      texts.Clear();
      get_(i, row, texts);
      visit({.value = &row, .place = rows_before_ + i + 1});
    }
  }

 private:
  Rows rows_;
  Rows nanos_;
  Getter get_;
  std::uint64_t rows_before_;
};

template <class T>
T Checked(arrow::Result<T> result) {
  if (!result.ok()) throw std::runtime_error(result.status().message());
  return std::move(result).ValueUnsafe();
}

// About a piece's worth of values.
std::int64_t BatchRows(std::int64_t rows, std::int64_t bytes, std::int64_t columns) {
  const std::int64_t row_bytes = std::max(bytes / std::max<std::int64_t>(rows, 1), 8 * columns + 1);
  return std::max<std::int64_t>(static_cast<std::int64_t>(kPieceBytes) / row_bytes, 1);
}

class ColumnarReader final : public RowReader {
 public:
  ColumnarReader(std::unique_ptr<objects::ObjectReader> object, std::uint64_t size, Format format,
                 std::span<const schema::Field> columns)
      : object_(std::move(object)), source_(*object_, size), format_(format), columns_(columns) {}

  Result<std::unique_ptr<Piece>> Next() override {
    return source_.Run(format_ == Format::kOrc ? "ORC" : "Parquet", [&]() -> Result<std::unique_ptr<Piece>> {
      if (!batches_) format_ == Format::kOrc ? OpenOrc() : OpenParquet();
      Rows rows = NextRows(*batches_);
      if (!rows) return nullptr;
      if (rows->num_fields() != std::ssize(columns_)) throw std::runtime_error("its columns are not its footer's");
      const std::uint64_t before = std::exchange(rows_read_, rows_read_ + rows->length());
      return std::make_unique<ColumnarPiece>(std::move(rows), nanos_ ? NextRows(*nanos_) : nullptr, columns_, before);
    });
  }

 private:
  static Rows NextRows(arrow::RecordBatchReader& batches) {
    const auto batch = Checked(batches.Next());
    return batch ? Checked(batch->ToStructArray()) : nullptr;
  }

  void OpenOrc() {
    orc_ = Checked(arrow::adapters::orc::ORCFileReader::Open(std::make_shared<classify::ObjectFile>(source_),
                                                             arrow::default_memory_pool()));
    const std::int64_t rows = BatchRows(orc_->NumberOfRows(), orc_->GetContentLength(), std::ssize(columns_));
    batches_ = Checked(orc_->GetRecordBatchReader(rows, {}));
  }

  // An INT96 timestamp fits no one unit: microseconds cut it, and nanoseconds wrap around in far years. So such a file
  // is read in both, and the difference gives the last three digits.
  void OpenParquet() {
    batches_ = ParquetBatches(arrow::TimeUnit::MICRO);
    const parquet::SchemaDescriptor& schema = *parquet_.front()->parquet_reader()->metadata()->schema();
    for (int i = 0; i < schema.num_columns() && !nanos_; ++i) {
      if (schema.Column(i)->physical_type() == parquet::Type::INT96) nanos_ = ParquetBatches(arrow::TimeUnit::NANO);
    }
  }

  std::shared_ptr<arrow::RecordBatchReader> ParquetBatches(arrow::TimeUnit::type int96_unit) {
    parquet::ReaderProperties streaming;
    streaming.enable_buffered_stream();
    streaming.set_buffer_size(static_cast<std::int64_t>(std::max<std::size_t>(object_->cheap_read_size(), 64 << 10)));
    auto file = parquet::ParquetFileReader::Open(std::make_shared<classify::ObjectFile>(source_), streaming);
    const auto footer = file->metadata();
    std::int64_t bytes = 0;
    for (int i = 0; i < footer->num_row_groups(); ++i) bytes += footer->RowGroup(i)->total_byte_size();
    parquet::ArrowReaderProperties properties(/*use_threads=*/false);
    properties.set_pre_buffer(false);
    properties.set_coerce_int96_timestamp_unit(int96_unit);
    properties.set_batch_size(BatchRows(footer->num_rows(), bytes, footer->num_columns()));
    parquet_.push_back(
        Checked(parquet::arrow::FileReader::Make(arrow::default_memory_pool(), std::move(file), properties)));
    return Checked(parquet_.back()->GetRecordBatchReader());
  }

  std::unique_ptr<objects::ObjectReader> object_;
  classify::GuardedSource source_;
  Format format_;
  std::span<const schema::Field> columns_;
  std::vector<std::unique_ptr<parquet::arrow::FileReader>> parquet_;
  std::unique_ptr<arrow::adapters::orc::ORCFileReader> orc_;
  std::shared_ptr<arrow::RecordBatchReader> batches_;
  std::shared_ptr<arrow::RecordBatchReader> nanos_;
  std::uint64_t rows_read_ = 0;
};

}  // namespace

Result<std::unique_ptr<RowReader>> OpenColumnarReader(std::unique_ptr<objects::ObjectReader> object, std::uint64_t size,
                                                      Format format, std::span<const schema::Field> columns) {
  return std::make_unique<ColumnarReader>(std::move(object), size, format, columns);
}
LIMNO_ARROW_EXPORT(OpenColumnarReader);

}  // namespace limno::rows
