#include "cook/store/records.h"

#include <galley/core/text.h>

#include <algorithm>
#include <map>

namespace galley {
namespace {

// Each record lists its fields once, in `fields`, and these two walk that list.

struct Writing {
    ByteWriter& out;

    template <class T>
    void plain(const T& value) {
        out.value(value);
    }
    template <class Enum>
    void choice(Enum value, Enum /*last*/) {
        out.value(value);
    }
    template <class Integer>
    void number(Integer value) {
        out.varint(static_cast<std::uint64_t>(value));
    }
    void index(std::optional<std::uint32_t> value) { number(value ? *value + 1 : 0); }
    void text(const std::string& value) { out.text(value); }
    template <class T>
    void size(const std::vector<T>& items) {
        out.varint(items.size());
    }
    void expect(bool /*condition*/) {}
};

struct Reading {
    ByteReader& in;

    template <class T>
    void plain(T& value) {
        value = in.value<T>();
    }
    template <class Enum>
    void choice(Enum& value, Enum last) {
        plain(value);
        expect(value <= last);
    }
    template <class Integer>
    void number(Integer& value) {
        value = static_cast<Integer>(in.varint());
    }
    void index(std::optional<std::uint32_t>& value) {
        const auto stored = static_cast<std::uint32_t>(in.varint());
        value = stored == 0 ? std::nullopt : std::optional(stored - 1);
    }
    void text(std::string& value) { value = in.text(); }
    template <class T>
    void size(std::vector<T>& items) {
        items.resize(in.count());
    }
    void expect(bool condition) {
        if (!condition) in.fail();
    }
};

/// `T`, const or not.
template <class T, class Record>
concept Is = std::same_as<std::remove_const_t<T>, Record>;

template <class Stream, class Items>
void list(Stream& stream, Items& items);

void fields(auto& stream, Is<std::string> auto& text) {
    stream.text(text);
}
void fields(auto& stream, Is<Digest> auto& digest) {
    stream.plain(digest);
}
void fields(auto& stream, Is<FileStamp> auto& stamp) {
    stream.plain(stamp);
}

void fields(auto& stream, Is<Position> auto& position) {
    stream.number(position.line);
    stream.number(position.column);
}

void fields(auto& stream, Is<Diagnostic> auto& diagnostic) {
    stream.choice(diagnostic.severity, Severity::error);
    stream.text(diagnostic.file);
    fields(stream, diagnostic.position);
    stream.text(diagnostic.message);
    list(stream, diagnostic.notes);
    stream.text(diagnostic.help);
}

void fields(auto& stream, Is<Input> auto& input) {
    stream.choice(input.question, Question::path);
    stream.text(input.subject);
    stream.text(input.detail);
    stream.text(input.answer);
}

void fields(auto& stream, Is<Edge> auto& edge) {
    stream.number(edge.input);
    stream.plain(edge.type);
    stream.choice(edge.kind, EdgeKind::client_only);
    fields(stream, edge.position);
}

void fields(auto& stream, Is<Output> auto& output) {
    stream.text(output.fragment);
    stream.plain(output.header.type.code);
    stream.number(output.header.type.version);
    stream.plain(output.header.type.signature);
    stream.number(output.header.processor_version);
    stream.plain(output.header.hash);
    stream.number(output.size);
    list(stream, output.edges);
    stream.index(output.alias_of);
}

void fields(auto& stream, Is<Derivation> auto& derivation) {
    list(stream, derivation.inputs);
    list(stream, derivation.outputs);
    list(stream, derivation.diagnostics);
    list(stream, derivation.steps);
    for (const Output& output : derivation.outputs) {
        for (const Edge& edge : output.edges) stream.expect(edge.input < derivation.inputs.size());
        stream.expect(!output.alias_of || *output.alias_of < &output - derivation.outputs.data());
    }
}

void fields(auto& stream, Is<Cause> auto& cause) {
    stream.text(cause.text);
    stream.text(cause.through);
}

void fields(auto& stream, Is<Receipt> auto& receipt) {
    stream.choice(receipt.outcome, Outcome::failed);
    stream.plain(receipt.recipe);
    stream.plain(receipt.source);
    stream.text(receipt.address);
    fields(stream, receipt.derivation);
    list(stream, receipt.stamps);
    list(stream, receipt.causes);
    stream.plain(receipt.finished);
    stream.number(receipt.duration);
    list(stream, receipt.altered);
    stream.expect(receipt.stamps.size() == receipt.derivation.outputs.size());
}

template <class Stream, class Items>
void list(Stream& stream, Items& items) {
    stream.size(items);
    for (auto& item : items) fields(stream, item);
}

template <class Stream, class Record>
void walk(Stream stream, Record& record) {
    if constexpr (requires { record.size(); }) {
        list(stream, record);
    } else {
        fields(stream, record);
    }
}

} // namespace

std::string fragment_address(std::string_view address, std::string_view fragment) {
    if (fragment.empty()) return std::string(address);
    return concat(address, address.find('#') == address.npos ? '#' : '/', fragment);
}

std::string Receipt::address_of(const Output& output) const {
    return fragment_address(address, output.fragment);
}

std::string Receipt::stored_as(const Output& output) const {
    return address_of(output.alias_of ? derivation.outputs[*output.alias_of] : output);
}

bool Derivation::has_failed() const {
    return std::ranges::count(diagnostics, Severity::error, &Diagnostic::severity) != 0;
}

std::vector<std::string> altered_fragments(std::span<const Output> before,
                                           std::span<const Output> after) {
    std::map<std::string_view, Digest> gone;
    for (const Output& output : before) gone.emplace(output.fragment, output.header.hash);
    std::vector<std::string> fragments;
    for (const Output& output : after) {
        const auto old = gone.extract(output.fragment);
        if (!old || old.mapped() != output.header.hash) fragments.push_back(output.fragment);
    }
    for (const auto& [fragment, hash] : gone) fragments.emplace_back(fragment);
    return fragments;
}

void write(ByteWriter& out, const Input& input) {
    walk(Writing{out}, input);
}
void write(ByteWriter& out, const Diagnostic& diagnostic) {
    walk(Writing{out}, diagnostic);
}
void write(ByteWriter& out, const std::vector<Diagnostic>& diagnostics) {
    walk(Writing{out}, diagnostics);
}
void write(ByteWriter& out, const Derivation& derivation) {
    walk(Writing{out}, derivation);
}
void write(ByteWriter& out, const Receipt& receipt) {
    walk(Writing{out}, receipt);
}

void read(ByteReader& in, Diagnostic& diagnostic) {
    walk(Reading{in}, diagnostic);
}
void read(ByteReader& in, std::vector<Diagnostic>& diagnostics) {
    walk(Reading{in}, diagnostics);
}
void read(ByteReader& in, Derivation& derivation) {
    walk(Reading{in}, derivation);
}
void read(ByteReader& in, Receipt& receipt) {
    walk(Reading{in}, receipt);
}

} // namespace galley
