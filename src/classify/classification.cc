#include "classify/classification.h"

#include "base/bytes.h"
#include "schema/type_codec.h"

namespace limno::classify {
namespace {

// Each record's members are listed once, for writing and for reading.
template <class Record, class Wanted>
concept Is = std::same_as<std::remove_const_t<Record>, Wanted>;

void Members(Is<Note> auto& note, auto& each) { each(note.code, note.severity, note.cause, note.effect, note.remedy); }

void Members(Is<Storage> auto& storage, auto& each) {
  each(storage.input_format, storage.output_format, storage.serde, storage.serde_parameters, storage.table_parameters);
}

void Members(Is<Dialect> auto& dialect, auto& each) {
  each(dialect.delimiter, dialect.quote, dialect.escape, dialect.quoted, dialect.all_quoted, dialect.plain_marks,
       dialect.comment, dialect.title_lines, dialect.header_lines, dialect.footer_lines, dialect.header,
       dialect.first_row, dialect.null_spelling, dialect.forced_serde, dialect.encoding, dialect.aligned);
}

void Members(Is<Spelling> auto& it, auto& each) {
  each(it.decimal_comma, it.decimal_point, it.day_first, it.month_first);
}

void Members(Is<Reading> auto& reading, auto& each) { each(reading.spellings, reading.settings); }

// Stored surveys name a classification by the hash of these bytes, so this list is fixed. Later members follow it, and
// only where they say something.
void Members(Is<Classification> auto& it, auto& each) {
  each(it.format, it.compression, it.binding, it.self_describing, it.columns, it.storage, it.dialect,
       it.timestamp_formats, it.notes, it.partition_keys, it.column_parameters);
}

template <class T>
concept Scalar = std::is_integral_v<T> || std::is_enum_v<T>;

template <class T>
concept Container = requires(T container) { container.size(); };

struct Writer {
  void operator()(const auto&... members) { (Write(members), ...); }

  template <class T>
  void Write(const T& value) {
    if constexpr (Scalar<T>) {
      AppendVarint(out, static_cast<std::uint32_t>(value));
    } else if constexpr (std::same_as<T, std::string>) {
      AppendSized(out, value);
    } else if constexpr (std::same_as<T, Schema>) {
      schema::TypeCodec::Write(value, out);
    } else if constexpr (Container<T>) {
      AppendVarint(out, value.size());
      for (const auto& item : value) Write(item);
    } else if constexpr (requires { value.has_value(); }) {
      Write(value.has_value());
      if (value) Write(*value);
    } else if constexpr (requires { value.second; }) {
      (*this)(value.first, value.second);
    } else {
      Members(value, *this);
    }
  }

  std::string out;
};

struct Reader {
  void operator()(auto&... members) { (Read(members), ...); }

  template <class T>
  void Read(T& value) {
    if constexpr (std::same_as<T, objects::Compression>) {
      value = std::min(static_cast<objects::Compression>(in.Varint()), objects::Compression::kGzipTwice);
    } else if constexpr (Scalar<T>) {
      value = static_cast<T>(in.Varint());
    } else if constexpr (std::same_as<T, std::string>) {
      value = in.Sized();
    } else if constexpr (std::same_as<T, Schema>) {
      value = schema::TypeCodec::Read(in);
    } else if constexpr (std::same_as<T, Parameters>) {
      for (std::uint64_t count = in.Varint(); count > 0 && in.ok(); --count) Read(value[std::string(in.Sized())]);
    } else if constexpr (Container<T>) {
      for (std::uint64_t count = in.Varint(); count > 0 && in.ok(); --count) {
        typename T::value_type item;
        Read(item);
        value.insert(value.end(), std::move(item));
      }
    } else if constexpr (requires { value.has_value(); }) {
      if (in.Varint() != 0) Read(value.emplace());
    } else {
      Members(value, *this);
    }
  }

  ByteReader in;
};

}  // namespace

std::string Encode(const Classification& classification) {
  Writer writer;
  writer(classification);
  if (classification.reading != Reading()) writer(classification.reading);
  return std::move(writer.out);
}

std::optional<Classification> DecodeClassification(std::string_view bytes) {
  Reader reader{ByteReader(bytes)};
  Classification classification;
  reader(classification);
  if (!reader.in.empty()) reader(classification.reading);
  if (!reader.in.ok() || !reader.in.empty()) return std::nullopt;
  return classification;
}

}  // namespace limno::classify
