#include "harness/code/binary.h"

#include <elf.h>

#include <charconv>
#include <cstring>
#include <regex>
#include <sstream>

#include <boost/algorithm/string/erase.hpp>
#include <boost/core/demangle.hpp>
#include <fmt/format.h>

#include "harness/process/subprocess.h"

namespace opbench::harness {
namespace {

// Code is read in blocks of this size, with as much again on each side. A disassembler that starts
// within an instruction falls into step after a few more.
constexpr std::uint64_t kBlockBytes = 4096;
constexpr std::uint64_t kStubBytes = 16;
constexpr std::size_t kLongName = 100;

// Replaces what stands within brackets that are nested deeper than `most`.
std::string shortened(const std::string& name, char opening, char closing, int most,
                      const char* filler) {
  std::string text;
  int depth = 0;
  for (const char c : name) {
    if (c == closing && depth > 0) --depth;
    if (depth <= most) text += c;
    if (c == opening && !text.ends_with("operator<") && depth++ == most) text += filler;
  }
  return depth == 0 ? text : name;
}

// A template's name begins with its return type. Only an operator's name has a space of its own.
std::string without_return_type(const std::string& name) {
  std::size_t begin = 0;
  int depth = 0;
  for (std::size_t i = 0; i < name.size() && (depth > 0 || name.compare(i, 8, "operator") != 0);
       ++i) {
    depth += name[i] == '<' || name[i] == '{' ? 1 : name[i] == '>' || name[i] == '}' ? -1 : 0;
    if (depth == 0 && name[i] == ' ') begin = i + 1;
  }
  return name.substr(begin);
}

// Cython writes each part of a path after its length, and then the function after a serial number.
// Returns the function, with the class or module that has it.
std::string cython_name(std::string_view rest) {
  std::string_view owner;
  for (;;) {
    std::size_t length = 0;
    rest.remove_prefix(static_cast<std::size_t>(
        std::from_chars(rest.begin(), rest.end(), length).ptr - rest.begin()));
    if (length == 0 || length + 1 >= rest.size() || rest[length] != '_')
      return fmt::format("{}.{}", owner, rest);
    owner = rest.substr(0, length);
    rest.remove_prefix(length + 1);
  }
}

}  // namespace

std::string readable_name(const std::string& symbol) {
  const std::string mangled = symbol.substr(0, symbol.find_first_of(".@"));
  std::string name = boost::core::demangle(mangled.c_str());
  boost::erase_all(name, "(anonymous namespace)::");
  if (name != mangled) name = shortened(name, '(', ')', 0, "");
  boost::erase_all(name, "[abi:cxx11]");
  boost::erase_all(name, "() const");
  boost::erase_all(name, "()");
  name = without_return_type(name);
  for (int most = 2; most >= 0 && name.size() > kLongName; --most)
    name = shortened(name, '<', '>', most, "…");
  static const std::regex cython(R"(__pyx_(?:f|pf|pw)_([1-9]\w+)$)");
  if (std::smatch match; std::regex_search(name, match, cython)) return cython_name(match.str(1));
  return symbol.ends_with("@plt") ? name + "@plt" : name;
}

Binary::Binary(std::string path) : path_(std::move(path)), elf_(path_) {
  for (const ElfFile::Relocation& slot : elf_.relocations(".rela.dyn")) {
    if (slot.symbol.type == STT_FUNC) slots_[slot.address] = slot.symbol.name;
  }
  for (const char* table : {".symtab", ".dynsym"}) {
    for (const ElfFile::Symbol& one : elf_.symbols(table)) {
      if (one.size == 0 || (one.type != STT_FUNC && one.type != STT_GNU_IFUNC)) continue;
      // Of a function's several names, the shortest is the one that people know.
      Symbol& symbol = symbols_[one.address];
      if (symbol.name.empty() || one.name.size() < symbol.name.size())
        symbol = {one.address + one.size, one.name};
    }
  }
  // The linker's stubs end their section, in the order of the slots that they jump through.
  const ElfFile::Section* stubs = elf_.find(elf_.find(".plt.sec") != nullptr ? ".plt.sec" : ".plt");
  if (stubs == nullptr) return;
  std::vector<ElfFile::Relocation> slots = elf_.relocations(".rela.plt");
  std::ranges::sort(slots, std::greater(), &ElfFile::Relocation::address);
  for (std::uint64_t end = stubs->address + stubs->size; const ElfFile::Relocation& slot : slots) {
    if (end < stubs->address + kStubBytes) break;
    symbols_[end - kStubBytes] = {end, slot.symbol.name + "@plt"};
    end -= kStubBytes;
  }
}

const std::pair<const std::uint64_t, Binary::Symbol>* Binary::symbol_at(
    std::uint64_t offset) const {
  const auto after = symbols_.upper_bound(offset);
  if (after == symbols_.begin() || offset >= std::prev(after)->second.end) return nullptr;
  return &*std::prev(after);
}

std::string Binary::function_at(std::uint64_t offset) const {
  const auto* symbol = symbol_at(offset);
  return symbol == nullptr ? "" : symbol->second.name;
}

// It knows x86-64's calls of a stub and through the GOT, and aarch64's of a stub.
std::string Binary::import_called_at(std::uint64_t offset) const {
  constexpr std::size_t kCallBytes = 6;
  const ElfFile::Section* text = elf_.find(".text");
  const std::uint64_t end = offset + 1;
  if (text == nullptr || end < text->address + kCallBytes || end > text->address + text->size)
    return "";
  const std::string_view call(elf_.bytes_of(*text).subspan(end - kCallBytes - text->address).data(),
                              kCallBytes);
  std::int32_t last = 0;
  std::memcpy(&last, &call[2], sizeof last);
  const auto target =
      end + static_cast<std::uint64_t>(elf_.architecture == "x86-64" ? last : (last << 6 >> 4) - 4);
  if (call.starts_with("\xff\x15")) return slots_.contains(target) ? slots_.at(target) : "";
  const std::string stub = function_at(target);
  return stub.ends_with("@plt") ? stub.substr(0, stub.find('@')) : "";
}

const std::vector<results::Instruction>& Binary::code_around(std::uint64_t offset) {
  const std::uint64_t block = offset / kBlockBytes * kBlockBytes;
  std::pair range(block - std::min(block, kBlockBytes), block + 2 * kBlockBytes);
  if (const auto* symbol = symbol_at(offset))
    range = {std::max(range.first, symbol->first), std::min(range.second, symbol->second.end)};
  const auto [entry, is_new] = code_.try_emplace(range);
  if (!is_new) return entry->second;
  Values words{"objdump",
               "--disassemble",
               "--no-show-raw-insn",
               fmt::format("--start-address={}", range.first),
               fmt::format("--stop-address={}", range.second),
               path_};
  if (elf_.architecture == "x86-64") words.emplace_back("-Mintel");
  std::istringstream lines(output_of(words).value_or(""));
  for (std::string line; std::getline(lines, line);) {
    const std::size_t colon = line.find(":\t");
    if (colon == std::string::npos) continue;
    std::string text = trim(line.substr(colon + 2));
    if (const std::size_t name = text.find(" <"); name != std::string::npos && text.back() == '>') {
      const std::string target = split(text.substr(name + 2, text.size() - name - 3), "+")[0];
      text = fmt::format("{} <{:.60}>", text.substr(0, name), readable_name(target));
    }
    entry->second.push_back({std::stoull(line, nullptr, 16), text});
  }
  return entry->second;
}

}  // namespace opbench::harness
