// read_content FOLDER...: opens the first folder as a game would, and mounts each other over it.
// Each line of standard input is a request, with tabs between its words, and gets a line back:
//
//   load ADDRESS                 the SHA-256 of its bytes, and how many assets it brought
//   range ADDRESS OFFSET SIZE    the SHA-256 of those bytes
//   label LABEL                  the addresses that have it, once all are loaded
//   resolve ADDRESS PATH         the address of that neighbour
//
// or else `error`, and the message.

#include <galley/core/text.h>
#include <galley/runtime/content.h>
#include <galley/runtime/registry.h>

#include <iostream>
#include <sstream>

namespace galley {
namespace {

Result<std::string> load_label(Registry& assets, const std::string& label) {
    GALLEY_LET(const std::vector<AnyRef> refs, assets.load_labelled(label));
    std::string addresses;
    for (const AnyRef& ref : refs) {
        GALLEY_TRY(assets.wait(ref));
        addresses += concat(addresses.empty() ? "" : "\t", ref.address());
    }
    return addresses;
}

Result<std::string> answer(Registry& assets, const std::string& request) {
    std::vector<std::string> words;
    std::istringstream in(request);
    for (std::string word; std::getline(in, word, '\t');) words.push_back(word);
    if (words.at(0) == "label") return load_label(assets, words.at(1));
    if (words[0] == "resolve") return assets.resolve(words.at(1), words.at(2));
    const bool is_whole = words[0] == "load";
    const AnyRef ref =
        is_whole
            ? assets.load_any(words.at(1))
            : assets.load_range(words.at(1), {std::stoull(words.at(2)), std::stoull(words.at(3))});
    GALLEY_TRY(assets.wait(ref));
    return concat(sha256(ref.bytes()).hex(), is_whole ? concat('\t', assets.held_count()) : "");
}

Result<void> run(std::span<char*> folders) {
    std::optional<Registry> assets;
    for (const char* folder : folders) {
        Vfs vfs;
        vfs.mount("/content", host_directory(folder));
        GALLEY_LET(std::shared_ptr<const ContentSource> source, open_content(vfs, "/content"));
        if (assets) {
            assets->mount(std::move(source), 1);
        } else {
            GALLEY_LET(assets, Registry::open(std::move(source)));
        }
    }
    for (std::string request; assets && std::getline(std::cin, request);) {
        const Result<std::string> text = answer(*assets, request);
        std::cout << (text ? *text : "error\t" + printable(text.error().message)) << '\n';
        assets->update();
    }
    return {};
}

} // namespace
} // namespace galley

int main(int argc, char** argv) {
    const galley::Result<void> done = galley::run({argv + 1, argv + argc});
    if (!done) std::cerr << done.error().message << '\n';
    return done ? 0 : 1;
}
