#pragma once

#include <initializer_list>
#include <iterator>
#include <random>
#include <string_view>

namespace galley {

/// Random choices that depend on the seed alone. The standard's distributions would differ between
/// libraries.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : engine_(seed) {}

    /// `limit` is not zero.
    [[nodiscard]] std::size_t below(std::size_t limit) { return engine_() % limit; }

    [[nodiscard]] bool percent(std::size_t chance) { return below(100) < chance; }

    /// `items` is not empty.
    template <class Range>
    [[nodiscard]] const auto& pick(const Range& items) {
        return *std::next(std::begin(items), static_cast<std::ptrdiff_t>(below(std::size(items))));
    }

    [[nodiscard]] std::string_view one_of(std::initializer_list<std::string_view> words) {
        return pick(words);
    }

    /// One of `items`, each as often as its `weight` says.
    template <class Range>
    [[nodiscard]] const auto& weighted(const Range& items) {
        std::size_t total = 0;
        for (const auto& item : items) total += item.weight;
        auto item = std::begin(items);
        for (std::size_t left = below(total); left >= item->weight; ++item) left -= item->weight;
        return *item;
    }

private:
    std::mt19937_64 engine_;
};

} // namespace galley
