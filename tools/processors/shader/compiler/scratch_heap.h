// The compiler and the optimiser make and free a few hundred thousand small objects for one shader,
// and spend a quarter of their time in `malloc`. They take no allocator, so a program that links
// this has its `operator new` replaced. Outside of a `ScratchHeap` that is plain `malloc`.
//
// A larger cache in `malloc` makes things worse: after one shader its lists are in no order, and
// the next one's objects lie all over memory. So each `ScratchHeap` starts on empty pages.

#pragma once

namespace galley::shader {

/// While one lives, its thread's small objects come from pages that no other thread allocates from.
/// They may outlive it, and may be freed by any thread.
class ScratchHeap {
public:
    ScratchHeap();
    ScratchHeap(const ScratchHeap&) = delete;
    ScratchHeap& operator=(const ScratchHeap&) = delete;
    ~ScratchHeap();

private:
    bool has_arena_ = false; ///< not if it lies within another, or all are in use
};

} // namespace galley::shader
