#include "results/store/archive.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <memory>
#include <system_error>

#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

namespace opbench::results {
namespace {

namespace fs = std::filesystem;

void flush_to_disk(const fs::path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  const int error = descriptor < 0 || fsync(descriptor) != 0 ? errno : 0;
  if (descriptor >= 0) close(descriptor);
  if (error != 0) throw std::system_error(error, std::generic_category(), file.string());
}

}  // namespace

std::string hash_file(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw std::system_error(errno, std::generic_category(), file.string());
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> state(EVP_MD_CTX_new(),
                                                                      EVP_MD_CTX_free);
  EVP_DigestInit(state.get(), EVP_sha256());
  for (std::array<char, 1 << 16> block{}; stream.read(block.data(), block.size()).gcount() > 0;) {
    EVP_DigestUpdate(state.get(), block.data(), static_cast<std::size_t>(stream.gcount()));
  }
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  EVP_DigestFinal(state.get(), digest.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string hash_text(const std::string& text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  EVP_Digest(text.data(), text.size(), digest.data(), nullptr, EVP_sha256(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

Archive::Archive(const fs::path& database) : folder_(fs::absolute(database) += ".libraries") {}

Archive Archive::inputs() const {
  Archive inner = *this;
  inner.folder_ /= "inputs";
  return inner;
}

std::string Archive::add(const fs::path& library) const {
  if (std::string hash = hash_file(library); problem(hash).empty()) return hash;
  return take_in(library, [&](const fs::path& copy) { fs::copy_file(library, copy); });
}

std::string Archive::add_text(const std::string& text) const {
  if (std::string hash = hash_text(text); problem(hash).empty()) return hash;
  return take_in("a manifest", [&](const fs::path& copy) {
    if (!(std::ofstream(copy) << text << std::flush))
      throw std::system_error(errno, std::generic_category());
  });
}

std::string Archive::take_in(const std::string& what,
                             const std::function<void(const fs::path&)>& write) const {
  fs::create_directories(folder_);
  // The copy is what gets hashed, in case a build replaces the original meanwhile.
  const fs::path copy = folder_ / "incoming";
  try {
    fs::remove(copy);
    write(copy);
    flush_to_disk(copy);
    std::string hash = hash_file(copy);
    fs::rename(copy, path(hash));
    return hash;
  } catch (const std::system_error& error) {
    fs::remove(copy);
    throw std::runtime_error(
        fmt::format("cannot archive {} in {}: {}", what, folder_.string(), error.code().message()));
  }
}

fs::path Archive::path(const std::string& hash) const { return folder_ / (hash + ".so"); }

std::vector<std::string> Archive::hashes() const {
  std::vector<std::string> found;
  if (!fs::is_directory(folder_)) return found;
  for (const auto& entry : fs::directory_iterator(folder_)) {
    const std::string stem = entry.path().stem();
    const bool is_hash = stem.size() == 2 * SHA256_DIGEST_LENGTH &&
                         stem.find_first_not_of("0123456789abcdef") == std::string::npos;
    if (is_hash && entry.path() == path(stem) && entry.is_regular_file()) found.push_back(stem);
  }
  return found;
}

std::string Archive::problem(const std::string& hash) const {
  if (!fs::is_regular_file(path(hash))) return "is missing from " + folder_.filename().string();
  if (hash_file(path(hash)) != hash) return "is damaged in " + folder_.filename().string();
  return "";
}

}  // namespace opbench::results
