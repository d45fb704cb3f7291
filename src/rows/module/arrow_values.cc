#include "rows/module/arrow_values.h"

#include <arrow/extension_type.h>
#include <arrow/util/float16.h>
#include <fmt/format.h>

#include <array>

#include "base/text.h"
#include "rows/stored_values.h"

namespace limno::rows {
namespace {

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

std::int64_t TicksInSecond(arrow::TimeUnit::type unit) {
  constexpr std::array<std::int64_t, 4> kTicks = {1, 1'000, 1'000'000, kNanosInSecond};
  return kTicks.at(unit);
}

template <class Array>
Getter TimesOfDay(const arrow::Array& array) {
  const std::int64_t ticks = TicksInSecond(static_cast<const arrow::TimeType&>(*array.type()).unit());
  return [ticks, &typed = As<Array>(array)](std::int64_t i, Value& out, RowTexts& texts) {
    out.SetText(Value::kText, texts.Keep(SpellTimeOfDay(typed.Value(i), ticks)));
  };
}

Getter Extensions(const arrow::ExtensionArray& array) {
  if (array.extension_type()->extension_name() != "arrow.uuid") return GetterOf(*array.storage(), nullptr);
  return [&typed = As<arrow::FixedSizeBinaryArray>(*array.storage())](std::int64_t i, Value& out, RowTexts& texts) {
    out.SetText(Value::kText, texts.Keep(SpellUuid(typed.GetView(i))));
  };
}

Getter Timestamps(const arrow::Array& array, const arrow::Array* nanos) {
  const std::int64_t ticks = TicksInSecond(static_cast<const arrow::TimestampType&>(*array.type()).unit());
  const bool is_cut = nanos != nullptr && !nanos->type()->Equals(array.type());
  return [=, &typed = As<arrow::TimestampArray>(array)](std::int64_t i, Value& out, RowTexts&) {
    const std::int64_t time = typed.Value(i);
    SetTimestamp(out, time, ticks);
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

// A duration is the number that the file stores, as it is in the catalog.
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
      return Numbers<std::int32_t>(array, Value::kInteger);
    case UINT32:
      return Numbers<std::uint32_t>(array, Value::kInteger);
    case INT64:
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
      return [bits = array.data()->GetValues<std::uint16_t>(1)](std::int64_t i, Value& out, RowTexts&) {
        out.SetReal(Value::kFloat, arrow::util::Float16::FromBits(bits[i]).ToFloat());
      };
    case TIME32:
      return TimesOfDay<arrow::Time32Array>(array);
    case TIME64:
      return TimesOfDay<arrow::Time64Array>(array);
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
      return Extensions(As<arrow::ExtensionArray>(array));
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

}  // namespace

Getter GetterOfRows(const arrow::StructArray& rows, const arrow::StructArray* nanos,
                    std::span<const schema::Field> columns) {
  return Structs(rows, nanos, columns);
}

}  // namespace limno::rows
