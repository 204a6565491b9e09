#include "harness/code/lines.h"

#include <elfutils/libdw.h>

#include <filesystem>
#include <memory>

#include "harness/process/subprocess.h"

namespace opbench::harness {

// Clang writes no index of addresses, so each unit is asked. Several lines may share the address:
// the function's own comes first, and then those of what is inlined there.
SourceLine first_line_of(const std::string& path, std::uint64_t address) {
  const Descriptor file = open_to_read(path);
  const std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf(dwarf_begin(file.get(), DWARF_C_READ),
                                                      dwarf_end);
  Dwarf_Die unit;
  for (Dwarf_CU* next = nullptr;
       dwarf && dwarf_get_units(dwarf.get(), next, &next, nullptr, nullptr, &unit, nullptr) == 0;) {
    Dwarf_Lines* lines = nullptr;
    std::size_t count = 0;
    if (dwarf_haspc(&unit, address) != 1 || dwarf_getsrclines(&unit, &lines, &count) != 0) continue;
    for (std::size_t i = 0; i < count; ++i) {
      Dwarf_Line* line = dwarf_onesrcline(lines, i);
      Dwarf_Addr at = 0;
      bool is_end = false;
      int number = 0;
      dwarf_lineaddr(line, &at);
      dwarf_lineendsequence(line, &is_end);
      dwarf_lineno(line, &number);
      const char* source = dwarf_linesrc(line, nullptr, nullptr);
      if (at == address && !is_end && number > 0 && source != nullptr)
        return {std::filesystem::path(source).lexically_normal(), number};
    }
  }
  return {};
}

}  // namespace opbench::harness
