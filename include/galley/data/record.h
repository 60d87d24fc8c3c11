// Values of registered types as compact bytes that carry their schema, once a type. A reader whose
// type has the same signature takes the bytes as they are. Any other goes field by field, by name:
// what the record lacks keeps its default, so a game's patch does not break its mods. Tags on each
// value would allow that too, but would cost every record what only a stale one needs.
//
// A record has no padding, and its numbers are little-endian:
//
//   bool                  one byte, 0 or 1
//   number, enum, entity  its bytes
//   string                a varint length, then the characters
//   asset reference       a varint: 0 for none, or its place in the schema's assets plus 1
//   vector, optional      a varint count, then the items
//   array                 the items
//   struct                the fields; a zero byte if it has none
//
// A schema is a count of types, each after those that it is made of, then a count of assets. A type
// is the number of its kind as one byte, followed by:
//
//   number                its size in bytes
//   enum                  its name, its integer, a count, and each word with its 8-byte value
//   vector, optional      its item
//   array                 its item, the length
//   struct                its name, its version, a count, and each field's name with its type
//   asset reference       the three letters of its type, and its kind of edge as one byte
//
// An asset is its address, the three letters and the kind of edge. Sizes, counts and the indices of
// types are varints, and a name follows its length.
#pragma once

#include <galley/core/byte_stream.h>
#include <galley/data/type_info.h>

#include <memory>

namespace galley {

/// Gives the entity that stands for another in a record, or the reverse. Never asked about none.
using EntityMap = FunctionRef<Entity(Entity)>;

/// An asset that a set of records names.
struct RecordAsset {
    std::string_view address;
    TypeCode type; ///< may be `any_type`
    EdgeKind kind = EdgeKind::hard;

    friend auto operator<=>(const RecordAsset&, const RecordAsset&) = default;
};

/// Writes records that share one schema.
class RecordWriter {
public:
    RecordWriter();
    ~RecordWriter();

    /// Puts `type` into the schema if it is not there, and gives its index.
    std::uint32_t add_type(const TypeInfo& type);

    /// Puts `asset` into the schema if it is not there, and gives its index.
    std::uint32_t add_asset(const RecordAsset& asset);

    /// Appends the record of the value of `type` at `value` to `out`. It adds the assets that the
    /// value names, but not the type. Equal values give equal bytes.
    void write(const TypeInfo& type, const void* value, Buffer& out,
               std::optional<EntityMap> map_entity = {});

    /// The assets so far, each once for each type and kind of edge. Valid until the next is added.
    [[nodiscard]] std::span<const RecordAsset> assets() const;

    /// What `RecordSchema::open` takes.
    [[nodiscard]] Buffer schema() const;

private:
    struct State;

    std::unique_ptr<State> state_;
};

/// The types and assets of a set of records. Valid while the bytes that it was opened on live.
/// Copies share their types, and any thread may use one.
class RecordSchema {
public:
    /// Of no records.
    RecordSchema() = default;

    /// Checks every index and length, so `schema` may be untrusted.
    [[nodiscard]] static Result<RecordSchema> open(Bytes schema);

    /// The types as they were written, by the indices of `RecordWriter::add_type`. They have no
    /// docs, ranges or defaults of their own, and live as long as a copy of the schema does.
    [[nodiscard]] std::span<const TypeInfo* const> types() const;

    /// Every asset that the records name.
    [[nodiscard]] std::span<const RecordAsset> assets() const;

    /// Reads the next record of `in`, which was written as `stored`, one of `types()`, into the
    /// value of `wanted` at `value`, which should hold its defaults. The bytes may be untrusted.
    ///
    /// If the signatures differ, fields are matched by their names and former names, older versions
    /// are migrated, and a value that the field can no longer hold gives way to the default. A
    /// version that `wanted` does not know is `unsupported`. After an error the value is valid, but
    /// partly read.
    [[nodiscard]] Result<void> read(const TypeInfo& stored, ByteReader& in, const TypeInfo& wanted,
                                    void* value, std::optional<EntityMap> map_entity = {}) const;

private:
    struct State;

    std::shared_ptr<const State> state_;
};

/// One value with its schema: the schema after its length, the index of the type, the record.
[[nodiscard]] Buffer to_record(const TypeInfo& type, const void* value);

/// What `to_record` made, viewed in place. Valid while the bytes that it was opened on live.
class RecordView {
public:
    /// Checks the schema and the record, so `bytes` may be untrusted.
    [[nodiscard]] static Result<RecordView> open(Bytes bytes);

    /// The type as it was written.
    [[nodiscard]] const TypeInfo& stored_type() const { return *type_; }

    /// Every asset that the value names.
    [[nodiscard]] std::span<const RecordAsset> assets() const { return schema_.assets(); }

    /// See `RecordSchema::read`. It is `wrong_type` if `wanted` never had the stored type's name.
    [[nodiscard]] Result<void> read(const TypeInfo& wanted, void* value) const;

    /// The value in canonical form, for a program that lacks the type.
    [[nodiscard]] DataNode to_node() const;

private:
    RecordView() = default;

    RecordSchema schema_;
    const TypeInfo* type_ = nullptr;
    Bytes record_;
};

} // namespace galley
