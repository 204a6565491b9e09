#include "harness/process/temporary_folder.h"

#include <sys/statvfs.h>
#include <unistd.h>

#include <cstdlib>
#include <system_error>

namespace opbench::harness {
namespace {

// Programs and their libraries run from these folders, which a hardened system forbids in some.
std::filesystem::path parent_folder() {
  std::filesystem::path usual = std::filesystem::temp_directory_path();
  for (const char* folder : {usual.c_str(), "/var/tmp", "/dev/shm", "."}) {
    struct statvfs mount {};
    if (statvfs(folder, &mount) == 0 && (mount.f_flag & ST_NOEXEC) == 0 &&
        access(folder, W_OK) == 0)
      return folder;
  }
  return usual;
}

std::filesystem::path make_folder(const std::string& prefix) {
  std::string name = canonical(parent_folder()) / (prefix + "-XXXXXX");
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
