#pragma once

#include "harness/code/elf.h"
#include "harness/names.h"

namespace opbench::harness {

// These are the functions of an ELF file, and their code as objdump reads it. Whatever cannot be
// read is empty.
class Binary {
 public:
  explicit Binary(std::string path);

  // Returns the mangled name, or empty text where the file has no symbol.
  std::string function_at(std::uint64_t offset) const;

  // Returns the function of another file that the call at this place calls, or else empty text. The
  // offset is that of the call's last byte.
  std::string import_called_at(std::uint64_t offset) const;

  // Returns the code from well before an offset to well after it, within one function.
  const std::vector<results::Instruction>& code_around(std::uint64_t offset);

 private:
  struct Symbol {
    std::uint64_t end = 0;
    std::string name;
  };

  const std::pair<const std::uint64_t, Symbol>* symbol_at(std::uint64_t offset) const;

  std::string path_;
  ElfFile elf_;
  std::map<std::uint64_t, std::string> slots_;  // These entries of the GOT hold imported functions.
  std::map<std::uint64_t, Symbol> symbols_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::vector<results::Instruction>> code_;
};

// Demangles a symbol, and drops what tells only the compiler's copies of a function apart.
std::string readable_name(const std::string& symbol);

}  // namespace opbench::harness
