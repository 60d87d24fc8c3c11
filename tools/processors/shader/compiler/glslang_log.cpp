#include "processors/shader/compiler/glslang_log.h"

#include "documents/text_file.h"
#include "processors/shader/shader_tokens.h"

#include <galley/core/text.h>

#include <algorithm>
#include <charconv>

namespace galley::shader {
namespace {

using Words = std::span<const std::string_view>;

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    while (!text.empty()) {
        parts.push_back(text.substr(0, text.find(separator)));
        text.remove_prefix(std::min(parts.back().size() + 1, text.size()));
    }
    return parts;
}

bool take(std::string_view& text, std::string_view start) {
    if (!text.starts_with(start)) return false;
    text.remove_prefix(start.size());
    return true;
}

/// `ERROR: 0:12: 'subject' : reason`, of which any part but the reason may be missing.
struct Entry {
    Severity severity = Severity::warning;
    std::uint32_t line = 0;
    std::string_view subject = {};
    std::string_view reason = {};
};

std::optional<Entry> entry_of(std::string_view text) {
    Entry entry;
    for (const std::string_view start :
         {"ERROR: ", "error: ", "INTERNAL ERROR: ", "UNIMPLEMENTED: "}) {
        if (take(text, start)) entry.severity = Severity::error;
    }
    if (entry.severity != Severity::error && !take(text, "WARNING: ") && !take(text, "warning: ") &&
        !text.starts_with("Missing functionality")) {
        return std::nullopt;
    }
    if (take(text, "0:")) {
        std::from_chars(text.data(), text.data() + text.size(), entry.line);
        text.remove_prefix(text.find(' ') + 1);
    }
    if (text.starts_with("Linking ")) text.remove_prefix(text.find(": ") + 2);
    if (const std::size_t end = text.find("' : "); text.starts_with('\'') && end != text.npos) {
        entry.subject = text.substr(1, end - 1);
        take(entry.subject, "__BI_"); // before the name of a built-in method
        text.remove_prefix(end + 4);
    }
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    entry.reason = text.substr(0, text.find_last_not_of(" .") + 1);
    // glslang's HLSL parser gives up at some tokens without a word, and only the linker notices.
    if (text.find("Entry point not found") != text.npos) entry.severity = Severity::error;
    return entry;
}

/// A part of HLSL that glslang does not have, and the words that give it away.
struct Gap {
    std::string_view feature;
    std::string_view words;
    bool is_reserved = false; ///< no program could mean anything else by them
    std::string_view help = {};
};

constexpr std::string_view use_glsl = "write this stage in GLSL, which has it";

constexpr Gap gaps[] = {
    {"templates", "template typename", true, "write an overload for each type, or a macro"},
    {"operator overloading", "operator", true, "write a function"},
    {"enumerations", "enum", true, "use static const uint"},
    {"interfaces", "interface", true},
    {"type aliases with 'using'", "using", true, "use typedef"},
    {"sizeof", "sizeof", true},
    {"effects", "technique technique10 technique11", true},
    {"ray tracing", "RaytracingAccelerationStructure RayQuery RayDesc TraceRay", true, use_glsl},
    {"descriptor heaps", "ResourceDescriptorHeap SamplerDescriptorHeap", true,
     "declare an array without a size, such as Texture2D textures[]"},
    {"rasterizer ordered views",
     "RasterizerOrderedBuffer RasterizerOrderedByteAddressBuffer RasterizerOrderedStructuredBuffer "
     "RasterizerOrderedTexture2D RasterizerOrderedTexture2DArray RasterizerOrderedTexture3D",
     true, use_glsl},
    {"sampler feedback", "FeedbackTexture2D FeedbackTexture2DArray", true},
    {"DXC's inline SPIR-V and buffer pointers",
     "RawBufferLoad RawBufferStore BufferPointer SpirvType", true, use_glsl},
    {"types with their size in their name",
     "float16_t float16_t2 float16_t3 float16_t4 int16_t uint16_t float32_t float32_t2 float32_t3 "
     "float32_t4 int32_t uint32_t uint32_t2 uint32_t3 uint32_t4 float64_t int64_t",
     false, "use float, int and uint; or half and min16int with shader.half_types = true"},
    {"NonUniformResourceIndex", "NonUniformResourceIndex", false, use_glsl},
    {"this intrinsic of a later shader model",
     "WaveMatch WaveMultiPrefixSum WaveMultiPrefixProduct WaveMultiPrefixCountBits IsHelperLane "
     "QuadAny QuadAll GetAttributeAtVertex dot2add dot4add_u8packed dot4add_i8packed pack_u8 "
     "pack_s8 unpack_u8u32 unpack_s8s32 SampleCmpLevel SampleCmpBias SampleCmpGrad GatherRaw "
     "CheckAccessFullyMapped",
     false, use_glsl},
};

constexpr Gap typed_loads = {"Load<T> and Store<T>", {}, false, "use Load4 with asfloat"};
constexpr Gap nested_textures = {
    "textures in an array of arrays", {}, false, "use an array of one dimension"};
constexpr Gap bit_fields = {"bit fields", {}, false, "use shifts and masks"};

constexpr std::string_view thin_matrices = "matrices with one row or column";
constexpr std::string_view own_variable = "declare each texture and sampler as a global of its own";

/// Those that only the validator notices. `words` are a part of its complaint.
constexpr Gap late_gaps[] = {
    {thin_matrices, "Illegal number of components (1)", false, "use a vector"},
    {"resources in a uniform structure", "StandaloneSpirv-UniformConstant-04655", false,
     own_variable},
    {"resources in a cbuffer", "must not contain an invalid opaque type", false, own_variable},
    {"Direct3D 9's samplers", "Expected Sampled Image to be of type", false,
     "use Texture2D with a SamplerState"},
    {thin_matrices, "Matrix types can only be parameterized", false, "use a vector"},
};

Diagnostic refusal_of(const Gap& gap) {
    return {.message =
                concat("this is HLSL that the compiler, glslang, does not support: ", gap.feature),
            .help = std::string(gap.help)};
}

/// The gap that explains an error at `words[at]`, which is moved to the word that tells.
const Gap* gap_at(const Entry& entry, Words words, std::size_t& at) {
    if (entry.reason == "unable to find texture symbol") return &nested_textures;
    const auto word = [&](std::size_t i) { return i < words.size() ? words[i] : ""; };
    const auto is_end = [&](std::size_t i) { return word(i).find_first_of(";{}") == 0; };
    std::size_t first = at, end = at + 1;
    while (first > 0 && !is_end(first - 1)) --first;
    while (end < words.size() && !is_end(end - 1)) ++end;
    for (const Gap& gap : gaps) {
        const std::vector<std::string_view> telling = split(gap.words, ' ');
        for (std::size_t i = first; i < end; ++i) {
            if ((gap.is_reserved || i == at) && std::ranges::count(telling, words[i]) != 0) {
                at = i;
                return &gap;
            }
        }
    }
    if ((word(at) == "Load" || word(at) == "Store") && word(at + 1) == "<") return &typed_loads;
    const bool is_width = word(at).find_first_of("123456789") == 0 && word(at - 1) == ":";
    return is_width && at == first + 3 ? &bit_fields : nullptr;
}

/// glslang tells where it was when it noticed, which may be some way past the word that it names.
std::size_t place_of(const Entry& entry, Words words) {
    const std::size_t noticed = std::min<std::size_t>(entry.line, words.size()) - 1;
    if (entry.reason == "Expected" || !is_identifier(entry.subject)) return noticed;
    for (std::size_t at = std::min(noticed + 2, words.size()); at-- > 0;) {
        if (words[at] == entry.subject) return at;
        if (at + 1 < noticed && (words[at] == ";" || words[at] == "{")) break;
    }
    return noticed;
}

std::string message_of(const Entry& entry) {
    if (entry.reason == "Expected") {
        if (entry.subject.size() <= 2) return concat("expected '", entry.subject, "'");
        return concat("expected ", entry.subject);
    }
    if (entry.subject.empty()) return std::string(entry.reason);
    return concat("'", entry.subject, "': ", entry.reason);
}

Diagnostic diagnostic_of(const Entry& entry, Words words, const CompileOptions& options) {
    Diagnostic diagnostic = {.severity = entry.severity, .message = message_of(entry)};
    if (entry.line == 0) {
        const auto named = std::ranges::find(words, entry.subject);
        if (!entry.subject.empty() && named != words.end()) {
            diagnostic.position.line = static_cast<std::uint32_t>(named - words.begin() + 1);
        }
        return diagnostic;
    }
    std::size_t at = place_of(entry, words);
    const bool is_error = entry.severity == Severity::error;
    if (is_error && static_cast<std::uint8_t>(words[at][0]) >= 0x80) {
        const std::string_view stray = name_of_stray(words[at]);
        diagnostic.message = concat(stray.empty() ? words[at] : stray, " cannot stand in code");
    } else if (const Gap* gap = is_error && options.language == ShaderLanguage::hlsl
                                    ? gap_at(entry, words, at)
                                    : nullptr) {
        diagnostic = refusal_of(*gap);
    } else if (entry.reason == "Expected" && entry.subject == ";" && at > 0) {
        const std::string_view before = words[--at];
        diagnostic.message = before == "return" ? "expected an expression after 'return'"
                                                : concat("expected ';' after '", before, "'");
    }
    diagnostic.position.line = static_cast<std::uint32_t>(at + 1);
    return diagnostic;
}

} // namespace

