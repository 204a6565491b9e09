#pragma once

#include <vector>

#include "harness/load/library.h"
#include "opbench/abi.h"

namespace opbench::harness {

// A case in the interface's form, with the lists that it points to. `axes` must outlive it.
class AbiCase {
 public:
  explicit AbiCase(const Axes& axes, const Tensors& tensors = {});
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

}  // namespace opbench::harness
