#include "cook/store/database.h"

#include <galley/core/text.h>

#include <sqlite3.h>

#include <system_error>

namespace galley {
namespace {

/// Another process holds the write lock for one batch at a time, so this is never reached in
/// health.
constexpr int patience_ms = 60'000;

int bind(sqlite3_stmt* statement, int index, const Database::Parameter& parameter) {
    if (const auto* number = std::get_if<std::int64_t>(&parameter)) {
        return sqlite3_bind_int64(statement, index, *number);
    }
    const auto* bytes = std::get_if<Bytes>(&parameter);
    if (bytes == nullptr) return sqlite3_bind_null(statement, index);
    if (bytes->empty()) return sqlite3_bind_zeroblob(statement, index, 0);
    return sqlite3_bind_blob64(statement, index, bytes->data(), bytes->size(), SQLITE_STATIC);
}

} // namespace

std::int64_t Database::Row::integer(int column) const {
    return sqlite3_column_int64(statement_, column);
}

Bytes Database::Row::bytes(int column) const {
    const auto* start = static_cast<const std::uint8_t*>(sqlite3_column_blob(statement_, column));
    return {start, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

bool Database::Row::is_null(int column) const {
    return sqlite3_column_type(statement_, column) == SQLITE_NULL;
}

Database::Database(const std::string& path) {
    constexpr int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (check(sqlite3_open_v2(path.c_str(), &connection_, flags, nullptr))) {
        sqlite3_busy_timeout(connection_, patience_ms);
        may_write_ = sqlite3_db_readonly(connection_, "main") == 0;
    }
}

Database::~Database() {
    for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
    sqlite3_close(connection_);
}

bool Database::check(int status) {
    if (status == SQLITE_OK || status == SQLITE_DONE) return true;
    failure_ = sqlite3_errmsg(connection_);
    if (status == SQLITE_IOERR || status == SQLITE_CANTOPEN) {
        if (const int code = sqlite3_system_errno(connection_); code != 0) {
            failure_ += concat(" (", std::generic_category().message(code), ')');
        }
    }
    // Our statements are right, so a plain error or a broken constraint means a changed schema.
    damaged_ = status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_ERROR ||
               status == SQLITE_CONSTRAINT;
    // A file that ends within a page; and one whose header, not its permissions, forbids writing.
    const int detail = sqlite3_extended_errcode(connection_);
    damaged_ |= detail == SQLITE_IOERR_SHORT_READ || (detail == SQLITE_READONLY && may_write_);
    return false;
}

void Database::script(const char* sql) {
    if (failure_.empty()) check(sqlite3_exec(connection_, sql, nullptr, nullptr, nullptr));
}

void Database::run(const char* sql, std::initializer_list<Parameter> parameters) {
    query(sql, parameters, [](const Row&) {});
}

void Database::query(const char* sql, std::initializer_list<Parameter> parameters,
                     FunctionRef<void(const Row&)> each) {
    if (!failure_.empty()) return;
    sqlite3_stmt*& statement = statements_[sql];
    if (statement == nullptr &&
        !check(sqlite3_prepare_v2(connection_, sql, -1, &statement, nullptr))) {
        return;
    }
    int index = 0;
    for (const Parameter& parameter : parameters) {
        if (!check(bind(statement, ++index, parameter))) return;
    }
    int status = SQLITE_OK;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) each(Row(statement));
    check(status);
    sqlite3_reset(statement);
}

std::int64_t Database::integer(const char* sql) {
    std::int64_t value = 0;
    query(sql, {}, [&](const Row& row) { value = row.integer(0); });
    return value;
}

} // namespace galley
