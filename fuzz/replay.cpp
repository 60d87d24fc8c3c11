// The targets without libFuzzer, so that every build compiles and runs them.
//
//   fuzz_replay                     lists the targets
//   fuzz_replay NAME FOLDER         adds the target's own seeds to FOLDER
//   fuzz_replay NAME FOLDER ROUNDS  reads each file there, and then ROUNDS mutants of them
//
// The mutants are the same each time. It fails unless some are accepted and some refused, since
// they would otherwise not be getting past the checksums, or not be changed at all.

#include "targets/target.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <random>
#include <set>

namespace galley::fuzz {
namespace {

class SeededMutator final : public Mutator {
public:
    std::size_t below(std::size_t limit) override { return random_() % limit; }

    void change(Buffer& bytes) override {
        const std::size_t at = below(bytes.size() + 1);
        const auto place = bytes.begin() + static_cast<std::ptrdiff_t>(at);
        const std::uint8_t values[] = {0,    1,    0x7F,
                                       0x80, 0xFF, static_cast<std::uint8_t>(random_())};
        if (at == bytes.size() || one_in(8)) {
            bytes.insert(place, 1 + below(4), pick(values));
        } else if (one_in(8)) {
            bytes.erase(place, one_in(2) ? place + 1 : bytes.end());
        } else {
            *place = one_in(2) ? pick(values) : static_cast<std::uint8_t>(*place ^ 1U << below(8));
        }
    }

private:
    std::mt19937_64 random_;
};

int write_seeds(const Target& target, const std::filesystem::path& folder) {
    int number = 0;
    for (const Buffer& seed : target.seeds()) {
        std::ofstream file(folder / concat("own-", number++), std::ios::binary);
        if (!(file << text_of(seed) << std::flush)) return 1;
    }
    return 0;
}

int replay(const Target& target, const std::filesystem::path& folder, std::size_t rounds) {
    std::set<Buffer> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder))
        files.insert(*read_file(entry.path().string()));
    std::vector<Buffer> sound;
    for (const Buffer& file : files) {
        if (target.read(file)) sound.push_back(file);
    }
    SeededMutator mutator;
    std::size_t taken = 0, refused = 0;
    for (std::size_t round = 0; round < rounds && !sound.empty(); ++round) {
        Buffer mutant = mutator.pick(sound);
        for (std::size_t left = 1 + mutator.below(2); left > 0; --left)
            target.mutate(mutant, mutator);
        // The copy has no spare room, in which a sanitizer would miss a read.
        if (!files.contains(mutant)) ++(target.read(Buffer(mutant)) ? taken : refused);
    }
    std::cout << target.name << ": " << sound.size() << " of " << files.size()
              << " seeds accepted; " << taken << " mutants accepted, " << refused << " refused\n";
    return taken > 0 && refused > 0 ? 0 : 1;
}

} // namespace
} // namespace galley::fuzz

int main(int count, char** arguments) {
    using namespace galley::fuzz;
    if (count == 3) return write_seeds(target_named(arguments[1]), arguments[2]);
    if (count == 4)
        return replay(target_named(arguments[1]), arguments[2], std::stoul(arguments[3]));
    for (const Target* target : all_targets()) std::cout << target->name << '\n';
    return count == 1 ? 0 : 2;
}
