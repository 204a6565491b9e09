#include "harness/code/elf.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include <algorithm>

#include <fmt/format.h>

namespace opbench::harness {
namespace {

std::string text_or_empty(const char* text) { return text == nullptr ? "" : text; }

// The mapping outlives the descriptor.
Elf* map_file(const std::filesystem::path& file) {
  elf_version(EV_CURRENT);
  const int descriptor = is_regular_file(file) ? open(file.c_str(), O_RDONLY | O_CLOEXEC) : -1;
  Elf* elf = elf_begin(descriptor, ELF_C_READ_MMAP_PRIVATE, nullptr);
  elf_cntl(elf, ELF_C_FDREAD);
  close(descriptor);
  return elf;
}

// The C library has an interpreter too, so only these entries tell a program from a shared object.
bool is_flagged_as_program(Elf* elf, const GElf_Phdr& dynamic) {
  Elf_Data* entries = elf_getdata_rawchunk(elf, static_cast<std::int64_t>(dynamic.p_offset),
                                           dynamic.p_filesz, ELF_T_DYN);
  GElf_Dyn entry;
  for (int i = 0; gelf_getdyn(entries, i, &entry) != nullptr; ++i) {
    if (entry.d_tag == DT_DEBUG ||
        (entry.d_tag == DT_FLAGS_1 && (entry.d_un.d_val & DF_1_PIE) != 0))
      return true;
  }
  return false;
}

}  // namespace

ElfFile::ElfFile(const std::filesystem::path& file) : elf_(map_file(file), elf_end) {
  GElf_Ehdr header;
  if (gelf_getehdr(elf_.get(), &header) == nullptr) return;
  has_fixed_addresses = header.e_type == ET_EXEC;
  if (header.e_type == ET_EXEC) kind = Kind::kExecutable;
  if (header.e_type == ET_DYN) kind = Kind::kSharedObject;
  architecture = header.e_machine == EM_X86_64    ? "x86-64"
                 : header.e_machine == EM_AARCH64 ? "aarch64"
                                                  : fmt::format("ELF machine {}", header.e_machine);
  read_segments();
  std::size_t names = 0;
  elf_getshdrstrndx(elf_.get(), &names);
  GElf_Shdr own;
  for (Elf_Scn* section = elf_nextscn(elf_.get(), nullptr); gelf_getshdr(section, &own) != nullptr;
       section = elf_nextscn(elf_.get(), section)) {
    sections.push_back({text_or_empty(elf_strptr(elf_.get(), names, own.sh_name)), own.sh_offset,
                        own.sh_size, own.sh_addr, own.sh_type, own.sh_flags, elf_ndxscn(section)});
  }
}

void ElfFile::read_segments() {
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr(elf_.get(), i, &segment) != nullptr; ++i) {
    if (segment.p_type == PT_DYNAMIC && is_flagged_as_program(elf_.get(), segment))
      kind = Kind::kExecutable;
    if (segment.p_type != PT_INTERP || segment.p_filesz == 0) continue;
    if (const Elf_Data* path = elf_getdata_rawchunk(
            elf_.get(), static_cast<std::int64_t>(segment.p_offset), segment.p_filesz, ELF_T_BYTE))
      interpreter.assign(static_cast<const char*>(path->d_buf), path->d_size - 1);
  }
}

const ElfFile::Section* ElfFile::find(const std::string& name) const {
  const auto found = std::ranges::find(sections, name, &Section::name);
  return found == sections.end() ? nullptr : &*found;
}

std::span<char> ElfFile::bytes_of(const Section& section) const {
  const Elf_Data* data = elf_rawdata(elf_getscn(elf_.get(), section.index), nullptr);
  if (data == nullptr || data->d_buf == nullptr || (section.flags & SHF_COMPRESSED) != 0) return {};
  return {static_cast<char*>(data->d_buf), data->d_size};
}

bool ElfFile::has_constant(std::string_view text) const {
  const Section* constants = find(".rodata");
  const std::span<char> bytes = constants == nullptr ? std::span<char>() : bytes_of(*constants);
  return std::string_view(bytes.data(), bytes.size()).find(text) != std::string::npos;
}

std::vector<ElfFile::Symbol> ElfFile::symbols(const std::string& table) const {
  const Section* section = find(table);
  Elf_Scn* own = section == nullptr ? nullptr : elf_getscn(elf_.get(), section->index);
  GElf_Shdr header;
  if (gelf_getshdr(own, &header) == nullptr) return {};
  std::vector<Symbol> found;
  Elf_Data* entries = elf_getdata(own, nullptr);
  GElf_Sym entry;
  for (int i = 0; gelf_getsym(entries, i, &entry) != nullptr; ++i) {
    found.push_back({text_or_empty(elf_strptr(elf_.get(), header.sh_link, entry.st_name)),
                     entry.st_value, entry.st_size, GELF_ST_TYPE(entry.st_info),
                     entry.st_shndx != SHN_UNDEF});
  }
  return found;
}

std::vector<ElfFile::Relocation> ElfFile::relocations(const std::string& table) const {
  const Section* section = find(table);
  if (section == nullptr) return {};
  const std::vector<Symbol> all = symbols(".dynsym");
  std::vector<Relocation> found;
  Elf_Data* entries = elf_getdata(elf_getscn(elf_.get(), section->index), nullptr);
  GElf_Rela entry;
  for (int i = 0; gelf_getrela(entries, i, &entry) != nullptr; ++i) {
    const std::size_t symbol = GELF_R_SYM(entry.r_info);
    found.push_back({entry.r_offset, GELF_R_TYPE(entry.r_info),
                     static_cast<std::uint64_t>(entry.r_addend),
                     symbol < all.size() ? all[symbol] : Symbol()});
  }
  return found;
}

// The notes hold the build's id, which is a hash of its debugging information too.
bool have_same_image(const std::filesystem::path& first, const std::filesystem::path& second) {
  ElfFile a(first);
  ElfFile b(second);
  for (ElfFile* file : {&a, &b}) {
    std::erase_if(file->sections, [](const ElfFile::Section& section) {
      return (section.flags & SHF_ALLOC) == 0 || section.name == ".note.gnu.build-id";
    });
  }
  return !a.sections.empty() &&
         std::ranges::equal(a.sections, b.sections, [&](const auto& x, const auto& y) {
           return x.address == y.address && x.size == y.size && x.flags == y.flags &&
                  std::ranges::equal(a.bytes_of(x), b.bytes_of(y));
         });
}

// GCC writes "GNU C++20 12.2.0 -O3 ...", and Clang writes the command that started it.
CompilerNotes read_compiler_notes(const std::filesystem::path& file) {
  CompilerNotes notes;
  const ElfFile elf(file);
  for (const ElfFile::Section& section : elf.sections) {
    const std::string& name = section.name;
    if (name != ".comment" && name != ".GCC.command.line" && name != ".debug_str") continue;
    const std::span<char> bytes = elf.bytes_of(section);
    for (std::string_view rest(bytes.data(), bytes.size()); !rest.empty();) {
      const std::string_view text = rest.substr(0, rest.find('\0'));
      rest.remove_prefix(std::min(text.size() + 1, rest.size()));
      const std::size_t flags = text.find(" -");
      if (name == ".comment") {
        if (!text.empty()) notes.compilers.emplace(text);
      } else if (flags != std::string::npos && (name != ".debug_str" || text.starts_with("GNU "))) {
        notes.command_lines.emplace(text.substr(flags + 1));
      }
    }
  }
  return notes;
}

}  // namespace opbench::harness
