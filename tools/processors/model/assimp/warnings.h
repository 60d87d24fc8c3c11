#pragma once

#include "cook/interface/context.h"

namespace galley {

/// Says each kind of thing once a file, with its first subject and a count.
class Warnings {
public:
    /// `kind` is a sentence, `subject` what it is about. `file` is empty for the source.
    void add(std::string_view kind, std::string_view subject, Position position = {},
             std::string_view file = {});

    void report_to(Context& context) const;

private:
    struct Entry {
        std::string kind, subject, file;
        Position position;
        std::size_t others = 0;
    };

    std::vector<Entry> entries_;
};

} // namespace galley
