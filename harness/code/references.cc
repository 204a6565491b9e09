#include "harness/code/references.h"

#include <Zydis/Zydis.h>

#include <array>

namespace opbench::harness {
namespace {

// Returns how many bytes the instruction reads from memory, which is 0 for `lea` and for a store.
std::uint64_t bytes_loaded(const ZydisDecoder& decoder, const ZydisDecoderContext& context,
                           const ZydisDecodedInstruction& instruction) {
  std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands{};
  ZydisDecoderDecodeOperands(&decoder, &context, &instruction, operands.data(),
                             instruction.operand_count_visible);
  for (const ZydisDecodedOperand& operand : operands) {
    if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY &&
        (operand.actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0)
      return operand.size / 8;
  }
  return 0;
}

}  // namespace

std::vector<Reference> find_references(std::span<const char> code, std::uint64_t address) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  std::vector<Reference> found;
  for (std::uint64_t done = 0; done < code.size();) {
    ZydisDecoderContext context;
    ZydisDecodedInstruction now;
    // Bytes that are no instruction are compared as they are.
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder, &context, &code[done],
                                                    code.size() - done, &now))) {
      ++done;
      continue;
    }
    const std::uint64_t start = address + done;
    done += now.length;
    if ((now.attributes & ZYDIS_ATTRIB_IS_RELATIVE) == 0) continue;
    if (const auto& distance = now.raw.imm[0]; distance.is_relative != 0) {
      const std::uint64_t target = address + done + distance.value.u;
      if (target - address < code.size()) continue;
      found.push_back(
          {start + distance.offset, distance.size / 8U, target, Reference::Kind::kJump});
    } else {
      const std::uint64_t bytes = bytes_loaded(decoder, context, now);
      found.push_back({start + now.raw.disp.offset, now.raw.disp.size / 8U,
                       address + done + static_cast<std::uint64_t>(now.raw.disp.value),
                       bytes > 0 ? Reference::Kind::kLoad : Reference::Kind::kAddress, bytes});
    }
  }
  return found;
}

}  // namespace opbench::harness
