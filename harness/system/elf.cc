#include "harness/system/elf.h"

#include <link.h>

#include <cstring>
#include <fstream>

#include <fmt/format.h>

namespace opbench::harness {
namespace {

// What lies beyond the file's end reads as zeros.
template <class Entry>
Entry read_entry(std::ifstream& stream, std::uint64_t table, std::uint64_t index) {
  Entry entry{};
  stream.clear();
  stream.seekg(static_cast<std::streamoff>(table + index * sizeof entry));
  stream.read(reinterpret_cast<char*>(&entry), sizeof entry);
  return entry;
}

// The C library has an interpreter too, so only this flag tells a program from a shared object.
bool is_flagged_as_program(std::ifstream& stream, const ElfW(Phdr) & dynamic) {
  for (std::uint64_t i = 0;; ++i) {
    const auto entry = read_entry<ElfW(Dyn)>(stream, dynamic.p_offset, i);
    if (entry.d_tag == DT_NULL) return false;
    if (entry.d_tag == DT_DEBUG) return true;
    if (entry.d_tag == DT_FLAGS_1 && (entry.d_un.d_val & DF_1_PIE) != 0) return true;
  }
}

}  // namespace

ElfFile read_elf(const std::filesystem::path& file) {
  if (!is_regular_file(file)) return {};
  std::ifstream stream(file, std::ios::binary);
  const auto header = read_entry<ElfW(Ehdr)>(stream, 0, 0);
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) return {};
  ElfFile elf{header.e_type == ET_EXEC  ? ElfFile::Kind::kExecutable
              : header.e_type == ET_DYN ? ElfFile::Kind::kSharedObject
                                        : ElfFile::Kind::kOther,
              header.e_machine == EM_X86_64    ? "x86-64"
              : header.e_machine == EM_AARCH64 ? "aarch64"
                                               : fmt::format("ELF machine {}", header.e_machine)};
  for (std::uint64_t i = 0; i < header.e_phnum; ++i) {
    const auto segment = read_entry<ElfW(Phdr)>(stream, header.e_phoff, i);
    if (segment.p_type == PT_DYNAMIC && is_flagged_as_program(stream, segment))
      elf.kind = ElfFile::Kind::kExecutable;
    if (segment.p_type == PT_INTERP)
      std::getline(stream.seekg(static_cast<std::streamoff>(segment.p_offset)), elf.interpreter,
                   '\0');
  }
  const auto names = read_entry<ElfW(Shdr)>(stream, header.e_shoff, header.e_shstrndx);
  for (std::uint64_t i = 0; i < header.e_shnum; ++i) {
    const auto section = read_entry<ElfW(Shdr)>(stream, header.e_shoff, i);
    const ElfFile::Section place{section.sh_offset, section.sh_size, section.sh_addr,
                                 section.sh_type, section.sh_flags};
    if ((section.sh_flags & SHF_EXECINSTR) != 0) elf.code.push_back(place);
    std::string name;
    std::getline(stream.seekg(static_cast<std::streamoff>(names.sh_offset + section.sh_name)), name,
                 '\0');
    if ((section.sh_flags & SHF_COMPRESSED) == 0) elf.sections.emplace(name, place);
  }
  return elf;
}

// GCC writes "GNU C++20 12.2.0 -O3 ...", and Clang writes the command that started it.
CompilerNotes read_compiler_notes(const std::filesystem::path& file) {
  CompilerNotes notes;
  std::ifstream stream(file, std::ios::binary);
  for (const auto& [name, section] : read_elf(file).sections) {
    if (name != ".comment" && name != ".GCC.command.line" && name != ".debug_str") continue;
    stream.clear();
    stream.seekg(static_cast<std::streamoff>(section.offset));
    std::string text;
    for (std::uint64_t done = 0; done < section.size && std::getline(stream, text, '\0');
         done += text.size() + 1) {
      const std::size_t flags = text.find(" -");
      if (name == ".comment") {
        if (!text.empty()) notes.compilers.insert(text);
      } else if (flags != std::string::npos && (name != ".debug_str" || text.starts_with("GNU "))) {
        notes.command_lines.insert(text.substr(flags + 1));
      }
    }
  }
  return notes;
}

}  // namespace opbench::harness
