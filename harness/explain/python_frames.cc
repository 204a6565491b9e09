#include "harness/explain/python_frames.h"

#include <fstream>
#include <regex>

namespace opbench::harness {
namespace {

// The interpreter prints only a function's own name, so the blocks around it are read from its
// source. Returns the innermost class whose body has the line, or else empty text.
std::string class_around(const std::string& path, std::size_t number) {
  Values lines;
  std::ifstream source(path);
  for (std::string line; lines.size() < number && std::getline(source, line);)
    lines.push_back(line);
  static const std::regex block(R"(([ \t]*)(class|def|async def) +(\w+))");
  std::size_t depth =
      lines.size() < number || lines.empty() ? 0 : lines.back().find_first_not_of(" \t") + 1;
  for (auto line = lines.rbegin(); line != lines.rend() && depth > 0; ++line) {
    std::smatch match;
    if (!std::regex_search(*line, match, block, std::regex_constants::match_continuous)) continue;
    const auto indent = static_cast<std::size_t>(match.length(1));
    if (indent + (line == lines.rbegin() ? 0 : 1) >= depth) continue;
    if (match[2] == "class") return match[3];
    depth = indent + 1;
  }
  return "";
}

}  // namespace

// Comprehensions have no frames from Python 3.12 on, so they are left out in all versions.
Frame python_frame_in(const std::string& line) {
  static const std::regex frame(R"re(  File "(.*)", line (\d{1,9}|\?+) in (.+))re");
  std::smatch match;
  if (!std::regex_match(line, match, frame) || matches("<*comp>", match[3])) return {};
  const std::filesystem::path path = match.str(1);
  const auto number = parse_number<std::size_t>(match.str(2));
  std::string owner = class_around(path, number.value_or(0));
  if (owner.empty())
    owner = path.stem() == "__init__" ? path.parent_path().filename() : path.stem();
  return {owner == match[3] ? owner : owner + '.' + match.str(3), path,
          number ? path.filename().string() + ':' + match.str(2) : ""};
}

}  // namespace opbench::harness
