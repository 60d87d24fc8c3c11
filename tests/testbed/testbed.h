// Processors for tests of the cook engine. A `.bed` file is a script that says which calls of the
// context to make; a `.ibed` file is the same, cooked in a worker process. Each line is a
// directive, and most add a line to the *text*. What is left of the text at the end is the default
// output, of the type `BED`.
//
//   # anything                     nothing, so the output stays as it is
//   text WORDS                     adds the words
//   pad COUNT                      adds that many dots
//   include PATH                   runs the lines of another file; PATH starts at the source
//   optional PATH                  the same, if the file exists
//   search NAME FOLDER...          includes what `find` gives; warns if the name had to be mended
//   look NAME                      adds the path that `find` gives, and reads nothing
//   require PATH[#FRAGMENT]        adds another asset's payload
//   refer PATH[#FRAGMENT] [TYPE [hard|soft|client_only]]      adds its address; TYPE may be ***
//   emit FRAGMENT [BED|RAW]        makes the text so far that fragment, and starts anew
//   memoize WORDS                  adds them in reverse, by a step that warns if they have a `!`
//   name                           adds the source's file name
//   settings                       adds `bed.role` and `bed.flavor`
//   type NAME                      adds the definition of a registered type, such as `Buoy`
//   types                          adds the names of all
//   limit                          adds `limits.entities`
//   code                           adds the processor's code hash, as changed code would
//   warning WORDS, error WORDS     reports them
//   memory MIB                     in the source itself: the estimate of its memory
//
// These misbehave, or let a test hold a cook still. FILE is an absolute path without spaces.
//
//   sleep MILLISECONDS, crash [LAST WORDS], hang, runaway
//   random                         adds a number that differs from run to run
//   write FILE WORDS               replaces that file, behind the engine's back
//   await FILE                     waits until it exists
//
// The PATH of `require` and `refer` may be an address, and `galley mv` mends it.
// Equal outputs share a file, and a script that is only the word `nothing` is no asset.
// The roles are `plain`, `bold` and `faint`. A name with `_bold` in it suggests the second.
// A `.cfg` file is raw, unless it starts with `# script`.

#pragma once

#include "cook/project/toolset.h"

#include <functional>

namespace galley::testbed {

/// What a rebuild of the tools might change.
struct Build {
    std::uint16_t version = 1;
    std::string code_hash = "first";
    int buoy_fields = 1; ///< 0, for no such type, to 2; 3 is 1 with another default
};

/// The built-in handlers, then `bed` and `isolated_bed`. A process has one build at a time, so this
/// ends the life of the last toolset.
[[nodiscard]] const Toolset& make_toolset(const Build& build = {});

/// The same, by `TESTBED_VERSION`, `TESTBED_CODE` and `TESTBED_BUOY_FIELDS`. If `TESTBED_LOG` names
/// a file, each start of any processor appends its name and its source's SHA-256 to it as a line,
/// and each run of the step `step` and its words. `TESTBED_CONTENT` stands in for `engine:/`.
[[nodiscard]] const Toolset& toolset_from_environment();

/// The handlers behind the latest toolset, whose processors an observer is given to run.
[[nodiscard]] std::span<Handler> unobserved_handlers();

/// Sees what really runs, whatever the engine reports. Called from any thread.
struct Observer {
    /// Stands in for `handler.process(context)`.
    std::function<Result<void>(const Handler& handler, Context& context)> process = {};
    std::function<void(std::string_view words)> on_step = {};
};

/// Holds for every toolset until the next call. No cook may be under way.
void observe(Observer observer);

} // namespace galley::testbed
