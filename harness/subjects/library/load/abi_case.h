#pragma once

#include <vector>

#include <opbench/attribute.h>

#include "harness/names.h"
#include "harness/subjects/library/load/tensors.h"
#include "opbench/abi.h"

namespace opbench::harness {

// This holds a case in the C interface's form, with its lists. `params` must outlive it.
class AbiCase {
 public:
  explicit AbiCase(const Parameters& params, const Tensors& tensors = {});
  AbiCase(const AbiCase&) = delete;
  AbiCase& operator=(const AbiCase&) = delete;

  const opbench_case* get() const { return &case_; }

 private:
  Attributes attributes_;
  std::vector<opbench_attribute> abi_attributes_;
  std::vector<const opbench_attribute*> attribute_list_;
  std::vector<opbench_operand> operands_;
  std::vector<const opbench_operand*> operand_list_;
  opbench_case case_;
};

inline double density_of(const Parameters& params) {
  return parse_number<double>(params["density"]).value_or(0);
}

}  // namespace opbench::harness
