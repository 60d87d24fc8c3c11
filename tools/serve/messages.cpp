#include "serve/messages.h"

#include "cook/extensions/extensions.h"

namespace galley {

Digest serve::cook_identity(const Project& project, const std::string& worker_program) {
    Buffer facts;
    ByteWriter out(facts);
    const Result<std::string> program = program_path();
    out.value(stamp_of(program ? *program : ""));
    out.value(stamp_of(worker_program));
    const Toolset& toolset = *base_of(project.toolset); // a server looks at the project's own again
    write(out, toolset.modules);
    for (const Handler& handler : toolset.handlers) {
        out.text(handler.name);
        out.value(handler.version);
        out.text(handler.code_hash);
        out.text(handler.libraries);
    }
    for (const TypeInfo* type : toolset.types.types()) out.value(type->definition);
    out.text(toolset.content_folder);
    out.text(project.cache_folder);
    out.text(project.shared_cache);
    out.text(environment_variable("LD_LIBRARY_PATH"));
    return sha256(facts);
}

void protocol::fields(Writing& to, const std::map<std::string, std::size_t>& counts) {
    to.out.varint(counts.size());
    for (const auto& [name, count] : counts) each(to, name, count);
}

void protocol::fields(Reading& from, std::map<std::string, std::size_t>& counts) {
    for (std::size_t left = from.in.count(); left > 0; --left)
        fields(from, counts[std::string(from.in.text())]);
}

void protocol::fields(Writing& to, const std::optional<SharedCacheReport>& shared) {
    to.out.varint(shared ? 1 : 0);
    if (shared) fields(to, *shared);
}

void protocol::fields(Reading& from, std::optional<SharedCacheReport>& shared) {
    if (from.in.varint() != 0) fields(from, shared.emplace());
}

} // namespace galley
