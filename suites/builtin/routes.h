#pragma once

#include <opbench/definition.h>

#include "opbench/ops/operator.h"

// The ways to run a case of a catalog operator on the CPU.
namespace opbench::builtin {

std::vector<std::string> backends_of(const ops::Operator& op);

// Throws Skip rather than time one back end under another's name.
Prepared prepare_on_cpu(const ops::Operator& op, const Case& request, const ops::Call& call,
                        const ops::Engine& engine);

}  // namespace opbench::builtin
