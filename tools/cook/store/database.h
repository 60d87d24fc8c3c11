// As much of SQLite as the cache needs. The first failure sticks, and makes every later call do
// nothing, so that a run of statements needs one check at its end.

#pragma once

#include <galley/core/bytes.h>
#include <galley/core/function_ref.h>

#include <map>
#include <string>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace galley {

/// For one thread at a time.
class Database {
public:
    /// A value for a `?` in a statement; `std::monostate` is NULL.
    using Parameter = std::variant<std::monostate, std::int64_t, Bytes>;

    /// One row of an answer, valid during the call that is given it.
    class Row {
    public:
        explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
        [[nodiscard]] std::int64_t integer(int column) const;
        [[nodiscard]] Bytes bytes(int column) const;
        [[nodiscard]] bool is_null(int column) const;

    private:
        sqlite3_stmt* statement_;
    };

    /// Creates the file if it is missing.
    explicit Database(const std::string& path);
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;
    ~Database();

    /// Runs several statements, once.
    void script(const char* sql);

    /// Runs one statement. `sql` must be a literal: it is compiled once, and known by its address.
    void run(const char* sql, std::initializer_list<Parameter> parameters = {});
    void query(const char* sql, std::initializer_list<Parameter> parameters,
               FunctionRef<void(const Row&)> each);

    /// The first column of the last row, or zero.
    [[nodiscard]] std::int64_t integer(const char* sql);

    /// Empty while all is well.
    [[nodiscard]] const std::string& failure() const { return failure_; }

    /// Whether the failure means that the file is not, or is no longer, our database.
    [[nodiscard]] bool is_damaged() const { return damaged_; }

private:
    bool check(int status);

    sqlite3* connection_ = nullptr;
    std::map<const char*, sqlite3_stmt*> statements_;
    std::string failure_;
    bool damaged_ = false;
    bool may_write_ = false;
};

} // namespace galley
