#include "catalog/vault.h"

#include <openssl/evp.h>

#include "base/digest.h"
#include "base/handle.h"

namespace limno::catalog {
namespace {

constexpr int kNonceBytes = 12;
constexpr int kTagBytes = 16;

// Turns `text` into its other form in place, and writes or checks `tag`.
bool Cipher(bool encrypt, std::string key, std::string nonce, std::string& text, std::string& tag) {
  const auto bytes = [](std::string& string) { return reinterpret_cast<unsigned char*>(string.data()); };
  const Handle<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> context(EVP_CIPHER_CTX_new());
  int size = 0;
  return EVP_CipherInit_ex(context.get(), EVP_aes_256_gcm(), nullptr, bytes(key), bytes(nonce), encrypt ? 1 : 0) == 1 &&
         EVP_CipherUpdate(context.get(), bytes(text), &size, bytes(text), static_cast<int>(text.size())) == 1 &&
         (encrypt || EVP_CIPHER_CTX_ctrl(context.get(), EVP_CTRL_GCM_SET_TAG, kTagBytes, tag.data()) == 1) &&
         EVP_CipherFinal_ex(context.get(), bytes(text) + size, &size) == 1 &&
         (!encrypt || EVP_CIPHER_CTX_ctrl(context.get(), EVP_CTRL_GCM_GET_TAG, kTagBytes, tag.data()) == 1);
}

}  // namespace

Result<std::string> Vault::Seal(std::string_view plain) const {
  const std::string nonce = RandomBytes(kNonceBytes);
  std::string text(plain);
  std::string tag(kTagBytes, '\0');
  if (!Cipher(true, Sha256(TRY(secret_(true))), nonce, text, tag)) {
    return Fail(ErrorKind::kUnavailable, "OpenSSL could not encrypt a password");
  }
  return Base64(nonce + tag + text);
}

Result<std::string> Vault::Open(std::string_view sealed) const {
  const std::string bytes = FromBase64(sealed).value_or("");
  if (bytes.size() >= kNonceBytes + kTagBytes) {
    std::string tag = bytes.substr(kNonceBytes, kTagBytes);
    std::string text = bytes.substr(kNonceBytes + kTagBytes);
    if (Cipher(false, Sha256(TRY(secret_(false))), bytes.substr(0, kNonceBytes), text, tag)) return text;
  }
  return Fail(ErrorKind::kInvalidInput, "a stored password was encrypted with another secret")
      .Fix("restore the catalog's .secret file or set LIMNO_SECRET, or save the connection again")
      .Code("GlueEncryptionException");
}

}  // namespace limno::catalog
