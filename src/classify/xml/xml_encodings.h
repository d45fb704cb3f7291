#pragma once

#include <expat.h>

namespace limno::classify {

// Expat's handler for an encoding that it lacks. One that iconv lacks too is taken for Latin-1.
int DescribeEncoding(void* unused, const char* name, XML_Encoding* encoding);

}  // namespace limno::classify
