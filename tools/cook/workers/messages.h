// What a cook and its worker say to each other.
//
//   u64 checksum of the next 24 bytes   u32 kind   u32 size of the fields
//   u64 size of the payload             u64 checksum of the fields
//   the fields, then the payload
//
// A processor that has gone wrong may write anything, so the sizes are checked before anything is
// allocated by them. The payload is apart from the fields so that it is sent from where it lies,
// and received into the buffer that keeps it. Both sides are of one build, which the worker's
// `hello` proves, so there are no versions.

#pragma once

#include "cook/interface/handler.h"
#include "cook/store/records.h"
#include "documents/node_bytes.h"

namespace galley {

/// A hash of the code on both sides of the stream.
extern const std::string_view cook_workers_code_hash;

namespace workers {

/// The one argument of a worker program.
inline constexpr std::string_view worker_argument = "--serve-galley";

/// The exit status of a worker to which the system refused memory.
inline constexpr int out_of_memory_status = 86;

/// With the fields of each, `+` if it has a payload, and after `->` those of its `answer`.
enum class MessageKind : std::uint8_t {
    // From the cook.
    extend, ///< + `Extensions::description`, which may be empty; once, after `hello`
    start,  ///< the handler's name, its `identity_of`, the number of cores
    answer, ///< to the worker's last message

    // From the worker.
    hello,        ///< `cook_workers_code_hash`
    source,       ///< -> +
    source_name,  ///< -> name
    section,      ///< name -> DataNode
    read,         ///< path -> optional Error +
    find,         ///< name, folders -> optional Found
    list,         ///< folder, pattern -> optional Error, Found, names
    type,         ///< name, optional definition of the worker's type -> whether the cook has it
    type_names,   ///< -> names
    awaits_types, ///< -> whether it does
    note_library, ///< name
    limits,       ///< -> SourceLimits
    cpu_class,    ///< -> its name
    require,      ///< Reference -> optional Error +
    refer,        ///< Reference, TypeCode, EdgeKind -> optional Error, address
    run_tool,     ///< program, arguments, the names of input and output + -> optional Error +
    run_command,  ///< the fields of a CommandCall -> optional Error +
    recall,       ///< key -> whether it is known, diagnostics +
    remember,     ///< key, diagnostics +
    claim,        ///< key -> whether it is granted
    release,      ///< key
    emit,         ///< fragment, TypeCode +
    report,       ///< Diagnostic
    done,         ///< optional Error
};

struct Message {
    MessageKind kind = MessageKind::done;
    Buffer fields;
    Buffer payload;
};

/// One end of the stream between the two.
class Link {
public:
    virtual ~Link() = default;

    Result<void> send(MessageKind kind, Bytes fields, Bytes payload = {});

    /// The next message, which may be untrusted.
    [[nodiscard]] Result<Message> receive();

private:
    virtual Result<void> send_bytes(Bytes bytes) = 0;
    virtual Result<void> receive_bytes(std::span<std::uint8_t> into) = 0;

    /// May refuse a message before `size` bytes are allocated for it.
    virtual Result<void> admit(std::uint64_t /*size*/) { return {}; }
};

/// The error for a message that is not as it should be.
[[nodiscard]] Error garbled();

/// Fields are written by `put` and read by `get`, which tells of failure through `in.ok()`.
template <class T>
concept PlainField =
    std::same_as<T, std::uint32_t> || std::same_as<T, Digest> || std::same_as<T, TypeCode> ||
    std::same_as<T, Position> || std::same_as<T, SourceLimits>;

void put(ByteWriter& out, const PlainField auto& value) {
    out.value(value);
}
void put(ByteWriter& out, std::same_as<bool> auto value) {
    out.varint(value);
}
void put(ByteWriter& out, std::string_view text);
void put(ByteWriter& out, std::span<const std::string> texts);
void put(ByteWriter& out, EdgeKind kind);
void put(ByteWriter& out, const Error& error);
void put(ByteWriter& out, const Found& found);
void put(ByteWriter& out, const Reference& reference);
void put(ByteWriter& out, const Diagnostic& diagnostic);
void put(ByteWriter& out, const std::vector<Diagnostic>& diagnostics);
void put(ByteWriter& out, const std::same_as<DataNode> auto& node) { // anything converts to one
    write_node(out, node);
}
template <class T>
void put(ByteWriter& out, const std::optional<T>& value) {
    put(out, value.has_value());
    if (value) put(out, *value);
}

template <PlainField T>
void get(ByteReader& in, T& value) {
    value = in.value<T>();
}
void get(ByteReader& in, bool& value);
void get(ByteReader& in, std::string& text);
void get(ByteReader& in, std::vector<std::string>& texts);
void get(ByteReader& in, EdgeKind& kind);
void get(ByteReader& in, Error& error);
void get(ByteReader& in, Found& found);
void get(ByteReader& in, Reference& reference);
void get(ByteReader& in, Diagnostic& diagnostic);
void get(ByteReader& in, std::vector<Diagnostic>& diagnostics);
void get(ByteReader& in, DataNode& node);
template <class T>
void get(ByteReader& in, std::optional<T>& value) {
    bool present = false;
    get(in, present);
    if (present) get(in, value.emplace());
}

template <class... Fields>
[[nodiscard]] Buffer pack(const Fields&... fields) {
    Buffer bytes;
    [[maybe_unused]] ByteWriter out(bytes);
    (put(out, fields), ...);
    return bytes;
}

/// `garbled` unless `message` has exactly these fields, which must start out empty.
template <class... Fields>
Result<void> unpack(const Message& message, Fields&... fields) {
    ByteReader in(message.fields);
    (get(in, fields), ...);
    if (!in.ok() || !in.rest().empty()) return garbled();
    return {};
}

template <class T>
[[nodiscard]] std::optional<Error> error_of(const Result<T>& result) {
    if (result) return std::nullopt;
    return result.error();
}

/// All that tells one build of a handler from another, for a person to read.
[[nodiscard]] std::string identity_of(const Handler& handler);

} // namespace workers
} // namespace galley
