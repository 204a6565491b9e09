#include "harness/subjects/program/tracee.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include <fmt/format.h>

#include "harness/system/elf.h"

namespace opbench::harness {
namespace {

constexpr std::uint8_t kBreakpoint = 0xcc;
// Linux puts heaps, stacks and position-independent code between these addresses.
constexpr std::uint64_t kLowestRandomAddress = std::uint64_t{1} << 46;
constexpr std::uint64_t kHighestRandomAddress = std::uint64_t{1} << 47;

}  // namespace

Tracee::Tracee(pid_t id, const BuildFile& file) : id_(id) {
  Values paths{file.path};
  for (const Dependency& library : file.libraries) paths.push_back(library.path);
  for (const std::string& path : paths) {
    if (struct stat status{}; stat(path.c_str(), &status) == 0) own_files_[status.st_ino] = path;
  }
}

// Older linkers put constants into the executable segment, so only its sections of code are
// covered.
void Tracee::cover_new_code() {
  const int memory = open(fmt::format("/proc/{}/mem", id_).c_str(), O_RDWR | O_CLOEXEC);
  if (memory < 0) throw ProgramFault("its memory cannot be opened");
  memory_.emplace(memory);
  mappings_.clear();
  std::ifstream maps(fmt::format("/proc/{}/maps", id_));
  for (std::string line, device; std::getline(maps, line);) {
    Mapping& m = mappings_.emplace_back();
    std::istringstream fields(line);
    (fields >> std::hex >> m.begin).ignore() >> m.end >> m.permissions >> m.offset >> device >>
        std::dec >> m.inode >> m.path;
    if (m.permissions[2] != 'x' || !m.path.starts_with("/memfd:") || !own_files_.contains(m.inode))
      continue;
    for (const ElfFile::Section& section : read_elf(own_files_[m.inode]).code) {
      const std::uint64_t offset = section.offset;
      const std::uint64_t size = section.size;
      const std::uint64_t address = m.begin + offset - m.offset;
      if (offset < m.offset || address + size > m.end || code_.contains(address)) continue;
      std::vector<std::uint8_t>& bytes = code_[address];
      bytes.resize(size);
      if (pread(memory, bytes.data(), size, static_cast<off_t>(address)) != std::ssize(bytes))
        throw ProgramFault("its code cannot be read");
      cover(address, size);
    }
  }
}

void Tracee::write(std::uint64_t address, std::span<const std::uint8_t> bytes) const {
  if (pwrite(memory_->get(), bytes.data(), bytes.size(), static_cast<off_t>(address)) < 0)
    throw ProgramFault("its code cannot take breakpoints");
}

void Tracee::cover(std::uint64_t address, std::size_t size) const {
  write(address, std::vector(size, kBreakpoint));
}

// The first byte goes last, since another thread may be about to execute it.
void Tracee::uncover(std::uint64_t address, std::size_t size) const {
  const std::span<const std::uint8_t> bytes = code_at(address).first(size);
  write(address + 1, bytes.subspan(1));
  write(address, bytes.first(1));
}

std::span<const std::uint8_t> Tracee::code_at(std::uint64_t address) const {
  const auto after = code_.upper_bound(address);
  if (after == code_.begin()) return {};
  const auto& [begin, bytes] = *std::prev(after);
  return std::span(bytes).subspan(std::min<std::uint64_t>(address - begin, bytes.size()));
}

std::uint64_t Tracee::read(std::uint64_t address, std::size_t size) const {
  std::uint64_t value = 0;
  return pread(memory_->get(), &value, std::min(size, sizeof value), static_cast<off_t>(address)) <
                 0
             ? 0
             : value;
}

const Tracee::Mapping* Tracee::mapping_of(std::uint64_t address) const {
  const auto found = std::ranges::upper_bound(mappings_, address, {}, &Mapping::end);
  return found != mappings_.end() && found->begin <= address ? &*found : nullptr;
}

bool Tracee::is_address(std::uint64_t value) const {
  return (value >= kLowestRandomAddress && value < kHighestRandomAddress) ||
         mapping_of(value) != nullptr;
}

std::uint64_t Tracee::without_address(std::uint64_t value) const {
  const Mapping* m = mapping_of(value);
  if (m != nullptr && m->permissions[2] == 'x' && !m->path.starts_with("/memfd:"))
    return std::hash<std::string>()(m->path) + value - m->begin;
  return is_address(value) ? 1 : value;
}

}  // namespace opbench::harness
