#include "harness/cli/output.h"

#include <cstdio>
#include <system_error>

#include "harness/cli/options.h"

namespace opbench::harness {

std::optional<std::filesystem::path> output_file_of(const Arguments& arguments,
                                                    const std::string& option) {
  namespace fs = std::filesystem;
  if (!arguments.has(option)) return std::nullopt;
  return at("--" + option, [&] {
    fs::path file = *arguments.last(option);
    if (file.empty()) throw InputError("the file name is empty");
    if (fs::is_directory(file)) throw InputError(file.string() + " is a folder; name a file");
    if (!fs::is_directory(fs::absolute(file).parent_path()))
      throw InputError("there is no folder " + file.parent_path().string());
    if (fs::weakly_canonical(fs::absolute(file)) ==
        fs::weakly_canonical(fs::absolute(database_of(arguments)))) {
      throw InputError(file.string() + " is the database; name another file");
    }
    return file;
  });
}

void print(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) < text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the results");
  }
}

void say(const std::string& text) {
  std::fprintf(stderr, "%s\n", results::printable(text).c_str());
}

}  // namespace opbench::harness
