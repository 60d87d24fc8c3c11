// The targets under libFuzzer. run.py starts it.
//
//   fuzzer --target=NAME [libFuzzer's options] [FOLDER... | FILE...]

#include "targets/target.h"

#include <algorithm>
#include <random>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace galley::fuzz {
namespace {

const Target* target = nullptr;

class GuidedMutator final : public Mutator {
public:
    explicit GuidedMutator(unsigned seed) : random_(seed) {}

    std::size_t below(std::size_t limit) override { return random_() % limit; }

    void change(Buffer& bytes) override {
        constexpr std::size_t most_growth = 128;
        const std::size_t size = bytes.size();
        bytes.resize(size + most_growth);
        bytes.resize(LLVMFuzzerMutate(bytes.data(), size, bytes.size()));
    }

private:
    std::minstd_rand random_;
};

} // namespace

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    constexpr std::string_view option = "--target=";
    const std::string_view first = *count > 1 ? (*arguments)[1] : "";
    target = &target_named(first.starts_with(option) ? first.substr(option.size()) : "");
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    target->read({data, size});
    return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
    Buffer input(data, data + size);
    GuidedMutator mutator(seed);
    target->mutate(input, mutator);
    input.resize(std::min(input.size(), room));
    std::ranges::copy(input, data);
    return input.size();
}

} // namespace galley::fuzz
// NOLINTEND(readability-identifier-naming)
