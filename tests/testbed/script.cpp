#include "testbed/script.h"

#include "documents/text_file.h"

#include <galley/core/text.h>

#include <charconv>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <random>
#include <thread>

namespace galley::testbed {
namespace {

using namespace std::chrono_literals;

enum class Role : std::uint8_t { guessed, plain, bold, faint };
void describe(EnumType<Role>& type) {
    type.name("BedRole").value("auto", Role::guessed).value("plain", Role::plain);
    type.value("bold", Role::bold).value("faint", Role::faint);
}

struct BedSettings {
    Role role = Role::guessed;
    std::uint32_t flavor = 0;
};
void describe(StructType<BedSettings>& type) {
    type.name("BedSettings")
        .field("role", &BedSettings::role, "What the script is for.")
        .field("flavor", &BedSettings::flavor, "Any number.");
}

constexpr TypeCode bed_code = "BED";
constexpr std::size_t deepest_include = 8;

/// Takes what precedes the first `separator` off `text`.
std::string_view take(std::string_view& text, char separator = ' ') {
    const std::string_view first = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(text.size(), first.size() + 1));
    return first;
}

std::size_t number_in(std::string_view text) {
    std::size_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

TypeCode type_code(std::string_view word, TypeCode otherwise) {
    if (word.size() == otherwise.letters.size()) word.copy(otherwise.letters.data(), word.size());
    return otherwise;
}

Result<StepOutput> reverse_words(std::span<const Bytes> inputs, JobSystem& /*jobs*/) {
    const std::string_view words = text_of(inputs[0]);
    if (current_observer().on_step) current_observer().on_step(words);
    StepOutput output = {Buffer(inputs[0].rbegin(), inputs[0].rend())};
    if (words.find('!') != words.npos)
        output.diagnostics.push_back({.severity = Severity::warning, .message = "the step frowns"});
    return output;
}

/// False if `directive` is not one of those that go behind the engine's back.
bool misbehave(std::string_view directive, std::string_view words) {
    if (directive == "sleep") {
        std::this_thread::sleep_for(std::chrono::milliseconds(number_in(words)));
    } else if (directive == "crash") {
        (void)std::fputs(std::string(words).c_str(), stderr);
        (void)std::signal(SIGSEGV, SIG_DFL); // a sanitizer would turn it into an exit
        (void)std::raise(SIGSEGV);
    } else if (directive == "hang") {
        while (true) std::this_thread::sleep_for(1s);
    } else if (directive == "runaway") {
        // It stops growing in the end, so that a broken limit fails a test and not the machine.
        std::vector<Buffer> blocks(1024);
        for (Buffer& block : blocks) block.assign(std::size_t{1} << 20, 1);
        while (true) std::this_thread::sleep_for(1s);
    } else if (directive == "write") {
        const std::string file(take(words));
        std::ofstream(file) << words;
    } else if (directive == "await") {
        while (!std::filesystem::exists(words)) std::this_thread::sleep_for(2ms);
    } else {
        return directive.empty() || directive == "#" || directive == "memory";
    }
    return true;
}

class Script {
public:
    explicit Script(Context& context) : context_(context) {}

    Result<void> run() {
        if (text_of(context_.source()) == "nothing") return {};
        GALLEY_TRY(run_file("", context_.source()));
        context_.emit("", bed_code, to_buffer(bytes_of(text_)));
        return {};
    }

private:
    Result<void> run_file(std::string_view path, Bytes content);
    Result<void> run_line(std::string_view directive, std::string_view words);
    [[nodiscard]] std::optional<std::string> fact(std::string_view directive,
                                                  std::string_view words);
    Result<void> include(std::string_view path, bool is_optional);
    Result<void> search(std::string_view words);
    Result<void> require(std::string_view words);
    Result<void> refer(std::string_view words);
    Result<void> memoize(std::string_view words);
    [[nodiscard]] Reference reference(std::string_view word) const;
    Result<void> add(std::string_view line);
    Result<void> report(Severity severity, std::string_view message);

    Context& context_;
    std::string text_;
    std::vector<std::pair<std::string, Position>> places_; ///< the source's, then each include's
};

Result<void> Script::run_file(std::string_view path, Bytes content) {
    GALLEY_LET(const std::string decoded, decode_text(content));
    places_.emplace_back(path, Position{0, 1});
    for (std::string_view lines = decoded; !lines.empty();) {
        ++places_.back().second.line;
        std::string_view words = take(lines, '\n');
        const std::string_view directive = take(words);
        if (Result<void> done = run_line(directive, words); !done)
            return Error{done.error().code, done.error().message, places_.front().second};
    }
    places_.pop_back();
    return {};
}

Result<void> Script::run_line(std::string_view directive, std::string_view words) {
    if (const std::optional<std::string> line = fact(directive, words)) return add(*line);
    if (directive == "include") return include(words, false);
    if (directive == "optional") return include(words, true);
    if (directive == "search") return search(words);
    if (directive == "require") return require(words);
    if (directive == "refer") return refer(words);
    if (directive == "memoize") return memoize(words);
    if (directive == "warning") return report(Severity::warning, words);
    if (directive == "error") return report(Severity::error, words);
    if (directive == "emit") {
        const std::string_view fragment = take(words);
        context_.emit(fragment, type_code(words, bed_code), to_buffer(bytes_of(text_)));
        text_.clear();
        return {};
    }
    if (misbehave(directive, words)) return {};
    return Error{ErrorCode::invalid, concat("there is no directive '", directive, '\'')};
}

std::optional<std::string> Script::fact(std::string_view directive, std::string_view words) {
    if (directive == "text") return std::string(words);
    if (directive == "pad") return std::string(number_in(words), '.');
    if (directive == "name") return std::string(context_.source_name());
    if (directive == "code") return current_build().code_hash;
    if (directive == "limit") return concat(context_.limits().entities);
    if (directive == "look") return context_.find(words).value_or(Found{"nothing"}).path;
    if (directive == "random") return concat(std::random_device()());
    if (directive == "settings") {
        return concat(context_.section("bed").find("role")->as_string().value_or(""), ' ',
                      context_.settings<BedSettings>("bed").flavor);
    }
    if (directive == "types") {
        std::string names;
        for (const std::string& name : context_.type_names()) names += name + ' ';
        return names;
    }
    if (directive != "type") return std::nullopt;
    const TypeInfo* type = context_.type(words);
    return type != nullptr ? type->definition.hex() : "no such type";
}

Result<void> Script::include(std::string_view path, bool is_optional) {
    if (places_.size() > deepest_include) return Error{ErrorCode::invalid, "includes go too deep"};
    const Result<Bytes> content = context_.read(path);
    if (content) return run_file(path, *content);
    if (is_optional && content.error().code == ErrorCode::not_found) return {};
    return content.error();
}

Result<void> Script::search(std::string_view words) {
    const std::string_view name = take(words);
    std::vector<std::string> folders;
    while (!words.empty()) folders.emplace_back(take(words));
    const std::optional<Found> found = context_.find(name, folders);
    if (!found) return Error{ErrorCode::not_found, concat("cannot find '", name, '\'')};
    if (!found->exact)
        GALLEY_TRY(report(Severity::warning, concat('\'', name, "' means '", found->path, '\'')));
    return include(found->path, false);
}

Result<void> Script::require(std::string_view words) {
    GALLEY_LET(const Bytes payload, context_.require(reference(words)));
    text_ += text_of(payload);
    return {};
}

Result<void> Script::refer(std::string_view words) {
    const Reference asset = reference(take(words));
    const TypeCode type = type_code(take(words), any_type);
    const EdgeKind kind = words == "soft"          ? EdgeKind::soft
                          : words == "client_only" ? EdgeKind::client_only
                                                   : EdgeKind::hard;
    GALLEY_LET(const AssetUri address, context_.refer(asset, type, kind));
    return add(address.text());
}

Result<void> Script::memoize(std::string_view words) {
    const Bytes input = bytes_of(words);
    GALLEY_LET(const StepOutput output, context_.memoize({"reverse", reverse_words}, {&input, 1}));
    for (const Diagnostic& diagnostic : output.diagnostics)
        GALLEY_TRY(report(diagnostic.severity, diagnostic.message));
    return add(text_of(output.bytes));
}

Reference Script::reference(std::string_view word) const {
    const std::string_view path = take(word, '#');
    return {std::string(path), std::string(word), places_.front().second};
}

Result<void> Script::add(std::string_view line) {
    text_ += concat(line, '\n');
    return {};
}

Result<void> Script::report(Severity severity, std::string_view message) {
    const auto& [file, position] = places_.back();
    context_.report({severity, file, position, std::string(message)});
    return {};
}

std::uint64_t estimate_memory(Bytes head, std::uint64_t size, const DataNode& /*settings*/) {
    for (std::string_view lines = text_of(head); !lines.empty();) {
        std::string_view words = take(lines, '\n');
        if (take(words) == "memory") return number_in(words) << 20;
    }
    return size;
}

Result<std::vector<WrittenPath>> list_paths(const SourceToList& source) {
    GALLEY_LET(const std::string decoded, decode_text(source.bytes));
    std::vector<WrittenPath> paths;
    std::string_view lines = decoded;
    for (std::uint32_t line = 1; !lines.empty(); ++line) {
        std::string_view words = take(lines, '\n');
        const std::string_view directive = take(words);
        if (directive == "refer") words = take(words);
        if (directive != "refer" && directive != "require") continue;
        const std::string path(take(words, '#'));
        const auto column = static_cast<std::uint32_t>(directive.size() + 2);
        if (!path.empty()) paths.push_back({path, {line, column}, path});
    }
    return paths;
}

std::string_view guess_role(std::string_view name) {
    return name.find("_bold") != name.npos ? "bold" : "plain";
}

} // namespace

Handler script_handler() {
    return {.name = "bed",
            .version = current_build().version,
            .code_hash = current_build().code_hash,
            .extensions = {"bed"},
            .shared_extensions = {"cfg"},
            .claims = [](Bytes head) { return text_of(head).starts_with("# script"); },
            .settings = {{"bed", &type_of<BedSettings>()}},
            .types = {{bed_code, 3, sha256(bytes_of("lines of text"))}, raw_type()},
            .shares_equal_outputs = true,
            .no_output_means = "it says nothing",
            .process = [](Context& context) { return Script(context).run(); },
            .estimate_memory = estimate_memory,
            .guess_role = guess_role,
            .list_paths = list_paths};
}

} // namespace galley::testbed
