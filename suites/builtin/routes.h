#pragma once

#include <opbench/definition.h>

#include "opbench/ops/operator.h"

// A case of a catalog operator can run on the CPU in these ways.
namespace opbench::builtin {

std::vector<std::string> backends_of(const ops::Operator& op);

// Throws Skip rather than time one back end under another's name.
Prepared prepare_on_cpu(const ops::Operator& op, const Case& request, const ops::Call& call,
                        const ops::Engine& engine);

}  // namespace opbench::builtin
