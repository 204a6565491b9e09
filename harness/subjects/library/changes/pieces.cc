#include "harness/subjects/library/changes/pieces.h"

#include <elf.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <map>
#include <set>

#include <boost/container_hash/hash.hpp>

#include "harness/subjects/library/changes/references.h"
#include "harness/system/elf.h"

namespace opbench::harness {
namespace {

// Unwinding tables follow from the code, and the other sections hold code for the GPU.
bool is_used_by_calls(const std::string& name, const ElfFile::Section& section) {
  const bool holds_program =
      section.type == SHT_PROGBITS || section.type == SHT_NOBITS || section.type == SHT_INIT_ARRAY;
  return holds_program && (section.flags & SHF_ALLOC) != 0 && section.size > 0 && name != ".tbss" &&
         !name.starts_with(".eh_frame") && name != ".gcc_except_table" &&
         !name.starts_with(".nv") && !name.starts_with("__nv");
}

// The compiler numbers its clones and local objects through the whole file, as in "CSWTCH.12".
std::string without_number(std::string name) {
  const std::size_t stem = name.find_last_not_of("0123456789");
  if (stem != std::string::npos && name[stem] == '.') name.resize(stem);
  return name;
}

// This cuts a file at its symbols and at whatever else is referred to.
class Dissection {
 public:
  explicit Dissection(const std::filesystem::path& file)
      : elf_(read_elf(file)), bytes_(file_size(file), '\0') {
    std::ifstream(file, std::ios::binary).read(bytes_.data(), std::ssize(bytes_));
    if (!elf_.sections.contains(".symtab")) throw std::runtime_error("a build has no symbols");
    for (const auto& [name, section] : elf_.sections) {
      if (!is_used_by_calls(name, section)) continue;
      cuts_.try_emplace(section.address + section.size);
      cuts_[section.address] = {&section};
      if (name == ".plt") blank_stub_numbers(section);
      if (name.starts_with(".got")) blank_dynamic_address(section);
    }
    cut_at_symbols();
    read_relocations();
    read_code();
    for (const Reference& reference : references_) cut_at(reference);
    read_jump_tables();
  }

  std::vector<Piece> pieces();

 private:
  // A part runs from its address to the next part's.
  struct Part {
    const ElfFile::Section* section = nullptr;  // It is null between the sections.
    std::string name = {};
    std::size_t index = 0;

    bool is_code() const { return section != nullptr && (section->flags & SHF_EXECINSTR) != 0; }
    bool is_literal() const {
      return section != nullptr && name.empty() &&
             (section->flags & (SHF_EXECINSTR | SHF_WRITE)) == 0;
    }
  };
  using Place = std::map<std::uint64_t, Part>::iterator;

  Place part_at(std::uint64_t address) { return std::prev(cuts_.upper_bound(address)); }

  // The result ends with the section, and is empty if the file does not hold the bytes.
  std::span<char> bytes_at(std::uint64_t address, std::uint64_t size) {
    const ElfFile::Section* section = part_at(address)->second.section;
    if (section == nullptr || section->type == SHT_NOBITS) return {};
    const std::span<char> rest = bytes_of(*section).subspan(address - section->address);
    return rest.first(std::min(size, rest.size()));
  }

  std::span<char> bytes_of(Place part) {
    if (part->second.section == nullptr) return {};
    return bytes_at(part->first, std::next(part)->first - part->first);
  }

  std::span<char> bytes_of(const ElfFile::Section& section) {
    if (section.offset > bytes_.size() || section.size > bytes_.size() - section.offset)
      throw std::runtime_error("a build is damaged");
    return std::span(bytes_).subspan(section.offset, section.size);
  }

  template <class Entry>
  std::vector<Entry> table(const char* name) {
    const auto found = elf_.sections.find(name);
    if (found == elf_.sections.end()) return {};
    const std::span<char> bytes = bytes_of(found->second);
    std::vector<Entry> entries(bytes.size() / sizeof(Entry));
    std::ranges::copy(std::as_bytes(bytes).first(entries.size() * sizeof(Entry)),
                      std::as_writable_bytes(std::span(entries)).begin());
    return entries;
  }

  std::vector<char> strings(const char* name) {
    std::vector<char> text = table<char>(name);
    text.push_back('\0');
    return text;
  }

  // A lazy stub pushes its own number and jumps to the first stub. Every new import changes both.
  void blank_stub_numbers(const ElfFile::Section& stubs) {
    const std::span<char> code = bytes_of(stubs);
    for (std::size_t at = 16; at + 16 <= code.size(); at += 16) {
      if (code[at + 6] != '\x68') continue;
      for (const std::size_t operand : {at + 7, at + 12}) std::fill_n(&code[operand], 4, '\0');
    }
  }

  // The first entry may be the dynamic section's address, which has no relocation.
  void blank_dynamic_address(const ElfFile::Section& table) {
    const std::span<char> entries = bytes_of(table);
    const auto dynamic = elf_.sections.find(".dynamic");
    constexpr std::size_t kSize = sizeof dynamic->second.address;
    if (dynamic != elf_.sections.end() && entries.size() >= kSize &&
        std::memcmp(entries.data(), &dynamic->second.address, kSize) == 0)
      std::fill_n(entries.begin(), kSize, '\0');
  }

