// What a plugin's or a module's library offers, as data. The library's code runs only in a worker
// process, so this is all that the cook ever knows of it.

#pragma once

#include "cook/project/stamped_file.h"

#include <galley/core/byte_stream.h>
#include <galley/data/data_node.h>
#include <galley/formats/asset_type.h>

namespace galley {

/// The first argument of a worker program that is to write the `Library` at the second to the
/// third.
inline constexpr std::string_view describe_argument = "--describe-library";

struct ProcessorFacts {
    std::string name;
    std::vector<std::string> extensions;
    std::vector<TypeCode> emits;
    std::string settings; ///< a key of the schema, or empty
    std::uint16_t version = 1;
    bool takes_empty_source = false;

    friend bool operator==(const ProcessorFacts&, const ProcessorFacts&) = default;
};

/// All that a library registers.
struct Manifest {
    DataNode schema = DataNode::object();
    std::vector<std::string> migrations = {}; ///< keys of the schema
    std::vector<AssetType> payload_types = {};
    std::vector<ProcessorFacts> processors = {};

    friend bool operator==(const Manifest&, const Manifest&) = default;
};

struct Library {
    /// Its own, and then those of the libraries that it brings into a worker.
    std::vector<StampedFile> files = {};

    /// The paths of those that are modules themselves.
    std::vector<std::string> modules = {};

    Digest hash = {}; ///< of the content of `files`
    Manifest manifest = {};

    [[nodiscard]] const std::string& path() const { return files.front().path; }
    [[nodiscard]] bool is_current() const;
};

void write(ByteWriter& out, const std::vector<std::string>& texts);
void write(ByteWriter& out, const Library& library);

/// A failure shows in `in.ok()`.
void read(ByteReader& in, std::vector<std::string>& texts);
void read(ByteReader& in, Library& library);

} // namespace galley
