// A `DAT` payload: one value of a registered type. The record carries its schema, so the format
// stays the same when the type changes, and a game reads data that was cooked for an older one.
//
//   DATA  what `to_record` gives

#pragma once

#include <galley/data/record.h>
#include <galley/data/type.h>
#include <galley/formats/asset_type.h>

namespace galley {

/// A cooked value, viewed in place. Valid while the bytes that it was opened on live.
class DataView {
public:
    /// What a catalog must say of an asset for it to be opened as this.
    [[nodiscard]] static AssetType type();

    /// Checks the schema and the record, so `payload` may be untrusted.
    [[nodiscard]] static Result<DataView> open(Bytes payload);

    /// Gives the stored type, the assets that the value names, and the value as a `DataNode`.
    [[nodiscard]] const RecordView& record() const { return record_; }

    /// The value. See `RecordView::read` for older versions and for the errors.
    template <class T>
    [[nodiscard]] Result<T> read() const {
        T value = T();
        GALLEY_TRY(record_.read(type_of<T>(), &value));
        return value;
    }

private:
    explicit DataView(RecordView record) : record_(std::move(record)) {}

    RecordView record_;
};

/// A payload for `DataView`, of the value of `type` at `value`.
[[nodiscard]] Buffer write_data(const TypeInfo& type, const void* value);

} // namespace galley
