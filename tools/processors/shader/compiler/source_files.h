#pragma once

#include "cook/interface/context.h"
#include "processors/shader/shader_tokens.h"

#include <deque>
#include <map>

namespace galley::shader {

/// The source or one of its includes.
struct SourceFile {
    std::string path; ///< as given to `Context::read`; empty for the source
    std::string text;
    TokenizedText content;
};

/// What the name in an `#include` has led to.
struct Inclusion {
    std::optional<std::uint32_t> file;
    std::optional<Diagnostic> problem = {}; ///< with no place if that is the `#include`'s
};

/// The files of one shader, each read and tokenized once for all its variants.
class SourceFiles {
public:
    /// `source` becomes file 0.
    SourceFiles(Context& context, std::string_view source,
                std::span<const std::string> include_paths);

    /// What `name` means in the file `from`. Only the processor's own thread may ask.
    [[nodiscard]] const Inclusion& include(std::uint32_t from, const std::string& name);

    /// The same if `include` has been asked before, or else null. For any number of threads, while
    /// none calls `include`.
    [[nodiscard]] const Inclusion* known(std::uint32_t from, const std::string& name) const;

    /// The file that a token names.
    [[nodiscard]] const SourceFile& operator[](std::uint32_t file) const { return files_[file]; }

    /// Whether two are one file, perhaps reached by a relative path and by a URI.
    [[nodiscard]] bool are_same(std::uint32_t a, std::uint32_t b) const;

    /// A diagnostic about the place of `token`.
    [[nodiscard]] Diagnostic at(const Token& token, std::string message,
                                Severity severity = Severity::error) const;

private:
    std::optional<Found> find(std::uint32_t from, const std::string& name);
    Inclusion open(const std::string& path);

    Context& context_;
    std::span<const std::string> include_paths_;
    std::deque<SourceFile> files_;
    std::map<std::string_view, std::uint32_t> by_path_;
    std::map<std::pair<std::uint32_t, std::string>, Inclusion> inclusions_;
};

} // namespace galley::shader
