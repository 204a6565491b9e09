#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

struct Elf;

namespace opbench::harness {

// This is an ELF file, as libelf reads it. Any other file has the defaults, and nothing in it.
class ElfFile {
 public:
  enum class Kind { kOther, kSharedObject, kExecutable };

  struct Section {
    std::string name;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::uint64_t address = 0;
    std::uint32_t type = 0;
    std::uint64_t flags = 0;
    std::size_t index = 0;
  };

  struct Symbol {
    std::string name;
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    int type = 0;
    bool is_defined = false;
  };

  struct Relocation {
    std::uint64_t address = 0;
    std::uint64_t type = 0;
    std::uint64_t addend = 0;
    Symbol symbol;
  };

  explicit ElfFile(const std::filesystem::path& file);

  // Returns null if there is no such section.
  const Section* find(const std::string& name) const;
  // Returns a private copy, which may be written to. It is empty if the file holds no such bytes.
  std::span<char> bytes_of(const Section& section) const;

  // Returns whether the text is among its read-only data.
  bool has_constant(std::string_view text) const;
  // These return the entries of the section of that name.
  std::vector<Symbol> symbols(const std::string& table) const;
  std::vector<Relocation> relocations(const std::string& table) const;

  Kind kind = Kind::kOther;
  std::string architecture;  // It is "x86-64", "aarch64" and so on.
  std::string interpreter;   // A static program has none.
  bool has_fixed_addresses = false;
  std::vector<Section> sections;

 private:
  void read_segments();

  std::shared_ptr<Elf> elf_;
};

// Returns whether two files load the same code and data, as when they are the same once stripped.
bool have_same_image(const std::filesystem::path& first, const std::filesystem::path& second);

// This is what compilers have noted in a file. They note their command lines only under -g or
// -frecord-gcc-switches.
struct CompilerNotes {
  std::set<std::string> compilers;
  std::set<std::string> command_lines;
};

CompilerNotes read_compiler_notes(const std::filesystem::path& file);

}  // namespace opbench::harness
