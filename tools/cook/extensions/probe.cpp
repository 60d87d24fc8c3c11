// A kept answer:   u64 checksum of the rest, the stamp of the worker program, the library
// A worker's:      a message, which is empty unless it has failed, and then the library

#include "cook/extensions/probe.h"

#include "os/path.h"
#include "os/program.h"
#include "os/system.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

#include <algorithm>

namespace galley {
namespace {

constexpr double most_seconds_to_load = 30;

/// Where the system looks for what a library links is part of the question.
std::string kept_file(const Probe& probe, const std::string& path) {
    const std::string question = concat(path, '\n', environment_variable("LD_LIBRARY_PATH"));
    return concat(probe.state_folder, "/libraries/",
                  sha256(bytes_of(question)).hex().substr(0, 32));
}

std::optional<Library> recall(const std::string& file, const FileStamp& worker) {
    const Result<Buffer> bytes = read_file(file);
    if (!bytes) return std::nullopt;
    ByteReader in(*bytes);
    if (const auto expected = in.value<std::uint64_t>(); expected != checksum(in.rest()))
        return std::nullopt;
    if (in.value<FileStamp>() != worker) return std::nullopt;
    Library library;
    read(in, library);
    if (!in.ok() || !library.is_current()) return std::nullopt;
    return library;
}

Buffer to_keep(const FileStamp& worker, const Library& library) {
    Buffer rest, bytes;
    ByteWriter out(rest);
    out.value(worker);
    write(out, library);
    ByteWriter(bytes).value(checksum(rest));
    ByteWriter(bytes).raw(rest);
    return bytes;
}

Result<Library> ask_worker(const Probe& probe, const std::string& path, const std::string& file) {
    const double seconds = std::min(probe.seconds, most_seconds_to_load);
    const Result<ProgramRun> run = run_program(
        probe.worker_program, {std::string(describe_argument), path, file}, seconds, {});
    if (!run) return Error{ErrorCode::io, concat("it needs a worker: ", run.error().message)};
    const Result<Buffer> answer = read_file(file);
    if (!run->failure.empty() || !answer) {
        return Error{ErrorCode::invalid, concat("the process that loaded it ",
                                                run->failure.empty() ? "exited" : run->failure,
                                                '\n', run->last_lines())};
    }
    ByteReader in(*answer);
    if (const std::string_view cause = in.text(); !cause.empty())
        return Error{ErrorCode::invalid, std::string(cause)};
    Library library;
    read(in, library);
    if (in.ok() && !library.files.empty()) return library;
    return Error{ErrorCode::io, concat(probe.worker_program, " is of another build")};
}

/// By content alone, so that the same build is known wherever it lies.
Result<Digest> hash_of(const Library& library) {
    std::vector<Digest> hashes;
    for (const StampedFile& file : library.files) {
        GALLEY_LET(const Buffer content, read_file(file.path));
        hashes.push_back(sha256(content));
    }
    std::sort(hashes.begin() + 1, hashes.end());
    return sha256(bytes_of(std::span<const Digest>(hashes)));
}

} // namespace

Result<Library> Probe::look_into(const std::string& path) {
    const std::string kept = kept_file(*this, path);
    const FileStamp worker = stamp_of(worker_program);
    if (std::optional<Library> known = recall(kept, worker)) return *std::move(known);

    GALLEY_LET(const std::string folder, create_temporary_folder());
    Result<Library> library = ask_worker(*this, path, join_path(folder, "answer"));
    GALLEY_TRY(remove_tree(folder));
    if (!library) return library;
    GALLEY_LET(library->hash, hash_of(*library));
    if (!library->is_current()) return Error{ErrorCode::io, "it changed while it was loaded"};
    news[kept] = to_keep(worker, *library);
    return library;
}

} // namespace galley
