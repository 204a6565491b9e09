#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/cases/words.h"
#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/measure/output_check.h"
#include "harness/measure/workspace.h"

namespace opbench::harness {
namespace {

void declare(Options& options) {
  options.add_options()("dtype", value("DTYPE"), "of the operands (default: float32)");
  options.add_options()("pass", value("PASS"), "forward (default) or backward");
  options.add_options()("set", value("NAME=VALUE"), "an attribute of the operator");
  options.add_options()("hex", "print C hex floats; input may be in either form");
}

Exact parse_operand(const std::string& word, DType dtype) {
  char* end = nullptr;
  // Each parser rounds once, to the dtype or to something so much wider that it does not matter.
  const Exact value = dtype == DType::kFloat64   ? std::strtod(word.c_str(), &end)
                      : dtype == DType::kFloat32 ? std::strtof(word.c_str(), &end)
                                                 : std::strtold(word.c_str(), &end);
  if (*end != '\0') throw InputError(fmt::format("\"{}\" is not a number", word));
  if (!is_float(dtype) && round_to(dtype, value) != value) {
    throw InputError(
        fmt::format("\"{}\" is not a value of {}; use a whole number from {:.0f} to {:.0f}", word,
                    name_of(dtype), lowest(dtype), highest(dtype)));
  }
  return value;
}

std::string show(Exact value, DType dtype, bool hex) {
  if (std::isnan(value)) return "nan";
  return hex && is_float(dtype) ? fmt::format("{:a}", static_cast<double>(value))
                                : show_value(dtype, value);
}

class Evaluator {
 public:
  Evaluator(const LoadedLibrary& library, const Axes& axes, bool hex)
      : library_(library),
        op_(*std::ranges::find(library.description().operators, axes.op, &OperatorInfo::name)),
        axes_(axes),
        hex_(hex) {}

  std::string evaluate(const Values& words) {
    const Axes axes = axes_for(words);
    const Layout layout = library_.layout(axes);
    const Operands operands = workspace_.bind(layout, "aligned");
    const Tensors& tensors = operands.tensors();
    for (std::size_t k = 0; k < layout.inputs.size(); ++k) {
      store(layout.inputs[k].dtype, tensors.inputs[k], 0,
            parse_operand(words[k], layout.inputs[k].dtype));
    }
    library_.prepare(axes, tensors).run(1);
    Values results;
    for (std::size_t k = 0; k < layout.outputs.size(); ++k) {
      results.push_back(show(load(layout.outputs[k].dtype, tensors.outputs[k], 0),
                             layout.outputs[k].dtype, hex_));
    }
    return fmt::format("{}\n", fmt::join(results, " "));
  }

 private:
  // Words after the inputs are the operator's attributes, in order. But where the first of those is
  // the number of inputs, every word is an input.
  Axes axes_for(const Values& words) const {
    Axes axes = axes_;
    if (axes.pass == "forward" && !op_.attributes.empty() && op_.attributes[0].name == "inputs") {
      axes.attributes.emplace("inputs", std::to_string(words.size()));
    }
    const std::size_t inputs = library_.layout(axes).inputs.size();
    if (words.size() < inputs || words.size() > inputs + op_.attributes.size()) {
      Values names;
      for (const Attribute& attribute : op_.attributes) names.push_back(attribute.name);
      throw InputError(fmt::format("{} {} takes {} operand{}{}{}, not {}", axes.op, axes.pass,
                                   inputs, inputs == 1 ? "" : "s",
                                   names.empty() ? "" : " and then optionally ",
                                   fmt::join(names, ", "), words.size()));
    }
    for (std::size_t k = inputs; k < words.size(); ++k) {
      const bool is_integer = parse_number<std::int64_t>(words[k]).has_value();
      axes.attributes[op_.attributes[k - inputs].name] =
          is_integer
              ? words[k]
              : value_text({"", static_cast<double>(parse_operand(words[k], DType::kFloat64))});
    }
    return axes;
  }

  const LoadedLibrary& library_;
  const OperatorInfo& op_;
  Axes axes_;
  bool hex_;
  Workspace workspace_;
};

Axes the_case(const Arguments& arguments) {
  Selection one;
  const std::map<std::string_view, std::string> fixed{
      {"op", arguments.operands[0]}, {"pass", "forward"}, {"shape", "1"}, {"mode", "never"}};
  for (const Axis& axis : all_axes()) {
    if (fixed.contains(axis.name)) one.set_axis(axis, {fixed.at(axis.name)});
  }
  const Worker worker({library_of(arguments)}, {});
  const std::vector<Axes> cases = cases_of(
      expand({"", {{}}}, one.overridden_by(selectors_of(arguments)), worker.description()));
  if (cases.size() > 1)
    throw InputError("eval takes one operator, dtype and pass, and one value for an attribute");
  return cases[0];
}

Status run(const Arguments& arguments) {
  const Axes axes = the_case(arguments);
  const LoadedLibrary library(LibraryFile{library_of(arguments)});
  Evaluator evaluator(library, axes, arguments.has("hex"));
  std::int64_t number = 0;
  for (std::string line; std::getline(std::cin, line);) {
    if (++number == 1 && line.starts_with("\xef\xbb\xbf")) line.erase(0, 3);
    Values words;
    boost::split(words, line.erase(std::min(line.find('#'), line.size())),
                 boost::is_any_of(" \t\r,;"));
    std::erase(words, "");
    if (words.empty()) continue;
    try {
      print(at(fmt::format("line {}", number), [&] { return evaluator.evaluate(words); }));
    } catch (const Refusal& refusal) {
      if (refusal.status() == OPBENCH_FAILED) throw;
      throw InputError(fmt::format("line {}: {}", number, refusal.what()));
    }
  }
  return Status::kClean;
}

}  // namespace

Command eval_command() {
  return {
      "eval",
      "OP",
      1,
      1,
      "compute single values with an operator's real kernel",
      "Each line of standard input holds one call's operands, then optionally its attributes, and\n"
      "gives one line of results. A backward call's first operand is the incoming gradient.",
      "  echo 0.5 | opbench eval sigmoid --dtype float16\n"
      "  echo '-7 2' | opbench eval mod --dtype int32\n"
      "  echo '1 0x1.8p+1 2' | opbench eval power --pass backward --hex\n",
      declare,
      run};
}

}  // namespace opbench::harness
