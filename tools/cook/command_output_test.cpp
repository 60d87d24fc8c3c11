#include "cook/command_output.h"

#include "support/results.h"

#include <gtest/gtest.h>

namespace galley {
namespace {

using Names = std::vector<std::string>;

TEST(Depfile, HasTheEscapesAndShapesThatCompilersWrite) {
    EXPECT_EQ(must(read_depfile("")), Names());
    EXPECT_EQ(must(read_depfile("out:")), Names());
    EXPECT_EQ(must(read_depfile("a.o b.o : x \\\n  y\\\n z\n\nx:\n# no: q\nc:\\\n w # why")),
              (Names{"x", "y", "z", "w"}));
    EXPECT_EQ(must(read_depfile(R"(o: a\ b \#c $$d e\:f)")), (Names{"a b", "#c", "$d", "e:f"}));
    EXPECT_EQ(must(read_depfile(R"(C:\out.o: C:\art\a.h)")), Names{R"(C:\art\a.h)"});
    EXPECT_TRUE(mentions(read_depfile("a: b\nc d\n").error().message, "rule 2"));
}

TEST(PrintedDiagnostic, IsReadInTheCommonStyles) {
    const std::pair<const char*, const char*> cases[] = {
        {"a.c:3:14: warning: odd: very", "a.c:3:14: warning: odd: very\n"},
        {"a b.c:3: fatal error: gone", "a b.c:3: error: gone\n"},
        {R"(C:\a.fx(3,14): error X3004: what)", "C:\\a.fx:3:14: error: what\n"},
        {"a.fx(3) : Warning C1: Hm", "a.fx:3: warning: Hm\n"},
        {"tool: error: no", "tool: error: no\n"},
        {"WARNING: Loud", "warning: Loud\n"},
        {"a.c:99999999999: error: far", "a.c:99999999999: error: far\n"},
        {"0 errors, 0 warnings: fine", ""},
        {"errors: none", ""},
        {"error in the best sense: fine", ""},
        {"a.c:3:14: note: see", ""},
        {"", ""},
    };
    for (const auto& [line, expected] : cases) {
        const std::optional<Diagnostic> diagnostic = read_diagnostic(line);
        EXPECT_EQ(diagnostic ? to_text(*diagnostic) : "", expected) << line;
    }
}

} // namespace
} // namespace galley
