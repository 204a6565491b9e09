#include "results/explain/machine_code.h"

#include <numeric>
#include <regex>

#include <fmt/format.h>

namespace opbench::results {
namespace {

// Outside any loop, so many instructions on each side of a sample say how wide its code is.
constexpr std::size_t kNeighbours = 8;

bool has(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

bool is_jump(const Instruction& instruction) {
  static const std::regex jump(R"(j[a-z]+|b|b\.[a-z]+|[ct]bn?z)");
  return std::regex_match(mnemonic_of(instruction), jump);
}

// objdump writes a target as "1a40 <name+0x10>", or as "0x1a40" if the file has no symbols.
const std::regex& target_pattern() {
  static const std::regex target(R"([ \t](?:0x)?([0-9a-f]{3,})(?: <(.*?)(?:[-+]0x[0-9a-f]+)?>)?$)");
  return target;
}

std::optional<std::uint64_t> target_of(const Instruction& instruction) {
  std::smatch match;
  if (!is_jump(instruction) || !std::regex_search(instruction.text, match, target_pattern()))
    return std::nullopt;
  return std::stoull(match[1], nullptr, 16);
}

// Scalar code moves and masks whole registers too, so those instructions prove nothing.
int bits_of(const Instruction& instruction) {
  static const std::regex packed(
      R"(v?(add|sub|mul|div|sqrt|min|max|rcp|rsqrt|round|fn?m(add|sub)\d*)p[sd]|)"
      R"(v?p(add|sub|mul|madd|min|max|s[lr][la]|cmp|avg|abs|ack)\w*)");
  static const std::regex neon(R"(\bv\d+\.(16b|8h|4s|2d)|\bq\d+, \[x|\bz\d+\.)");
  const std::string& text = instruction.text;
  const bool is_spill = has(text, "[rip") || has(text, "[rsp") || has(text, "[rbp-");
  if (has(text, "zmm")) return 512;
  if (has(text, "ymm")) return 256;
  if (has(text, "xmm")) {
    const bool streams = has(text, "XMMWORD") && !is_spill;
    return streams || std::regex_match(mnemonic_of(instruction), packed) ? 128 : 0;
  }
  return mnemonic_of(instruction) != "mov" && std::regex_search(text, neon) ? 128 : 0;
}

double share_of(Code code) {
  return std::accumulate(code.begin(), code.end(), 0.0,
                         [](double sum, const Instruction& one) { return sum + one.share; });
}

// A loop ends with a jump backwards. The shortest comes first.
std::vector<Code> loops_in(Code code) {
  std::vector<Code> loops;
  for (auto end = code.begin(); end != code.end(); ++end) {
    const auto target = target_of(*end);
    if (!target || *target > end->address) continue;
    const auto begin = std::ranges::lower_bound(code, *target, {}, &Instruction::address);
    if (begin->address == *target) loops.emplace_back(begin, end + 1);
  }
  std::ranges::stable_sort(loops, {}, &Code::size);
  return loops;
}

}  // namespace

// Assemblers pad code with several instructions that do nothing.
std::string mnemonic_of(const Instruction& instruction) {
  if (has(instruction.text.substr(0, instruction.text.find('<')), "nop") ||
      matches("xchg *ax,ax", instruction.text))
    return "nop";
  return instruction.text.substr(0, instruction.text.find_first_of(" \t"));
}

int vector_bits(Code code) {
  int bits = 0;
  for (const Instruction& instruction : code) bits = std::max(bits, bits_of(instruction));
  return bits;
}

double arithmetic_of(Code code) {
  static const std::regex arithmetic(
      R"(v?(add|sub|mul|div|sqrt|(fn?m(?:add|sub))\d*)([ps])([sd]))");
  double operations = 0;
  for (const Instruction& instruction : code) {
    const std::string mnemonic = mnemonic_of(instruction);
    std::smatch match;
    if (instruction.executions <= 0 || !std::regex_match(mnemonic, match, arithmetic)) continue;
    const int lanes = match[3] == "s" ? 1 : bits_of(instruction) / (match[4] == "s" ? 32 : 64);
    operations += instruction.executions * lanes * (match[2].matched ? 2 : 1);
  }
  return operations;
}

Code hot_loop(Code code) {
  const double whole = share_of(code);
  const std::vector<Code> loops = loops_in(code);
  const auto most = std::ranges::max_element(loops, {}, share_of);
  if (most == loops.end() || share_of(*most) < whole / 10) return code;
  const auto half =
      std::ranges::find_if(loops, [&](Code loop) { return share_of(loop) >= whole / 2; });
  return half != loops.end() ? *half : *most;
}

bool is_loop(Code code) { return !code.empty() && target_of(code.back()) == code.front().address; }

std::string wide_stride_of(Code loop) {
  static const std::regex step(
      R"((?:add|sub) +(r\w+),(?:0x([0-9a-f]{2,7})|r\w+|QWORD PTR \[rsp.*))");
  static const std::map<std::string, std::uint64_t> sizes{
      {"BYTE", 1},     {"WORD", 2},     {"DWORD", 4},   {"QWORD", 8},
      {"XMMWORD", 16}, {"YMMWORD", 32}, {"ZMMWORD", 64}};
  for (const Instruction& adding : is_loop(loop) ? loop : Code()) {
    std::smatch match;
    if (!std::regex_match(adding.text, match, step) || match[1] == "rsp") continue;
    const std::regex use(R"((\w+) PTR \[(?:\w+\+)?)" + match[1].str() + R"(\b(?:\*(\d))?)");
    // A register that the loop also sets anew holds an index, and no running pointer.
    const std::regex reset(R"((mov\w*|lea|imul) +[re])" + match[1].str().substr(1) + "d?,.*");
    std::uint64_t touched = 0;
    std::uint64_t scale = 1;
    bool is_reset = false;
    for (const Instruction& other : loop) {
      is_reset = is_reset || std::regex_match(other.text, reset);
      std::smatch access;
      if (!std::regex_search(other.text, access, use) || !sizes.contains(access[1])) continue;
      touched += sizes.at(access[1]);
      if (access[2].matched) scale = std::stoull(access[2]);
    }
    if (touched == 0 || is_reset) continue;
    if (!match[2].matched) return "a variable number of bytes";
    const std::uint64_t bytes = scale * std::stoull(match[2], nullptr, 16);
    if (bytes >= 64 && bytes >= 4 * touched) return fmt::format("{} bytes", bytes);
  }
  return "";
}

std::map<int, double> shares_by_width(Code code) {
  std::map<int, double> shares;
  std::vector<bool> is_counted(code.size());
  const auto count = [&](Code part, Code around) {
    if (share_of(part) == 0) return;
    const int bits = vector_bits(around);
    for (const Instruction& one : part) {
      const auto index = static_cast<std::size_t>(&one - code.data());
      if (!is_counted[index]) shares[bits] += one.share;
      is_counted[index] = true;
    }
  };
  for (const Code loop : loops_in(code)) count(loop, loop);
  for (std::size_t i = 0; i < code.size(); ++i) {
    const Code rest = code.subspan(i - std::min(i, kNeighbours));
    if (!is_counted[i])
      count(code.subspan(i, 1), rest.first(std::min(rest.size(), 2 * kNeighbours)));
  }
  return shares;
}

Values without_addresses(Code code) {
  static const std::regex data(R"(\[rip[-+]0x[0-9a-f]+\]([^#]*?) *#.*)");
  static const std::regex spaces("[ \t]+");
  std::map<std::uint64_t, std::string> labels;
  for (const Instruction& instruction : code) {
    const auto target = target_of(instruction);
    if (target && std::ranges::binary_search(code, *target, {}, &Instruction::address))
      labels[*target];
  }
  for (int number = 0; auto& entry : labels) entry.second = fmt::format("L{}", ++number);
  Values lines;
  for (const Instruction& instruction : code) {
    std::string text = std::regex_replace(instruction.text, data, "[rip+…]$1");
    const std::string mnemonic = mnemonic_of(instruction);
    if (const auto target = target_of(instruction)) {
      text = std::regex_replace(text, target_pattern(),
                                ' ' + (labels.contains(*target) ? labels[*target] : "…"));
    } else if (std::smatch match; contains({"call", "bl", "adrp"}, mnemonic) &&
                                  std::regex_search(text, match, target_pattern())) {
      text = match.prefix().str() + ' ' + (match[2].matched ? match[2].str() : "…");
    }
    const auto label = labels.find(instruction.address);
    lines.push_back(fmt::format("{:4}{}", label == labels.end() ? "" : label->second + ':',
                                std::regex_replace(text, spaces, " ")));
  }
  return lines;
}

}  // namespace opbench::results
