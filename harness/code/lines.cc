#include "harness/code/lines.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <optional>

namespace opbench::harness {
namespace {

// Clang writes no index of addresses, so each unit is asked.
std::optional<Dwarf_Die> unit_at(Dwarf* dwarf, std::uint64_t address) {
  Dwarf_Die unit;
  for (Dwarf_CU* next = nullptr;
       dwarf != nullptr &&
       dwarf_get_units(dwarf, next, &next, nullptr, nullptr, &unit, nullptr) == 0;) {
    if (dwarf_haspc(&unit, address) == 1) return unit;
  }
  return std::nullopt;
}

SourceLine place_of(const char* file, Dwarf_Word line) {
  if (file == nullptr || line == 0) return {};
  return {std::filesystem::path(file).lexically_normal(), static_cast<int>(line)};
}

SourceLine place_of(Dwarf_Line* line) {
  int number = 0;
  if (line == nullptr || dwarf_lineno(line, &number) != 0) return {};
  return place_of(dwarf_linesrc(line, nullptr, nullptr), static_cast<Dwarf_Word>(number));
}

SourceLine call_site_of(Dwarf_Die& inlined, Dwarf_Die& unit) {
  Dwarf_Attribute attribute;
  Dwarf_Word file = 0;
  Dwarf_Word line = 0;
  Dwarf_Files* files = nullptr;
  dwarf_formudata(dwarf_attr(&inlined, DW_AT_call_file, &attribute), &file);
  dwarf_formudata(dwarf_attr(&inlined, DW_AT_call_line, &attribute), &line);
  if (dwarf_getsrcfiles(&unit, &files, nullptr) != 0) return {};
  return place_of(dwarf_filesrc(files, file, nullptr, nullptr), line);
}

std::string name_of(Dwarf_Die& function) {
  Dwarf_Attribute attribute;
  const char* name =
      dwarf_formstring(dwarf_attr_integrate(&function, DW_AT_linkage_name, &attribute));
  if (name == nullptr) name = dwarf_diename(&function);
  return name == nullptr ? "" : name;
}

// Adds the functions around an address, the innermost first. A lambda's code is described within
// the function that has the lambda, so entries without the address are searched too.
bool find_functions(Dwarf_Die parent, std::uint64_t address, std::vector<Dwarf_Die>& found) {
  Dwarf_Die child;
  for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    const int tag = dwarf_tag(&child);
    const bool has_it = dwarf_haspc(&child, address) == 1;
    if (!has_it && tag == DW_TAG_inlined_subroutine) continue;
    const bool is_within = find_functions(child, address, found);
    const bool is_complete = !found.empty() && dwarf_tag(&found.back()) == DW_TAG_subprogram;
    if (has_it && !is_complete && (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine))
      found.push_back(child);
    if (has_it || is_within) return true;
  }
  return false;
}

}  // namespace

SourceMap::SourceMap(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  dwarf_.reset(dwarf_begin(file, DWARF_C_READ), [file](Dwarf* dwarf) {
    dwarf_end(dwarf);
    close(file);
  });
}

std::vector<SourceFrame> SourceMap::frames_at(std::uint64_t address) const {
  std::optional<Dwarf_Die> unit = unit_at(dwarf_.get(), address);
  if (!unit) return {};
  std::vector<Dwarf_Die> functions;
  find_functions(*unit, address, functions);
  std::vector<SourceFrame> frames;
  SourceLine place = place_of(dwarf_getsrc_die(&*unit, address));
  for (Dwarf_Die& function : functions) {
    frames.push_back({name_of(function), place});
    place = call_site_of(function, *unit);
  }
  return frames.empty() ? std::vector{SourceFrame{"", place}} : frames;
}

// Several lines may share the address: the function's own comes first, and then those of what is
// inlined there.
SourceLine SourceMap::first_line_of(std::uint64_t address) const {
  std::optional<Dwarf_Die> unit = unit_at(dwarf_.get(), address);
  Dwarf_Lines* lines = nullptr;
  std::size_t count = 0;
  if (!unit || dwarf_getsrclines(&*unit, &lines, &count) != 0) return {};
  for (std::size_t i = 0; i < count; ++i) {
    Dwarf_Line* line = dwarf_onesrcline(lines, i);
    Dwarf_Addr at = 0;
    bool is_end = false;
    dwarf_lineaddr(line, &at);
    dwarf_lineendsequence(line, &is_end);
    if (at == address && !is_end && place_of(line).line > 0) return place_of(line);
  }
  return {};
}

}  // namespace opbench::harness
