// Reading and editing SPIR-V that our own compiler has made, and that is therefore well-formed.

#pragma once

#include "processors/shader/compiler/compiler.h"

#include <glslang/SPIRV/spirv.hpp11>

namespace galley::shader {

/// One instruction of a module.
struct Instruction {
    std::span<const std::uint32_t> words; ///< the first has the length and the opcode

    [[nodiscard]] spv::Op op() const { return static_cast<spv::Op>(words[0] & spv::OpCodeMask); }

    /// Counted from 1; 0 if there is no such operand.
    [[nodiscard]] std::uint32_t operator[](std::size_t operand) const {
        return operand < words.size() ? words[operand] : 0;
    }

    /// Whether an operand is that enumerator.
    template <class Enum>
    [[nodiscard]] bool has(std::size_t operand, Enum value) const {
        return (*this)[operand] == static_cast<std::uint32_t>(value);
    }

    /// The string that starts at an operand.
    [[nodiscard]] std::string_view text(std::size_t operand) const {
        const std::string_view rest = text_of(bytes_of(words.subspan(operand)));
        return rest.substr(0, rest.find('\0'));
    }
};

/// The words before a module's first instruction.
inline constexpr std::size_t spirv_header_length = 5;

/// Which of those is the bound of its ids.
inline constexpr std::size_t spirv_bound = 3;

/// All of them, in order.
[[nodiscard]] std::vector<Instruction> instructions_of(std::span<const std::uint32_t> code);

/// Adds a copy to the end of `code`.
void append(Spirv& code, const Instruction& instruction);

/// Adds a new instruction, whose last operand is `text` if there is one.
void append(Spirv& code, spv::Op op, std::initializer_list<std::uint32_t> operands,
            std::optional<std::string_view> text = {});

/// Without the semantics of HLSL, which would ask the driver for an extension; and without names
/// unless it `keeps_names`.
[[nodiscard]] Spirv stripped(const Spirv& code, bool keeps_names);

/// Sets the binding of each resource to what `number` makes of its id and its present binding.
void renumber_bindings(Spirv& code,
                       FunctionRef<std::uint32_t(std::uint32_t id, std::uint32_t binding)> number);

/// A file that debug information names and holds.
struct DebugFile {
    std::string_view name;
    std::string_view text;
};

/// Where a line of the compiler's input really is.
struct DebugPlace {
    std::uint32_t file = 0;
    Position position = {};
};

/// `code`, whose line N is at `places[N - 1]`, with those places and the text of `files`.
[[nodiscard]] Spirv with_real_places(std::span<const std::uint32_t> code,
                                     std::span<const DebugFile> files,
                                     std::span<const DebugPlace> places);

} // namespace galley::shader
