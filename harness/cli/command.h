#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <boost/program_options/variables_map.hpp>

#include "harness/names.h"

namespace opbench::harness {

using Options = boost::program_options::options_description;
using results::Status;

inline constexpr unsigned kHelpColumns = 100;

// This holds a command's parsed arguments.
struct Arguments {
  std::string program;  // It is spelt as the user called it.
  std::vector<std::string> operands;
  std::vector<std::string> passed_on;  // These words follow "--", and go to the subject.
  boost::program_options::variables_map options;

  bool has(const std::string& option) const { return options.contains(option); }

  // Returns the value of every use of an option, in order.
  std::vector<std::string> all(const std::string& option) const {
    return has(option) ? options[option].as<std::vector<std::string>>()
                       : std::vector<std::string>();
  }

  // Returns the last value, so that a script's caller can override what the script passes.
  std::optional<std::string> last(const std::string& option) const {
    return has(option) ? std::optional(all(option).back()) : std::nullopt;
  }

  // Returns the last value, which must not be blank. The error reads "--x is needed: `purpose`".
  std::string required(const std::string& option, const std::string& purpose) const {
    std::string text = trim(last(option).value_or(""));
    if (text.empty()) throw InputError("--" + option + " is needed: " + purpose);
    return text;
  }
};

// Declares an option with a value, which help shows under `name`.
inline auto* value(const char* name) {
  return boost::program_options::value<std::vector<std::string>>()->value_name(name);
}

struct Usage {
  std::string_view name;
  std::string_view operands;  // They are spelt as in the usage line.
  std::size_t min_operands;
  std::size_t max_operands;
  std::string_view summary;
};

struct Command : Usage {
  void (*declare)(Options& options);  // It is null if the command has only the common options.
  Status (*run)(const Arguments& arguments);
  std::string_view help;  // It starts with a line break, and ends with "Examples:" and those.
};

// Each is defined in the file of its name.
Command init_command();
Command run_command();
Command sweep_command();
Command compare_command();
Command list_command();
Command verify_command();
Command capture_command();
Command eval_command();
Command check_command();
Command accept_command();
Command mute_command();
Command rename_command();
Command explain_command();
Command bisect_command();
Command runs_command();
Command history_command();
Command query_command();
Command report_command();
Command site_command();
Command import_command();
Command export_command();
Command merge_command();
Command prune_command();
Command tune_command();
Command doctor_command();
Command completion_command();
Command man_command();

}  // namespace opbench::harness
