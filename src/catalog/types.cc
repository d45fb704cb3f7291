#include "catalog/types.h"

namespace limno::codec {

template Json Write(const catalog::Column& value);
template bool Read(Json& json, catalog::Column& value);
template Json Write(const catalog::Storage& value);
template bool Read(Json& json, catalog::Storage& value);
template Json Write(const catalog::Table& value);
template bool Read(Json& json, catalog::Table& value);
template Json Write(const catalog::Partition& value);
template bool Read(Json& json, catalog::Partition& value);

}  // namespace limno::codec
