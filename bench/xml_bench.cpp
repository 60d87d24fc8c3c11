// Parses XML to a document, walks it and frees it, on one thread, against pugixml in place with its
// default options. Neither side copies its input: both get the same buffers, refilled before each
// run and outside its time. The walk reads the first byte of every name, value and text, so that
// pugixml need not measure its strings. Unless a row says otherwise, both reuse freed memory.

#include <galley/core/text.h>
#include <galley/data/xml.h>
#include <galley/data/xml_writer.h>
#include <galley_internal/core/file.h>

#include "measure.h"
#include "support/corpus.h"

#include <pugixml.hpp>

#include <charconv>
#include <cmath>
#include <ctime>
#include <filesystem>
#include <random>
#include <set>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace galley {
namespace {

/// Makes prefabs as an editor would save them. Names, numbers, components and the shape of the tree
/// are random, so that a branch predictor cannot learn them.
class PrefabMaker {
public:
    std::string prefab(std::size_t objects) {
        out_.open("Prefab").attribute("Version", "1.0").attribute("Name", word());
        object(objects);
        return *out_.close().finish();
    }

    std::size_t below(std::size_t limit) { return random_() % limit; }

private:
    /// Writes a tree of `count` objects.
    void object(std::size_t count) {
        out_.open("GameObject").attribute("name", concat(word(), '_', below(200)));
        out_.attribute("isActive", below(10) == 0 ? "false" : "true");
        if (below(4) == 0) out_.attribute("tags", concat(word(), ',', word()));
        component("Transform").attribute("position", numbers(3, 100, below(2) == 0));
        out_.attribute("rotation", below(2) == 0 ? "0,0,0,1" : numbers(4, 1, false));
        out_.attribute("scale", below(4) != 0 ? "1,1,1" : numbers(3, 3, true)).close();
        optional_components();
        out_.open("Children");
        for (std::size_t left = count - 1; left > 0;) {
            const std::size_t share = 1 + below(std::min(left, count / 3 + 1));
            object(share);
            left -= share;
        }
        out_.close().close();
    }

    void optional_components() {
        if (below(4) != 0) {
            component("Mesh")
                .attribute("path", concat("game:/", word(), '/', word(), ".glb"))
                .close();
        }
        if (below(3) == 0) {
            component("RigidBody").attribute("shape", below(2) == 0 ? "box" : "sphere");
            out_.attribute("shapeParameters", numbers(1 + below(3), 4, true));
            for (const char* name : {"mass", "friction", "restitution"}) {
                out_.attribute(name, numbers(1, 2, true));
            }
            out_.close();
        }
        if (below(10) == 0) {
            component("Light").attribute("color", numbers(3, 1, false));
            out_.attribute("intensity", numbers(1, 50, true));
            out_.attribute("range", numbers(1, 20, true)).close();
        }
    }

    XmlWriter& component(std::string_view type) {
        return out_.open("Component").attribute("type", type);
    }

    std::string_view word() {
        static constexpr const char* words[] = {
            "buoy", "crate", "lighthouse", "pier",      "rope",   "barrel",      "fishing_net",
            "gull", "props", "warehouse",  "lamp_post", "anchor", "harbor_wall", "boat"};
        return words[below(std::size(words))];
    }

    /// Floats as they are typed in, or with all the digits that dragging a handle leaves.
    std::string numbers(std::size_t count, float range, bool is_typed) {
        std::string text;
        for (std::size_t i = 0; i < count; ++i) {
            float number = (static_cast<float>(below(1 << 24)) / (1 << 23) - 1) * range;
            if (is_typed) number = std::round(std::abs(number) * 10) / 10;
            char digits[32];
            text += i == 0 ? "" : ",";
            text.append(digits, std::to_chars(digits, std::end(digits), number).ptr);
        }
        return text;
    }

