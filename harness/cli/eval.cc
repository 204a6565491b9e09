#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/ranges.h>

#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/subjects/library/catalog/expand.h"
#include "harness/subjects/library/operands/output_check.h"
#include "harness/subjects/library/operands/workspace.h"
#include "harness/subjects/library/worker/worker.h"

namespace opbench::harness {
namespace {

void declare_eval_options(Options& options) {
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
  Evaluator(const LoadedLibrary& library, const Parameters& params, bool hex)
      : library_(library),
        op_(*std::ranges::find(library.description().operators, params["op"], &OperatorInfo::name)),
        params_(params),
        hex_(hex) {}

  std::string evaluate(const Values& words) {
    const Parameters params = params_for(words);
    const Layout layout = library_.layout(params);
    const Operands operands = workspace_.bind(layout, "aligned");
    const Tensors& tensors = operands.tensors();
    for (std::size_t k = 0; k < layout.inputs.size(); ++k) {
      store(layout.inputs[k].dtype, tensors.inputs[k], 0,
            parse_operand(words[k], layout.inputs[k].dtype));
    }
    library_.prepare(params, tensors).run(1);
    Values results;
    for (std::size_t k = 0; k < layout.outputs.size(); ++k) {
      results.push_back(show(load(layout.outputs[k].dtype, tensors.outputs[k], 0),
                             layout.outputs[k].dtype, hex_));
    }
    return fmt::format("{}\n", fmt::join(results, " "));
  }

 private:
  // The words after the inputs are the operator's attributes, in order. But if its first attribute
  // is the number of inputs, every word is an input.
  Parameters params_for(const Values& words) const {
    Parameters params = params_;
    if (params["pass"] == "forward" && !op_.attributes.empty() &&
        op_.attributes[0].name == "inputs") {
      params.attributes.emplace("inputs", std::to_string(words.size()));
    }
    const std::size_t inputs = library_.layout(params).inputs.size();
    if (words.size() < inputs || words.size() > inputs + op_.attributes.size()) {
      Values names;
      for (const Attribute& attribute : op_.attributes) names.push_back(attribute.name);
      throw InputError(fmt::format("{} {} takes {} operand{}{}{}, not {}", params["op"],
                                   params["pass"], inputs, inputs == 1 ? "" : "s",
                                   names.empty() ? "" : " and then optionally ",
                                   fmt::join(names, ", "), words.size()));
    }
    for (std::size_t k = inputs; k < words.size(); ++k) {
      const bool is_integer = parse_number<std::int64_t>(words[k]).has_value();
      params.attributes[op_.attributes[k - inputs].name] =
          is_integer
              ? words[k]
              : value_text({"", static_cast<double>(parse_operand(words[k], DType::kFloat64))});
    }
    return params;
  }

  const LoadedLibrary& library_;
  const OperatorInfo& op_;
  Parameters params_;
  bool hex_;
  Workspace workspace_;
};

Parameters the_case(const Arguments& arguments) {
  Selection one;
  for (const auto& [axis, value] : std::map<std::string, std::string>{
           {"op", arguments.operands[0]}, {"pass", "forward"}, {"shape", "1"}, {"mode", "never"}})
    one.set_axis(axis, {value});
  const Worker worker({library_of(arguments)}, {});
  const auto named = select_operators(worker.description(), one);
  if (named.size() == 1 && !named[0]->dimensions.empty())
    one.set_axis("shape",
                 {fmt::to_string(fmt::join(Values(named[0]->dimensions.size(), "1"), "x"))});
  const std::vector<Case> cases = cases_of(
      expand({"", {{}}}, one.overridden_by(selectors_of(arguments)), worker.description()));
  if (cases.size() > 1)
    throw InputError("eval takes one operator, dtype and pass, and one value for an attribute");
  return cases[0].params;
}

Status execute_eval(const Arguments& arguments) {
  const Parameters params = the_case(arguments);
  const LoadedLibrary library(BuildFile{library_of(arguments)});
  Evaluator evaluator(library, params, arguments.has("hex"));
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
  return {{"eval", "OP", 1, 1, "compute single values with an operator's real kernel"},
          declare_eval_options,
          execute_eval,
          R"text(
Each line of standard input holds one call's operands, then optionally its attributes, and gives one
line of results. A backward call's first operand is the incoming gradient.

Spaces or commas separate the numbers, which may be C hex floats. A # starts a comment. The
attributes come in the order of `opbench list --ops`.

Examples:
  echo 0.5 | opbench eval sigmoid --dtype float16
  echo '-7 2' | opbench eval mod --dtype int32
  echo '1 0x1.8p+1 2' | opbench eval power --pass backward --hex
)text"};
}

}  // namespace opbench::harness
