#include <set>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "harness/cli/help.h"
#include "harness/cli/options.h"
#include "harness/cli/output.h"

namespace opbench::harness {
namespace {

// Returns text that roff prints as it stands, so that a reader can copy it into a shell.
std::string roff(std::string_view plain) {
  std::string text(plain);
  for (const auto& [from, to] : {std::pair("\\", "\\e"),
                                 {"-", "\\-"},
                                 {"'", "\\(aq"},
                                 {"`", "\\(ga"},
                                 {"^", "\\(ha"},
                                 {"~", "\\(ti"},
                                 {"\n.", "\n\\&."},
                                 {"\n\n", "\n.sp\n"}})
    boost::replace_all(text, from, to);
  return "\\&" + text;
}

// An option that is in `listed` is left out, and the others are added to it.
std::string roff_options(const Options& options, std::set<std::string>& listed) {
  std::string text;
  for (const auto& option : options.options()) {
    if (!listed.insert(option->long_name()).second) continue;
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff("--" + option->long_name()),
                        roff(option->format_parameter()), roff(option->description()));
  }
  return text;
}

Status execute_man(const Arguments& /*arguments*/) {
  Options common;
  declare_common(common);
  Options selectors;
  declare_selectors(selectors);
  std::set<std::string> shared;
  std::string page =
      fmt::format(".TH OPBENCH 1 \"\" \"opbench " OPBENCH_VERSION
                  "\"\n.nh\n.ad l\n.SH NAME\nopbench \\- {}\n"
                  ".SH SYNOPSIS\n.B opbench\nCOMMAND [OPTIONS]\n.SH COMMON OPTIONS\n{}",
                  kPurpose, roff_options(common, shared));
  page += ".SH SELECTORS\nEach takes a comma list, which replaces that axis of the suite.\n" +
          roff_options(selectors, shared) + ".SH COMMANDS\n";
  for (const Command& command : all_commands()) {
    const Options options = options_of(command);
    std::set<std::string> listed = shared;
    page += fmt::format(
        ".SS \"{}\"\n{}\n.PP\n{}\n{}{}.PP\nExamples:\n.nf\n{}.fi\n", roff(usage_of(command)),
        roff(command.summary), roff(description_of(command)),
        options.find_nothrow("op", false) != nullptr ? ".PP\nIt takes the selectors.\n" : "",
        roff_options(options, listed), roff(examples_of(command)));
  }
  print(page + fmt::format(".SH EXIT STATUS\n{}.\n.SH SEE ALSO\nThe manual is installed in "
                           "share/doc/opbench. Start with docs/tutorial.md.\n",
                           kExitStatuses));
  return Status::kClean;
}

}  // namespace

Command man_command() {
  return {{"man", "", 0, 0, "print the man page"},
          nullptr,
          execute_man,
          R"text(
The page has every command and option, in roff. An installed opbench has it as `man opbench`.

Examples:
  opbench man | man -l -
)text"};
}

}  // namespace opbench::harness