bool read_glslang_log(std::string_view log, bool has_succeeded, std::string_view text,
                      const CompileOptions& options, std::vector<Diagnostic>& diagnostics) {
    std::vector<std::string_view> words;
    const std::vector<std::string_view> lines = split(log, '\n');
    for (std::size_t i = 0; i < lines.size(); ++i) {
        std::optional<Entry> entry = entry_of(lines[i]);
        if (!entry) continue;
        if (entry->reason.ends_with(':') && i + 1 < lines.size()) {
            // The linker names a function on the next line, as `    name(f1;`.
            entry->reason.remove_suffix(1);
            const std::string_view signature = lines[i + 1].substr(0, lines[i + 1].find('('));
            entry->subject = signature.substr(signature.rfind(' ') + 1);
        }
        if (words.empty()) words = split(text, '\n');
        diagnostics.push_back(diagnostic_of(*entry, words, options));
        if (entry->severity == Severity::error) return false;
    }
    if (!has_succeeded) diagnostics.push_back({.message = concat("the compiler failed: ", log)});
    return has_succeeded;
}

Diagnostic explain_invalid_code(const Error& complaint, const CompileOptions& options) {
    Diagnostic diagnostic = to_diagnostic(complaint, "");
    if (options.language != ShaderLanguage::hlsl) return diagnostic;
    const auto says = [&](std::string_view words) {
        return complaint.message.find(words) != std::string::npos;
    };
    for (const Gap& gap : late_gaps) {
        if (says(gap.words)) return refusal_of(gap);
    }
    if (options.environment == ShaderEnvironment::vulkan1_0 && says("is not aligned")) {
        diagnostic.help = "Vulkan 1.0 cannot pack a buffer as HLSL does; put the larger members "
                          "first, or raise shader.environment";
    }
    return diagnostic;
}

} // namespace galley::shader
