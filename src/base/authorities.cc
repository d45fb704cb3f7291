#include "base/authorities.h"

#include <unistd.h>

#include "base/text.h"

namespace limno {

std::string SystemCaFile() {
  if (std::string chosen = Environment("SSL_CERT_FILE"); !chosen.empty()) return chosen;
  for (const char* path :
       {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"}) {
    if (access(path, R_OK) == 0) return path;
  }
  return "";
}

}  // namespace limno
