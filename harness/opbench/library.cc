#include "opbench/library.h"

#include <omp.h>

#include <algorithm>
#include <stdexcept>

#include "opbench/ops/families/elementwise.h"

namespace opbench {
namespace {

// Names stand between slashes in case names, and in comma lists and globs on the command line.
void check_name(const std::string& name) {
  const auto is_unfit = [](unsigned char c) {
    return c <= ' ' || std::string_view("/,*?[]\\").find(static_cast<char>(c)) != std::string::npos;
  };
  if (name.empty() || std::ranges::any_of(name, is_unfit)) {
    throw std::invalid_argument("operator name \"" + name +
                                R"(" must not be empty, or hold a space or any of / , * ? [ ] \)");
  }
}

bool overlap(const std::vector<DType>& a, const std::vector<DType>& b) {
  return std::ranges::find_first_of(a, b) != a.end();
}

auto uniform_layout(std::size_t inputs, std::size_t outputs, Domain range) {
  return [=](const Case& request) {
    const Operand operand{request.dtype, request.shape, range};
    return with_request({std::vector(inputs, operand), std::vector(outputs, operand)},
                        request.request);
  };
}

}  // namespace

void Library::add(Definition definition) {
  check_name(definition.name);
  if (!definition.layout || !definition.prepare) {
    throw std::invalid_argument("operator " + definition.name + " needs a layout and a prepare");
  }
  for (const Definition& other : definitions_) {
    if (other.name != definition.name) continue;
    if (overlap(other.forward_dtypes, definition.forward_dtypes) ||
        overlap(other.backward_dtypes, definition.backward_dtypes)) {
      throw std::invalid_argument("operator " + other.name + " is registered twice for one dtype");
    }
    if (other.parallel != definition.parallel) {
      throw std::invalid_argument("operator " + other.name + " is parallel for only some dtypes");
    }
  }
  definitions_.push_back(std::move(definition));
}

void Library::add_elementwise(const std::string& name, DType dtype, const ops::Kernel& kernel,
                              const std::shared_ptr<const void>& state) {
  // Plans point into the kernel, so it must not move with the definition.
  const auto kept = std::make_shared<const ops::Kernel>(kernel);
  add({.name = name,
       .forward_dtypes = {dtype},
       .requests = {Request::kNull, Request::kWrite, Request::kInplace, Request::kAdd},
       .parallel = true,
       .layout = uniform_layout(kernel.inputs, 1, kernel.domains[0]),
       .prepare = [kept, state](const Case& request, const ops::Engine& engine) {
         const ops::Call call{Pass::kForward, request.inputs, request.outputs};
         return prepare_plan(engine.plan(ops::elementwise_task(*kept, state, call, engine.isa())),
                             engine);
       }});
}

void Library::add_kernel(const std::string& name, DType dtype, const KernelOptions& options,
                         const Prepare& prepare) {
  if (options.inputs < 0 || options.outputs < 0) {
    throw std::invalid_argument("kernel " + name + " has a negative number of inputs or outputs");
  }
  add({.name = name,
       .forward_dtypes = {dtype},
       .parallel = options.parallel,
       .layout = uniform_layout(static_cast<std::size_t>(options.inputs),
                                static_cast<std::size_t>(options.outputs), options.range),
       .prepare = [prepare](const Case& request, const ops::Engine& engine) {
         Prepared prepared = prepare(request, engine);
         prepared.run = [run = std::move(prepared.run), team = engine.team()](std::int64_t count) {
           const int before = omp_get_max_threads();
           omp_set_num_threads(team);
           const std::unique_ptr<const int, void (*)(const int*)> restore(
               &before, [](const int* threads) { omp_set_num_threads(*threads); });
           return run(count);
         };
         return prepared;
       }});
}

}  // namespace opbench
