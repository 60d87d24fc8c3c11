#include "processors/audio/audio_summary.h"

#include <galley/formats/audio.h>

#include <cmath>

namespace galley {
namespace {

DataNode names_of_speakers(std::uint32_t mask) {
    constexpr std::string_view names[] = {"FL",  "FR",  "FC",  "LFE", "BL",  "BR",
                                          "FLC", "FRC", "BC",  "SL",  "SR",  "TC",
                                          "TFL", "TFC", "TFR", "TBL", "TBC", "TBR"};
    DataNode speakers = DataNode::array();
    for (std::size_t bit = 0; bit < std::size(names); ++bit) {
        if ((mask >> bit & 1) != 0) speakers.push_back(names[bit]);
    }
    return speakers;
}

} // namespace

Result<DataNode> describe_audio(Bytes payload) {
    GALLEY_LET(const SoundView sound, SoundView::open(payload));
    const SoundShape& shape = sound.shape();
    const double seconds = static_cast<double>(shape.frames) / shape.rate;
    DataNode facts = DataNode::object({{"codec", name_of(sound.codec())},
                                       {"channels", shape.channels},
                                       {"speakers", names_of_speakers(shape.speakers)},
                                       {"rate", shape.rate},
                                       {"frames", shape.frames},
                                       {"seconds", std::round(seconds * 1000) / 1000},
                                       {"chunks", sound.chunk_count()}});
    if (shape.loop) {
        facts.set("loop_start", shape.loop->start);
        facts.set("loop_end", shape.loop->end);
    }
    return facts;
}

} // namespace galley
