// A plugin in C++ whose processor makes one call of the context for each line of an `.errand` file,
// and emits the answers.

#include <galley/core/text.h>
#include <galley/extension/extension.h>

#include <atomic>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace {

using namespace galley;
using extension::Context;

struct ErrandSettings {
    std::string greeting = "hello";
};

void describe(StructType<ErrandSettings>& type) {
    type.name("ErrandSettings").field("greeting", &ErrandSettings::greeting, "What `greet` says.");
}

struct Parcel {
    AssetRef<void> content;
};

void describe(StructType<Parcel>& type) {
    type.name("Parcel").field("content", &Parcel::content, "Any asset.");
}

/// Leaves a mark outside the project, so that a test sees whether it has run.
Result<Buffer> reverse(std::span<const Bytes> inputs, std::vector<Diagnostic>& warnings) {
    std::ofstream(std::getenv("TESTBED_LOG"), std::ios::app) << "step\n";
    if (text_of(inputs[0]) == "bad")
        return Error{.message = "the step refuses", .position = {9, 9}};
    warnings.push_back({.severity = Severity::warning, .message = "it is backwards"});
    return Buffer(inputs[0].rbegin(), inputs[0].rend());
}

Result<std::string> as_text(const Result<Bytes>& bytes) {
    if (!bytes) return bytes.error();
    return std::string(text_of(*bytes));
}

std::string sum_below(Context& context, std::size_t count) {
    std::atomic<std::size_t> sum = 0;
    context.parallel_for(count, 7, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) sum += i;
    });
    return concat(sum.load());
}

Result<std::string> ask(Context& context, const std::string& verb, const std::string& word) {
    const Bytes input = bytes_of(word);
    if (verb == "name") return std::string(context.source_name());
    if (verb == "greet") return context.settings<ErrandSettings>().greeting;
    if (verb == "read") return as_text(context.read(word));
    if (verb == "require") return as_text(context.require({word}));
    if (verb == "memoize") return as_text(context.memoize("reverse", reverse, {&input, 1}));
    if (verb == "sum") return sum_below(context, std::stoul(word));
    if (verb == "cpu") return std::string(context.cpu_class());
    if (verb == "copy")
        return as_text(context.run_tool({"cp", {"in.txt", "out.txt"}, "in.txt", "out.txt", input}));
    if (verb == "find") {
        const auto found = context.find(word, {{"game:/shared"}});
        return found ? concat(found->path, found->exact ? "" : " mended") : "nothing";
    }
    if (verb == "list") {
        GALLEY_LET(const auto paths, context.list("shared/", word));
        return concat(paths.size(), ' ', paths.empty() ? "" : paths.back());
    }
    if (verb == "type") {
        GALLEY_LET(const DataNode schema, context.type(word));
        return schema.members().back().value.find("fields")->members().back().key;
    }
    if (verb == "refer") {
        GALLEY_LET(const auto address, context.refer({word, "", {3, 4}}, "LOU", EdgeKind::soft));
        return std::string(address);
    }
    if (verb == "parcel") {
        GALLEY_TRY(context.emit_data("parcel", Parcel{{word}}));
        return "sent";
    }
    if (verb != "warn") throw std::runtime_error("no such errand");
    context.report({Severity::warning, word, {2, 3}, "look here", {"a note"}, "some help"});
    return "warned";
}

Result<void> run_errands(Context& context) {
    std::istringstream lines{std::string(text_of(context.source()))};
    std::string answers;
    for (std::string verb, word; lines >> verb >> word;) {
        GALLEY_LET(const std::string answer, ask(context, verb, word));
        answers += answer + '\n';
    }
    context.emit("", "RAW", bytes_of(answers));
    return {};
}

} // namespace

GALLEY_EXTENSION(registrar) {
    registrar.add_types<Parcel>();
    registrar.add_processor({.name = "errand",
                             .extensions = {"errand"},
                             .emits = {"RAW", "DAT"},
                             .settings = &type_of<ErrandSettings>(),
                             .process = run_errands});
}
