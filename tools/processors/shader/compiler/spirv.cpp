#include "processors/shader/compiler/spirv.h"

#include <algorithm>

namespace galley::shader {
namespace {

using enum spv::Op;

bool is_hlsl_annotation(const Instruction& instruction) {
    switch (instruction.op()) {
    case OpExtension: return instruction.text(1) == "SPV_GOOGLE_hlsl_functionality1";
    case OpDecorateString: return instruction.has(2, spv::Decoration::UserSemantic);
    case OpMemberDecorateString: return instruction.has(3, spv::Decoration::UserSemantic);
    case OpDecorateId: return instruction.has(2, spv::Decoration::CounterBuffer);
    default: return false;
    }
}

bool is_for_people(spv::Op op) {
    return op == OpName || op == OpMemberName || op == OpSource || op == OpSourceExtension ||
           op == OpModuleProcessed;
}

/// As much of the start of `text` as one instruction holds, in whole characters.
std::string_view take_piece(std::string_view& text) {
    std::size_t length = std::min<std::size_t>(text.size(), 4 * 65'000);
    while (length < text.size() && (static_cast<std::uint8_t>(text[length]) & 0xC0) == 0x80)
        --length;
    return std::exchange(text, text.substr(length)).substr(0, length);
}

} // namespace

std::vector<Instruction> instructions_of(std::span<const std::uint32_t> code) {
    std::vector<Instruction> all;
    all.reserve(code.size() / 4);
    for (code = code.subspan(spirv_header_length); !code.empty();) {
        all.push_back({code.first(code[0] >> spv::WordCountShift)});
        code = code.subspan(all.back().words.size());
    }
    return all;
}

void append(Spirv& code, const Instruction& instruction) {
    code.insert(code.end(), instruction.words.begin(), instruction.words.end());
}

void append(Spirv& code, spv::Op op, std::initializer_list<std::uint32_t> operands,
            std::optional<std::string_view> text) {
    const std::size_t start = code.size();
    code.push_back(0);
    code.insert(code.end(), operands);
    if (text) {
        const std::size_t text_start = code.size();
        code.resize(text_start + text->size() / 4 + 1);
        std::ranges::copy(*text, reinterpret_cast<char*>(&code[text_start]));
    }
    code[start] = static_cast<std::uint32_t>((code.size() - start) << spv::WordCountShift) |
                  static_cast<std::uint32_t>(op);
}

Spirv stripped(const Spirv& code, bool keeps_names) {
    Spirv result(code.begin(), code.begin() + spirv_header_length);
    result.reserve(code.size());
    for (const Instruction& instruction : instructions_of(code)) {
        if (is_hlsl_annotation(instruction)) continue;
        if (keeps_names || !is_for_people(instruction.op())) append(result, instruction);
    }
    return result;
}

void renumber_bindings(Spirv& code,
                       FunctionRef<std::uint32_t(std::uint32_t id, std::uint32_t binding)> number) {
    for (const Instruction& instruction : instructions_of(code)) {
        if (instruction.op() != OpDecorate || !instruction.has(2, spv::Decoration::Binding))
            continue;
        const auto start = static_cast<std::size_t>(instruction.words.data() - code.data());
        code[start + 3] = number(instruction[1], instruction[3]);
    }
}

Spirv with_real_places(std::span<const std::uint32_t> code, std::span<const DebugFile> files,
                       std::span<const DebugPlace> places) {
    Spirv result(code.begin(), code.begin() + spirv_header_length);
    const std::uint32_t first_name = code[spirv_bound];
    result[spirv_bound] += static_cast<std::uint32_t>(files.size());
    for (const Instruction& instruction : instructions_of(code)) {
        if (instruction.op() == OpSource) {
            for (std::uint32_t file = 0; file < files.size(); ++file) {
                std::string_view text = files[file].text;
                append(result, OpString, {first_name + file}, files[file].name);
                append(result, OpSource, {instruction[1], instruction[2], first_name + file},
                       take_piece(text));
                while (!text.empty()) append(result, OpSourceContinued, {}, take_piece(text));
            }
        } else if (instruction.op() == OpLine) {
            const std::size_t line = std::clamp<std::size_t>(instruction[2], 1, places.size());
            const auto [file, position] = places[line - 1];
            append(result, OpLine, {first_name + file, position.line, position.column});
        } else if (instruction.op() != OpSourceContinued) {
            append(result, instruction);
        }
    }
    return result;
}

} // namespace galley::shader
