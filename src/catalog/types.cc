#include "catalog/types.h"

namespace limno::codec {

LIMNO_CATALOG_CODEC(, Column);
LIMNO_CATALOG_CODEC(, Storage);
LIMNO_CATALOG_CODEC(, Table);
LIMNO_CATALOG_CODEC(, Partition);

}  // namespace limno::codec
