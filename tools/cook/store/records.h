// What is remembered of an action: in the cache, its `Derivation`; in a cooked tree's ledger, a
// `Receipt` that adds what is true of that tree alone.

#pragma once

#include "os/disk.h"

#include <galley/core/byte_stream.h>
#include <galley/core/diagnostic.h>
#include <galley_internal/formats/cooked_file.h>

namespace galley {

/// The calls of a processor's context whose answers can change.
enum class Question : std::uint8_t {
    name,
    read,
    find,
    type,
    require,
    refer,
    list,
    tool,
    type_names,
    limits,
    cpu_class,
    awaits_types,
    library,
    path,
};

/// One such call, as the source spelled it, and what it was told.
struct Input {
    Question question = Question::name;
    std::string subject = {}; ///< a path or a name
    std::string detail = {};  ///< a fragment, a pattern, or search folders
    std::string answer = {};  ///< a hash, a path or an address; empty for "there is none"

    friend bool operator==(const Input&, const Input&) = default;
};

/// Something that an output needs in the game.
struct Edge {
    std::uint32_t input = 0; ///< the `refer` that names the target
    TypeCode type;
    EdgeKind kind = EdgeKind::hard;
    Position position;
};

struct Output {
    std::string fragment;
    CookedHeader header;
    std::uint64_t size = 0; ///< of the payload
    std::vector<Edge> edges;
    std::optional<std::uint32_t> alias_of = {}; ///< an earlier output, whose file it shares
};

/// One run of a processor. It holds no path but as spelled, so it serves any source that has the
/// same content and gets the same answers.
struct Derivation {
    std::vector<Input> inputs; ///< in the order in which they were asked
    std::vector<Output> outputs;
    std::vector<Diagnostic> diagnostics;
    std::vector<Digest> steps; ///< the keys of the memoized steps that it used, sorted

    /// Whether its processor reported an error.
    [[nodiscard]] bool has_failed() const;
};

/// How an action ended. A source with several actions counts as the last of these that applies.
enum class Outcome : std::uint8_t { up_to_date, restored, cooked, failed };

/// One reason why an action was not up to date.
struct Cause {
    std::string text;
    std::string through = {}; ///< the action whose output changed, if that is the reason

    friend bool operator==(const Cause&, const Cause&) = default;
};

/// The last time that an action had to do something for a cooked tree.
struct Receipt {
    Outcome outcome = Outcome::failed;
    Digest recipe;       ///< the processor and its settings
    Digest source;       ///< the source's content
    std::string address; ///< of the default output; the others add their fragments
    Derivation derivation;
    std::vector<FileStamp> stamps; ///< of the file of each output; zeros for an alias
    std::vector<Cause> causes;
    std::int64_t finished = 0;        ///< by the wall clock
    std::int64_t duration = 0;        ///< nanoseconds
    std::vector<std::string> altered; ///< see `altered_fragments`

    /// The address of one of the outputs.
    [[nodiscard]] std::string address_of(const Output& output) const;

    /// The address that names the output's file.
    [[nodiscard]] std::string stored_as(const Output& output) const;

    /// Whether the processor found that its source is no asset.
    [[nodiscard]] bool is_of_no_asset() const {
        return outcome != Outcome::failed && derivation.outputs.empty();
    }
};

/// The address of the output `fragment` of the action whose default output has `address`.
[[nodiscard]] std::string fragment_address(std::string_view address, std::string_view fragment);

/// The fragments whose payloads came, went or changed from one receipt of an action to the next.
/// Only through these can the later run be why another action cooked.
[[nodiscard]] std::vector<std::string> altered_fragments(std::span<const Output> before,
                                                         std::span<const Output> after);

void write(ByteWriter& out, const Input& input);
void write(ByteWriter& out, const Diagnostic& diagnostic);
void write(ByteWriter& out, const std::vector<Diagnostic>& diagnostics);
void write(ByteWriter& out, const Derivation& derivation);
void write(ByteWriter& out, const Receipt& receipt);

/// These overwrite their second argument and reuse its memory. `in.ok()` says whether they could.
void read(ByteReader& in, Diagnostic& diagnostic);
void read(ByteReader& in, std::vector<Diagnostic>& diagnostics);
void read(ByteReader& in, Derivation& derivation);
void read(ByteReader& in, Receipt& receipt);

template <class Record>
[[nodiscard]] Buffer encode_record(const Record& record) {
    Buffer bytes;
    bytes.reserve(512);
    ByteWriter out(bytes);
    write(out, record);
    return bytes;
}

/// Whether `bytes` were exactly one such record.
template <class Record>
[[nodiscard]] bool decode_record(Bytes bytes, Record& record) {
    ByteReader in(bytes);
    read(in, record);
    return in.ok() && in.rest().empty();
}

} // namespace galley
