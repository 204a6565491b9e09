#include "opbench/ops/tuning/profile.h"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <locale>
#include <sstream>

#include "opbench/ops/cpu/isa.h"
#include "opbench/ops/cpu/team.h"
#include "opbench/ops/error.h"
#include "opbench/ops/host.h"
#include "opbench/ops/text.h"

namespace opbench::ops {
namespace {

constexpr std::string_view kMagic = "opbench-tuning-profile";
constexpr int kVersion = 1;

// Reads a line's next word as a number.
double read_number(std::istream& words) {
  std::string word;
  words >> word;
  const double number = parse_number<double>(word).value_or(-1);
  if (!(number >= 0) || std::isinf(number))
    throw Error("\"" + word + "\" is not a number from 0 up");
  return number;
}

void read_entry(const std::string& key, std::istream& words, Profile& profile) {
  if (key == "machine") {
    std::getline(words, profile.machine);
    profile.machine = trim(profile.machine);
  } else if (key == "fork") {
    const auto team = static_cast<int>(std::min(read_number(words), 1e6));
    profile.forks[team] = {read_number(words), read_number(words)};
  } else if (key == "caches") {
    profile.caches = {std::max(read_number(words), 1.0), read_number(words)};
  } else if (std::string name; key == "kernel" && words >> name) {
    profile.kernels[name] = read_number(words);
  } else {
    throw Error("\"" + key +
                "\" does not start an entry; use machine, fork, caches, kernel or end");
  }
  if (std::string rest; words >> rest && !rest.starts_with('#'))
    throw Error("\"" + rest + "\" is one word too many");
}

}  // namespace

std::string machine_kind() {
  const Host host = read_host();
  return host.processor + ", " + std::to_string(available_cpus()) + " cores, " + host.caches +
         ", " + std::string(name_of(best_isa()));
}

std::string to_text(const Profile& profile) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << kMagic << ' ' << kVersion << "\nmachine " << profile.machine << '\n';
  for (const auto& [team, fork] : profile.forks)
    text << "fork " << team << ' ' << fork.ns << ' ' << fork.worker_ns << '\n';
  if (const auto& caches = profile.caches) {
    text << "caches " << std::llround(caches->private_bytes) << ' ' << caches->far_ns_per_byte
         << '\n';
  }
  for (const auto& [name, ns] : profile.kernels) text << "kernel " << name << ' ' << ns << '\n';
  return text.str() + "end\n";
}

Profile parse_profile(const std::string& text) {
  Profile profile;
  bool started = false;
  bool ended = false;
  int number = 0;
  for (const std::string& line :
       split(text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text, "\n")) {
    ++number;
    std::istringstream words(line);
    std::string key;
    if (!(words >> key) || key.starts_with('#')) continue;
    try {
      if (!started && key != kMagic)
        throw Error("this is not a tuning profile; `opbench tune --out` makes one");
      if (!started && read_number(words) > kVersion)
        throw Error("this profile is from a newer opbench");
      if (started && key != "end") read_entry(key, words, profile);
    } catch (const Error& error) {
      throw Error("line " + std::to_string(number) + ": " + error.what());
    }
    started = true;
    ended = ended || key == "end";
  }
  if (!ended) throw Error("it is cut short: there is no line that says end");
  return profile;
}

Profile load_profile(const std::filesystem::path& file) {
  try {
    const std::ifstream stream(file, std::ios::binary);
    if (!stream) throw Error(std::strerror(errno));
    Profile profile = parse_profile((std::ostringstream() << stream.rdbuf()).str());
    if (const std::string here = machine_kind(); profile.machine != here) {
      throw Error("it is for another kind of machine, " + profile.machine + "; this is " + here +
                  ". `opbench tune --out` makes one here");
    }
    return profile;
  } catch (const Error& error) {
    throw Error("tuning profile " + file.string() + ": " + error.what());
  }
}

}  // namespace opbench::ops