    std::mt19937 random_{1};
    XmlWriter out_;
};

std::uint64_t first_byte(std::string_view text) {
    return text.empty() ? 0 : static_cast<std::uint8_t>(text[0]);
}
std::uint64_t first_byte(const char* text) {
    return static_cast<std::uint8_t>(text[0]);
}

std::uint64_t walk(XmlNode element) {
    std::uint64_t sum = first_byte(element.name());
    for (const XmlAttribute attribute : element.attributes()) {
        sum += first_byte(attribute.name()) + first_byte(attribute.value());
    }
    for (const XmlNode child : element.children()) {
        sum += child.is_element() ? walk(child) : first_byte(child.text());
    }
    return sum;
}

std::uint64_t walk(pugi::xml_node element) {
    std::uint64_t sum = first_byte(element.name());
    for (auto attribute = element.first_attribute(); attribute;
         attribute = attribute.next_attribute()) {
        sum += first_byte(attribute.name()) + first_byte(attribute.value());
    }
    for (auto child = element.first_child(); child; child = child.next_sibling()) {
        sum += child.type() == pugi::node_element ? walk(child) : first_byte(child.value());
    }
    return sum;
}

enum class Work { parse_and_walk, parse_only, with_fresh_memory };

std::uint64_t read_with_galley(std::string& file, Work work) {
    const Result<XmlDocument> document = XmlDocument::parse_borrowed(bytes_of(file));
    if (!document) std::abort();
    return work == Work::parse_only ? 0 : walk(document->root());
}

std::uint64_t read_with_pugixml(std::string& file, Work work) {
    pugi::xml_document document;
    if (!document.load_buffer_inplace(file.data(), file.size())) std::abort();
    return work == Work::parse_only ? 0 : walk(document.document_element());
}

/// The allocator then holds on to what is freed, until `return_memory`.
void keep_memory() {
#ifdef __GLIBC__
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
#endif
}

void return_memory() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

/// Prints one row, and says whether the two read the same and the ratio reaches `floor`.
bool compare(const std::string& name, const std::vector<std::string>& files, Work work,
             double floor = 0) {
    constexpr int rounds = 31;
    std::vector<std::string> buffers;
    std::vector<double> times[2];
    std::uint64_t sums[2] = {};
    for (int round = 0; round < rounds; ++round) {
        for (const int side : {round % 2, 1 - round % 2}) {
            buffers = files;
            if (work == Work::with_fresh_memory) return_memory();
            const std::clock_t start = std::clock();
            for (std::string& file : buffers) {
                sums[side] += (side == 0 ? read_with_galley : read_with_pugixml)(file, work);
            }
            times[side].push_back(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
        }
    }
    double megabytes = 0;
    for (const std::string& file : files) megabytes += static_cast<double>(file.size()) / 1e6;
    const bench::Race race = {bench::median(times[0]), bench::median(times[1])};
    std::printf("%-28s %6.1f MB %6.0f MB/s %6.0f MB/s %6.2fx", name.c_str(), megabytes,
                megabytes / race.ours, megabytes / race.peer, race.ratio());
    if (floor > 0) bench::record_race(name, "pugixml", race);
    if (floor > 0) std::printf(" %5.2fx%s", floor, race.ratio() < floor ? "  MISSED" : "");
    std::printf("%s\n", sums[0] == sums[1] ? "" : "  THE WALKS DIFFER");
    return sums[0] == sums[1] && race.ratio() >= floor;
}

bool compare_all_ways(const std::string& name, const std::vector<std::string>& files,
                      double floor) {
    bool passed = compare(name, files, Work::parse_and_walk, floor);
    passed &= compare("  without the walk", files, Work::parse_only);
    return passed;
}

bool compare_real_files() {
    std::set<std::filesystem::path> paths;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(corpus_path("xml/real"))) {
        if (entry.is_regular_file()) paths.insert(entry.path());
    }
    std::vector<std::string> files;
    files.reserve(paths.size());
    for (const auto& path : paths) files.emplace_back(text_of(*read_file(path.string())));
    bool passed = compare_all_ways("xml/real", files, 1.3);
    for (auto file = files.begin(); const auto& path : paths) {
        // Short files are read several times, to last long enough for the clock.
        const std::vector<std::string> copies(1 + 500'000 / file->size(), *file);
        passed &= compare("  " + path.filename().string(), copies, Work::parse_and_walk);
        ++file;
    }
    return passed;
}

int run() {
    keep_memory();
    PrefabMaker maker;
    const std::vector<std::string> large = {maker.prefab(25'000)};
    std::vector<std::string> small(5'000);
    for (std::string& file : small) file = maker.prefab(1 + maker.below(1 + maker.below(8)));

    std::printf("%-38s %11s %11s %7s %6s\n", "", "Galley", "pugixml", "ratio", "floor");
    bool passed = compare_all_ways("one large prefab", large, 2);
    passed &= compare("  in fresh memory", large, Work::with_fresh_memory);
    passed &= compare_all_ways("5,000 small prefabs", small, 2);
    if (has_corpus()) {
        passed &= compare_real_files();
    } else {
        std::printf("xml/real is skipped: no corpus at %s\n", corpus_path("").c_str());
    }
    return passed ? 0 : 1;
}

} // namespace
} // namespace galley

int main() {
    return galley::run();
}
