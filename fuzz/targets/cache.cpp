// What a cook remembers: the records of the local and the shared cache, the latter's blobs, and a
// tree's ledger with its receipts.

#include "target.h"

#include "cook/shared/shared_record.h"
#include "cook/store/ledger.h"
#include "cook/store/packed_blob.h"
#include "support/scratch_folder.h"

namespace galley::fuzz {
namespace {

constexpr std::string_view ledger_magic = "galley ledger";
constexpr std::string_view shared_magic = "GSR";
constexpr std::string_view blob_magic = "\x28\xB5\x2F\xFD";

void walk(const Derivation& derivation) {
    for (const Diagnostic& diagnostic : derivation.diagnostics) look(to_text(diagnostic));
    for (const Output& output : derivation.outputs) {
        for (const Edge& edge : output.edges)
            look(derivation.inputs[edge.input].answer, name_of(edge.kind));
        if (output.alias_of) look(derivation.outputs[*output.alias_of].fragment);
    }
    Derivation again;
    require(decode_record(encode_record(derivation), again) && again.inputs == derivation.inputs);
}

bool read_local_record(Bytes record) {
    if (Derivation derivation; decode_record(record, derivation)) {
        walk(derivation);
        return true;
    }
    Receipt receipt;
    if (!decode_record(record, receipt)) return false;
    walk(receipt.derivation);
    for (const Output& output : receipt.derivation.outputs) look(receipt.stored_as(output));
    return true;
}

bool read_shared_record(Bytes file) {
    ByteReader in(file);
    in.raw(4);
    const std::optional<SharedRecord> record = decode_shared_record(in.value<Digest>(), file);
    if (!record) return false;
    require(record->blobs.size() == record->derivation.outputs.size());
    walk(record->derivation);
    return true;
}

/// As named by a record that agrees with all that the blob says of itself, but for the content.
bool read_blob(Bytes stored) {
    Buffer room;
    require(!unpack_blob(stored, {}, claimed_size(stored).value_or(0), room));
    return false;
}

bool read_ledger(Bytes file) {
    static const ScratchFolder folder;
    folder.write("ledger", file);
    Ledger ledger(folder.path("ledger"));
    ledger.load();
    for (const std::string_view intent : ledger.intents()) look(intent);
    for (std::uint8_t number = 0; number < Ledger::table_count; ++number) {
        const Ledger::Table table{number};
        std::size_t count = 0;
        ledger.for_each(table, [&](std::string_view key, Bytes value) {
            require(ledger.find(table, key).data() == value.data());
            if (table == Ledger::Table::actions) read_local_record(value);
            ++count;
        });
        require(count == ledger.size(table));
    }
    return ledger.size(Ledger::Table::files) > 0;
}

bool read_cache_entry(Bytes input) {
    if (text_of(input).starts_with(ledger_magic)) return read_ledger(input);
    if (text_of(input).starts_with(shared_magic)) return read_shared_record(input);
    if (text_of(input).starts_with(blob_magic)) return read_blob(input);
    return read_local_record(input);
}

void seal_ledger(std::span<std::uint8_t> file) {
    for (std::size_t at = text_of(file).find('\n') + 1; fits(at, 8, file.size());) {
        const auto size = load<std::uint32_t>(&file[at]);
        if (!fits(at + 8, size, file.size())) return;
        store(&file[at + 4], static_cast<std::uint32_t>(checksum(file.subspan(at + 8, size))));
        at += std::size_t{8} + size;
    }
}

void mutate_cache_entry(Buffer& file, Mutator& mutator) {
    mutator.change(file);
    if (file.size() < 8 || mutator.one_in(16)) return;
    if (text_of(file).starts_with(ledger_magic)) seal_ledger(file);
    if (text_of(file).starts_with(shared_magic))
        store(&file[file.size() - 8], checksum(Bytes(file).first(file.size() - 8)));
}

} // namespace

const Target cache_target = {"cache", read_cache_entry, mutate_cache_entry};

} // namespace galley::fuzz
