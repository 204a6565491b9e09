#include <sys/wait.h>

#include <fmt/format.h>

#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/subjects/python/script.h"

namespace opbench::harness {
namespace {

void declare_capture_options(Options& options) {
  options.add_options()("out", value("FILE"), "the script to write");
  options.add_options()(
      "set", value("NAME=EXTENT"),
      "a symbolic dimension of an ONNX model (default: 1 for a first axis, else 128)");
}

Status execute_capture(const Arguments& arguments) {
  const std::string& model = arguments.operands[0];
  if (!std::filesystem::is_regular_file(model)) throw InputError("there is no file " + model);
  arguments.required("out", "name the script to write, like --out operators.py");
  const std::string python = arguments.last("python").value_or(results::kDefaultPython);
  Values words = words_to_run("capture");
  words.insert(words.begin(), interpreter_named(python));
  words.insert(words.end(), {model, output_file_of(arguments, "out").value()});
  std::ranges::copy(arguments.all("set"), std::back_inserter(words));
  int status = 0;
  try {
    status = Subprocess(words, {}).wait();
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("--python: {}", error.what()));
  }
  if (status == 0) return Status::kClean;
  if (WIFEXITED(status) && WEXITSTATUS(status) == static_cast<int>(Status::kBadInput))
    return Status::kBadInput;
  throw std::runtime_error(python + " " + describe_status(status));
}

}  // namespace

Command capture_command() {
  return {
      {"capture", "MODEL", 1, 1, "write a script with a case for each operator call of a model"},
      declare_capture_options,
      execute_capture,
      R"text(
MODEL is an .onnx file, a .pt2 file of torch.export, or a .py file that sets `model` and `inputs`.
The interpreter needs the packages onnx and onnxruntime, or torch. The model is run, so it is code.

Each distinct call becomes a case, with its shapes, strides, dtypes and attributes. Its weight says
how often the model makes it. One more case runs the whole model. A run of the script then gives the
weighted change beside the model's own, and the operators that explain it.

Examples:
  opbench capture model.onnx --out operators.py --python old/bin/python --set sequence_length=64
  opbench compare old/bin/python new/bin/python --program operators.py
)text"};
}

}  // namespace opbench::harness