  void cut_at_symbols() {
    const std::vector<char> names = strings(".strtab");
    std::vector<Elf64_Sym> symbols = table<Elf64_Sym>(".symtab");
    std::erase_if(symbols, [&](const Elf64_Sym& symbol) {
      const int type = ELF64_ST_TYPE(symbol.st_info);
      return (type != STT_FUNC && type != STT_OBJECT && type != STT_GNU_IFUNC) ||
             part_at(symbol.st_value)->second.section == nullptr ||
             (symbol.st_size == 0 && type == STT_OBJECT);
    });
    for (const Elf64_Sym& symbol : symbols) {
      for (const std::uint64_t address : {symbol.st_value, symbol.st_value + symbol.st_size})
        cuts_.try_emplace(address, Part{part_at(address)->second.section});
    }
    for (const Elf64_Sym& symbol : symbols) {
      const std::string name = without_number(&names.at(symbol.st_name));
      std::string& known = cuts_[symbol.st_value].name;
      if (known.empty() || name < known) known = name;
    }
  }

  // A field that the loader fills from another file gets a hash of what it asks for.
  void read_relocations() {
    const std::vector<char> names = strings(".dynstr");
    const std::vector<Elf64_Sym> symbols = table<Elf64_Sym>(".dynsym");
    for (const char* list : {".rela.dyn", ".rela.plt"}) {
      for (const Elf64_Rela& entry : table<Elf64_Rela>(list)) {
        const Elf64_Sym& symbol = symbols.at(ELF64_R_SYM(entry.r_info));
        const std::uint64_t type = ELF64_R_TYPE(entry.r_info);
        const auto addend = static_cast<std::uint64_t>(entry.r_addend);
        if (type == R_X86_64_RELATIVE || type == R_X86_64_IRELATIVE ||
            (symbol.st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol.st_info) != STT_TLS)) {
          references_.push_back({entry.r_offset, 8, symbol.st_value + addend});
          continue;
        }
        const std::size_t request =
            boost::hash_value(std::tuple(std::string(&names.at(symbol.st_name)), type, addend));
        const std::span<char> field = bytes_at(entry.r_offset, sizeof request);
        std::copy_n(reinterpret_cast<const char*>(&request), field.size(), field.begin());
      }
    }
  }

  void read_code() {
    for (auto part = cuts_.begin(); part != cuts_.end(); ++part) {
      if (!part->second.is_code()) continue;
      std::ranges::copy(find_references(bytes_of(part), part->first),
                        std::back_inserter(references_));
    }
  }

  void cut_at(const Reference& reference) {
    const Part& part = part_at(reference.target)->second;
    if (part.section != nullptr && part.name.empty())
      cuts_.try_emplace(reference.target, Part{part.section});
  }

  // The entries of a jump table are distances from its start to places in the code.
  void read_jump_tables() {
    std::set<std::uint64_t> tables;
    for (const Reference& reference : references_) {
      if (reference.kind == Reference::Kind::kAddress &&
          part_at(reference.target)->second.is_literal())
        tables.insert(reference.target);
    }
    for (const std::uint64_t start : tables) {
      const std::span<char> entries = bytes_of(part_at(start));
      std::int32_t distance = 0;
      for (std::size_t at = 0; at + sizeof distance <= entries.size(); at += sizeof distance) {
        std::memcpy(&distance, &entries[at], sizeof distance);
        const std::uint64_t target = start + static_cast<std::uint64_t>(std::int64_t{distance});
        if (!part_at(target)->second.is_code()) break;
        references_.push_back({start + at, sizeof distance, target, Reference::Kind::kJump});
      }
    }
  }

  ElfFile elf_;
  std::string bytes_;
  std::map<std::uint64_t, Part> cuts_{{0, Part{}}};
  std::vector<Reference> references_;
};

std::vector<Piece> Dissection::pieces() {
  std::vector<Piece> pieces;
  for (auto place = cuts_.begin(); place != cuts_.end(); ++place) {
    Part& part = place->second;
    if (part.section == nullptr) continue;
    part.index = pieces.size();
    pieces.push_back({part.name, part.is_code(),
                      part.section->offset + place->first - part.section->address,
                      std::next(place)->first - place->first});
  }
  std::ranges::stable_sort(references_, {}, &Reference::at);
  for (const Reference& reference : references_) {
    const Part& from = part_at(reference.at)->second;
    const auto to = part_at(reference.target);
    std::ranges::fill(bytes_at(reference.at, reference.size), '\0');
    if (from.section == nullptr || to->second.section == nullptr) continue;
    Piece& piece = pieces[from.index];
    if (reference.kind == Reference::Kind::kLoad && to->second.is_literal()) {
      const std::span<char> value = bytes_at(reference.target, reference.loaded_bytes);
      boost::hash_range(piece.content, value.begin(), value.end());
      pieces[to->second.index].is_constant = true;
    } else {
      piece.links.push_back({to->second.index, reference.target - to->first});
    }
  }
  for (auto place = cuts_.begin(); place != cuts_.end(); ++place) {
    if (place->second.section == nullptr) continue;
    Piece& piece = pieces[place->second.index];
    const std::span<char> bytes = bytes_of(place);
    std::string_view text(bytes.data(), bytes.size());
    // What has no symbol has no known end, and is followed by padding.
    if (piece.name.empty()) text = text.substr(0, text.find_last_not_of('\0') + 1);
    boost::hash_combine(piece.content, std::hash<std::string_view>()(text));
    if (!piece.name.empty()) boost::hash_combine(piece.content, piece.size);
  }
  return pieces;
}

}  // namespace

std::vector<Piece> read_pieces(const std::filesystem::path& file) {
  return Dissection(file).pieces();
}

}  // namespace opbench::harness
