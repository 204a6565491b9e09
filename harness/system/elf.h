#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace opbench::harness {

// This is what an ELF file's headers say of it. Any other file gets the defaults.
struct ElfFile {
  enum class Kind { kOther, kSharedObject, kExecutable };

  struct Section {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::uint64_t address = 0;
    std::uint32_t type = 0;
    std::uint64_t flags = 0;
  };

  Kind kind = Kind::kOther;
  std::string architecture = {};  // It is "x86-64", "aarch64" and so on.
  std::string interpreter = {};   // A static program has none.
  std::vector<Section> code = {};
  std::multimap<std::string, Section> sections = {};  // Compressed ones are left out.
};

ElfFile read_elf(const std::filesystem::path& file);

// This is what compilers have noted in a file. They note their command lines only under -g or
// -frecord-gcc-switches.
struct CompilerNotes {
  std::set<std::string> compilers;
  std::set<std::string> command_lines;
};

CompilerNotes read_compiler_notes(const std::filesystem::path& file);

}  // namespace opbench::harness
