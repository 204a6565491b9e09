#include "harness/code/pieces.h"

#include <elf.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <set>

#include <boost/container_hash/hash.hpp>

#include "harness/code/elf.h"
#include "harness/code/references.h"

namespace opbench::harness {
namespace {

// Unwinding tables follow from the code, and the other sections hold code for the GPU.
bool is_used_by_calls(const ElfFile::Section& section) {
  const std::string& name = section.name;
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
  explicit Dissection(const std::filesystem::path& file) : elf_(file) {
    if (elf_.find(".symtab") == nullptr) throw std::runtime_error("a build has no symbols");
    // Its addresses cannot be told from its numbers.
    if (elf_.has_fixed_addresses) throw std::runtime_error("a build is not position-independent");
    for (const ElfFile::Section& section : elf_.sections) {
      if (!is_used_by_calls(section)) continue;
      cuts_.try_emplace(section.address + section.size);
      cuts_[section.address] = {&section};
      if (section.name == ".plt") blank_stub_numbers(section);
      if (section.name.starts_with(".got")) blank_dynamic_address(section);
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
    bool is_sized = false;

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

  std::span<char> bytes_of(const ElfFile::Section& section) const {
    const std::span<char> bytes = elf_.bytes_of(section);
    if (bytes.size() != section.size) throw std::runtime_error("a build is damaged");
    return bytes;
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
    const ElfFile::Section* dynamic = elf_.find(".dynamic");
    constexpr std::size_t kSize = sizeof dynamic->address;
    if (dynamic != nullptr && entries.size() >= kSize &&
        std::memcmp(entries.data(), &dynamic->address, kSize) == 0)
      std::fill_n(entries.begin(), kSize, '\0');
  }

  void cut_at_symbols() {
    std::vector<ElfFile::Symbol> symbols = elf_.symbols(".symtab");
    std::erase_if(symbols, [&](const ElfFile::Symbol& symbol) {
      const int type = symbol.type;
      return (type != STT_FUNC && type != STT_OBJECT && type != STT_GNU_IFUNC) ||
             part_at(symbol.address)->second.section == nullptr ||
             (symbol.size == 0 && type == STT_OBJECT);
    });
    for (const ElfFile::Symbol& symbol : symbols) {
      for (const std::uint64_t address : {symbol.address, symbol.address + symbol.size})
        cuts_.try_emplace(address, Part{part_at(address)->second.section});
    }
    for (const ElfFile::Symbol& symbol : symbols) {
      const std::string name = without_number(symbol.name);
      cuts_[symbol.address].is_sized |= symbol.size > 0;
      std::string& known = cuts_[symbol.address].name;
      if (known.empty() || name < known) known = name;
    }
  }

  // A field that the loader fills from another file gets a hash of what it asks for.
  void read_relocations() {
    for (const char* list : {".rela.dyn", ".rela.plt"}) {
      for (const auto& [address, type, addend, symbol] : elf_.relocations(list)) {
        if (type == R_X86_64_RELATIVE || type == R_X86_64_IRELATIVE ||
            (symbol.is_defined && symbol.type != STT_TLS)) {
          references_.push_back({address, 8, symbol.address + addend});
          continue;
        }
        const std::size_t request = boost::hash_value(std::tuple(symbol.name, type, addend));
        const std::span<char> field = bytes_at(address, sizeof request);
        std::copy_n(reinterpret_cast<const char*>(&request), field.size(), field.begin());
      }
    }
  }

  void read_code() {
    for (auto part = cuts_.begin(); part != cuts_.end(); ++part) {
      if (!part->second.is_code()) continue;
      const std::vector<Reference> found = find_references(bytes_of(part), part->first);
      references_.insert(references_.end(), found.begin(), found.end());
      // The runtime's start-up code has no size, and would take in the padding after its last jump.
      if (!part->second.is_sized && !part->second.name.empty() && !found.empty() &&
          found.back().kind == Reference::Kind::kJump)
        cuts_.try_emplace(found.back().at + found.back().size, Part{part->second.section});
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
      piece.links.push_back({to->second.index, reference.target - to->first,
                             reference.kind == Reference::Kind::kJump});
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
