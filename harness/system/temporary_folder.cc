#include "harness/system/temporary_folder.h"

#include <cstdlib>
#include <system_error>

namespace opbench::harness {
namespace {

std::filesystem::path make_folder(const std::string& prefix) {
  std::string name = canonical(std::filesystem::temp_directory_path()) / (prefix + "-XXXXXX");
  if (mkdtemp(name.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), name);
  return name;
}

}  // namespace

TemporaryFolder::TemporaryFolder(const std::string& prefix)
    : TemporaryFolder(prefix, socket_pair()) {}

TemporaryFolder::TemporaryFolder(const std::string& prefix,
                                 std::pair<Descriptor, Descriptor> sockets)
    : path_(make_folder(prefix)),
      lifeline_(std::move(sockets.first)),
      remover_(
          {"/bin/sh", "-c", R"(trap '' HUP TERM; read -r _; command -p rm -rf "$1")", "sh", path_},
          {.descriptors = {{0, sockets.second.get()}}, .own_group = true}) {}

TemporaryFolder::~TemporaryFolder() {
  lifeline_.reset();
  remover_.wait();
}

}  // namespace opbench::harness
