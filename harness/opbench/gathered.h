#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "opbench/definition.h"

namespace opbench {

// This gives a case row-major copies of the inputs that have other strides.
class Gathered {
 public:
  // The copies are made under the engine's mode, and once at first.
  Gathered(Case& request, const ops::Engine& engine);

  // Makes the copies again. Returns the number of threads that it used.
  int renew();

 private:
  std::deque<ops::Tensor> copies_;
  std::vector<ops::Plan> plans_;
};

// Prepares a case. If the definition cannot take the inputs as they lie, each call copies them
// first, as a framework would have to.
Prepared prepare_at_any_strides(const Definition& definition, Case request,
                                const ops::Engine& engine);

}  // namespace opbench
