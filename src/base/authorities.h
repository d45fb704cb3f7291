#pragma once

#include <string>

namespace limno {

// The file of certificate authorities that this machine trusts: the one that SSL_CERT_FILE names, or the system's.
// OpenSSL's own default lies in the environment that it was built for, which an installed Limno does not have, so
// that is left to the caller only when this is empty.
std::string SystemCaFile();

}  // namespace limno
