#include "results/file.h"

#include <fstream>
#include <system_error>

namespace opbench::results {

void save(const std::filesystem::path& file, const std::string& text) {
  if (!(std::ofstream(file, std::ios::binary) << text << std::flush)) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + file.string());
  }
}

}  // namespace opbench::results
