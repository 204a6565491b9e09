#include "harness/explain/frames.h"

#include <regex>

#include <fmt/format.h>

#include "harness/explain/python_frames.h"
#include "harness/system/install.h"

namespace opbench::harness {
namespace {

std::string file_name(const std::string& path) { return path.substr(path.rfind('/') + 1); }

bool is_interpreter(const std::string& path) {
  return matches("python*", file_name(path)) || matches("libpython3*", file_name(path));
}

// A kernel or a benchmark is a lambda, whose code is inlined into its harness's templates.
bool is_wrapper(const std::string& name, const std::string& symbol) {
  return (name.starts_with("opbench::") && name.find_first_of("<{") != std::string::npos) ||
         (name.starts_with("std::_Function_handler") &&
          symbol.find("7opbench") != std::string::npos) ||
         name.starts_with("Catch::Benchmark::") || name.starts_with("CATCH2_INTERNAL_") ||
         name.find("C_A_T_C_H") < name.find('<');
}

bool is_standard_header(const std::string& path) {
  return matches("*/include/c++/*", path) || matches("*intrin.h", path) ||
         matches("*/bits/*", path) || matches("*/include/arm_*.h", path);
}

bool is_harness_header(const std::string& path) {
  return matches("*/opbench/*.h", path) || matches("*/catch2/*", path) ||
         matches("*/catch*.hpp", path) || matches("*/benchmark/benchmark.h", path);
}

}  // namespace

bool is_runtime_file(const std::string& path) {
  const std::string name = file_name(path);
  return results::is_of_the_c_library(path) || is_interpreter(path) || is_openmp_runtime(path) ||
         is_of_the_harness(path) || name.starts_with("linux-vdso") ||
         contains({"libstdc++", "libc++", "libc++abi", "libgcc_s", "libbenchmark", "libCatch2",
                   "libopbench_catch2"},
                  split(name, ".")[0]);
}

// A wheel keeps its shared libraries in a folder like numpy.libs.
std::string package_of(const std::string& path) {
  static const std::regex installed(R"(.*/(?:site|dist)-packages/([^/.]+).*)");
  if (std::smatch match; std::regex_match(path, match, installed)) return match[1];
  return is_interpreter(path) || matches("*/lib*/python3*/*", path) ? "Python" : file_name(path);
}

Binary& Symbolizer::binary_of(const std::string& file) {
  return files_.try_emplace(file, file).first->second.binary;
}

// An inline namespace with a version would make each function another in the next release.
const std::string& Symbolizer::name_of(const std::string& symbol) {
  static const std::regex version(R"(::v\d+::)");
  const auto [entry, is_new] = names_.try_emplace(symbol);
  if (is_new) entry->second = std::regex_replace(readable_name(symbol), version, "::");
  return entry->second;
}

Frame Symbolizer::function_at(const Address& address) {
  if (address.file.empty()) return {"(generated code)", ""};
  const std::string symbol = binary_of(address.file).function_at(address.offset);
  Frame frame{symbol.empty() ? file_name(address.file) + " (no symbols)" : name_of(symbol),
              address.file, "", !is_runtime_file(address.file)};
  if (frame.is_own && is_wrapper(frame.name, symbol)) frame.name = case_;
  return frame;
}

// A lambda has no name, so its line goes to the function around it.
void Symbolizer::add_own(const Address& address, Frame function, std::vector<Frame>& frames) {
  File& file = files_.try_emplace(address.file, address.file).first->second;
  const auto [known, is_new] = file.frames.try_emplace(address.offset);
  if (is_new) known->second = file.source.frames_at(address.offset);
  std::string line;
  for (const SourceFrame& source : known->second) {
    const auto& [path, number] = source.place;
    if (number == 0 || is_standard_header(path) || is_harness_header(path)) continue;
    if (line.empty()) line = fmt::format("{}:{}", file_name(path), number);
    const std::string& name = name_of(source.function);
    if (&source != &known->second.back() && !name.empty() && !name.starts_with("opbench::") &&
        !source.function.starts_with("operator()") &&
        std::min(name.find("{lambda"), name.find("::$_")) >= name.find('<'))
      frames.push_back({name, address.file, std::exchange(line, ""), true, true});
  }
  function.line = line;
  frames.push_back(std::move(function));
}

std::vector<Frame> Symbolizer::frames_of(const Stack& stack) {
  std::vector<Frame> frames;
  bool has_own = false;
  bool is_in_library = false;  // The frames so far are one call of the C or C++ library.
  for (const Address& address : stack.addresses) {
    if (is_of_the_harness(address.file) || address.file.ends_with("libopbench_catch2.so")) {
      if (has_own && address.file == this_program()) break;
      continue;
    }
    const Frame function = function_at(address);
    if (!stack.python.empty() && function.name.starts_with("_PyEval_EvalFrame")) break;
    if ((has_own && (function.name.starts_with("benchmark::internal::") ||
                     matches("*/libbenchmark*", address.file))) ||
        function.name == "_start")
      break;
    const bool is_of_python = is_interpreter(address.file);
    // The C library has no symbols for its variants of memcpy and the like, but a caller has.
    if (std::exchange(is_in_library, false)) {
      const std::string called = binary_of(address.file).import_called_at(address.offset);
      if (!function.is_own && !is_of_python) frames.clear();
      if (!frames.empty() && !called.empty()) frames.back().name = name_of(called);
    }
    if (function.is_own) {
      has_own = true;
      add_own(address, function, frames);
      if (function.name == case_) break;
    } else if (!has_own && (is_of_python ? stack.python.empty() || !function.name.ends_with(')')
                                         : frames.empty())) {
      frames.push_back(function);
      is_in_library = !is_of_python;
    }
  }
  for (const std::string& line : results::lines_in(stack.python)) {
    const auto [known, is_new] = python_.try_emplace(line);
    if (is_new) known->second = python_frame_in(line);
    if (results::lies_in(known->second.path, python_folder())) break;
    if (!known->second.name.empty()) frames.push_back(known->second);
  }
  std::ranges::reverse(frames);
  const auto repeated = std::ranges::unique(frames, {}, &Frame::name);
  frames.erase(repeated.begin(), repeated.end());
  return frames;
}

}  // namespace opbench::harness
