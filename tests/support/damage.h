// What every cooked format is put through.

#pragma once

#include <galley/core/bytes.h>

#include <gtest/gtest.h>

namespace galley {

inline void expect_within(std::string_view text, Bytes payload) {
    if (text.empty()) return;
    EXPECT_GE(text.data(), text_of(payload).data());
    EXPECT_LE(text.data() + text.size(), text_of(payload).data() + payload.size());
}

/// `View` refuses `sound` at any other length. With any one byte changed, it refuses it or gives a
/// view that `walk` finds whole.
template <class View>
void expect_safe_on_damage(const Buffer& sound, void (*walk)(const View& view, Bytes payload)) {
    for (std::size_t size = 0; size < sound.size(); ++size) {
        EXPECT_FALSE(View::open(Bytes(sound).first(size))) << size;
    }
    Buffer longer = sound;
    longer.push_back(0);
    EXPECT_FALSE(View::open(longer));

    for (std::size_t at = 0; at < sound.size(); ++at) {
        for (const unsigned flip : {0x01U, 0x04U, 0x10U, 0x80U, 0xFFU}) {
            Buffer damaged = sound;
            damaged[at] = static_cast<std::uint8_t>(damaged[at] ^ flip);
            if (const auto view = View::open(damaged)) walk(*view, damaged);
        }
    }
}

} // namespace galley
