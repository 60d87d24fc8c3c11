#include "cook/external_tools.h"

#include "cook/project/stamped_file.h"
#include "os/path.h"
#include "os/program.h"
#include "os/system.h"

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>
#include <galley_internal/core/file.h>

namespace galley {
namespace {

bool is_file_name(std::string_view name) {
    return !name.empty() && name.find_first_of("/\\") == name.npos;
}

Digest key_of(const ToolCall& call, const Digest& program) {
    Buffer words = to_buffer(bytes_of("galley tool 1"));
    ByteWriter out(words);
    out.value(program);
    out.value(sha256(call.input));
    out.text(call.input_name);
    out.text(call.output_name);
    for (const std::string& argument : call.arguments) out.text(argument);
    return sha256(words);
}

/// A distribution may build a program as a thin shell around a library of the same name.
Result<Digest> hash_with_own_library(const std::string& path, std::string_view name) {
    GALLEY_LET(const Buffer content, read_file(path));
    Sha256 hash;
    hash.update(content);
    const std::string library = concat("lib", name);
    if (text_of(content).find(concat('\0', library)) == std::string_view::npos)
        return hash.finish();
    // Without a loader to ask, as on some systems, the program's own file is all that is known.
    if (const auto paths = libraries_of(path, library)) {
        for (const std::string& loaded : *paths) {
            GALLEY_LET(const Buffer code, read_file(loaded));
            hash.update(code);
        }
    }
    return hash.finish();
}

} // namespace

std::string ExternalTools::place_of(std::string_view name) {
    if (!name.starts_with('$')) return is_file_name(name) ? find_program(name).value_or("") : "";
    const std::optional<std::string> value = find_variable(std::string(name.substr(1)));
    return value ? sha256(bytes_of(*value)).hex() : "";
}

/// Empty for a variable, and for a program that is not in `PATH`.
std::string ExternalTools::file_for(const std::string& name) const {
    if (name.starts_with('$')) return {};
    return is_file_name(name) ? place_of(name) : normal_path(join_path(root_, name));
}

Result<ExternalTools::Program> ExternalTools::locate(const std::string& name) const {
    if (name.starts_with('$')) {
        const std::optional<Digest> value = Digest::from_hex(place_of(name));
        if (!value) return Error{ErrorCode::not_found, concat(name, " is not set")};
        return Program{.hash = *value};
    }
    const StampedFile file = StampedFile::settled(file_for(name));
    if (!file.existed()) {
        return Error{ErrorCode::not_found, is_file_name(name)
                                               ? concat("there is no program '", name, "' in PATH")
                                               : concat("there is no file ", normal_path(name))};
    }
    GALLEY_LET(const Digest hash, hash_with_own_library(file.path, name_of_file(name)));
    return Program{file.path, file.stamp, hash};
}

Result<ExternalTools::Program> ExternalTools::program_named(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    auto entry = programs_.find(name);
    if (entry == programs_.end()) entry = programs_.emplace(name, locate(name)).first;
    return entry->second;
}

std::vector<std::string> ExternalTools::names() const {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> names;
    names.reserve(programs_.size());
    for (const auto& [name, program] : programs_) names.push_back(name);
    return names;
}

std::vector<std::string> ExternalTools::look_again(bool thorough) {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> changed;
    for (auto& [name, known] : programs_) {
        if (known && !thorough && file_for(name) == known->path) {
            const Result<FileStatus> status = file_status(known->path);
            if (status && status->stamp == known->stamp) continue;
        }
        Result<Program> now = locate(name);
        const bool is_same = now && known
                                 ? now->hash == known->hash
                                 : !now && !known && now.error().code == known.error().code;
        if (!is_same) changed.push_back(name);
        known = std::move(now);
    }
    return changed;
}

Result<Digest> ExternalTools::hash_of(const std::string& program) {
    GALLEY_LET(const Program found, program_named(program));
    return found.hash;
}

std::string ExternalTools::path_of(const std::string& name) {
    const Result<Program> found = program_named(name);
    return found ? found->path : "";
}

bool ExternalTools::is_unchanged(const std::string& name) {
    const Result<Program> found = program_named(name);
    return StampedFile{file_for(name), found ? found->stamp : FileStamp()}.is_current();
}

Result<Buffer> ExternalTools::run_in(const std::string& folder, const Program& program,
                                     const ToolCall& call) const {
    std::vector<std::string> arguments = call.arguments;
    for (std::string& argument : arguments) {
        if (argument == call.input_name || argument == call.output_name)
            argument = join_path(folder, argument);
    }
    GALLEY_TRY(replace_file(join_path(folder, call.input_name), call.input));
    if (Result<void> run = run_program(program.path, std::move(arguments), seconds_); !run) {
        Error error = std::move(run).error();
        if (error.code == ErrorCode::limit) error.message += " (limits.action_seconds)";
        return error;
    }

    // Otherwise the new program's output would be cached under the old one's hash.
    if (const auto now = file_status(program.path); !now || now->stamp != program.stamp)
        return Error{ErrorCode::io,
                     concat(program.path, " changed while it was in use; try again")};
    Result<Buffer> output = read_file(join_path(folder, call.output_name));
    if (!output && output.error().code == ErrorCode::not_found)
        return Error{ErrorCode::io, concat(program.path, " wrote no output")};
    return output;
}

Result<Buffer> ExternalTools::run_tool(const ToolCall& call) {
    if (!is_file_name(call.input_name) || !is_file_name(call.output_name))
        return Error{ErrorCode::invalid, "the files of a tool are named without a folder"};
    if (!is_file_name(call.program) || call.program.starts_with('$'))
        return Error{ErrorCode::not_found,
                     concat("there is no program '", call.program, "' in PATH")};
    GALLEY_LET(const Program program, program_named(call.program));
    const Result<std::string> folder = create_temporary_folder();
    Result<Buffer> output = folder ? run_in(*folder, program, call) : folder.error();
    if (folder) GALLEY_TRY(remove_tree(*folder));

    // That code is kept for a program that is not installed.
    if (!output && output.error().code == ErrorCode::not_found)
        return Error{ErrorCode::io, output.error().message};
    return output;
}

Result<Buffer> ExternalTools::run_once(const ToolCall& call, StepStore& store) {
    GALLEY_LET(const Digest program, hash_of(call.program));
    const auto run = [&]() -> Result<StepOutput> {
        GALLEY_LET(Buffer bytes, run_tool(call));
        return StepOutput{std::move(bytes)};
    };
    GALLEY_LET(StepOutput output, recall_or_run(store, key_of(call, program), run));
    return std::move(output.bytes);
}

} // namespace galley
