"""What is said about broken shaders, and where."""

from support.galley import ProjectTest, main

PIXEL = "float4 PSMain() : SV_Target { return %s; }\n"
LACKING = "this is HLSL that the compiler, glslang, does not support: "
COMPUTE = "#version 450\nlayout(local_size_x = 1) in;\n"

# A source, and the line, the column and a part of the message of its only error.
MISTAKES = [
    ("\n// a\n" + PIXEL % "  missing", 3, 40, "'missing': unknown variable"),
    (PIXEL % "nothing(1,\n2)", 1, 38, "'nothing': no matching overloaded function"),
    ("float f() {\n  float a = 1\n  return a;\n}\n" + PIXEL % 1, 2, 13, "expected ';' after '1'"),
    ("#define USE(x) (x + absent)\n\n" + PIXEL % "USE(1)", 3, 38, "'absent': unknown variable"),
    ("float f() {\n  if (true) {\n}\n" + PIXEL % 1, 1, 11, "this '{' is never closed"),
    ("float f() { return abs((1); }\n" + PIXEL % 1, 1, 23, "this '(' is never closed"),
    ("float f() { return 1); }\n" + PIXEL % 1, 1, 21, "this ')' closes nothing"),
    ("float f() { return absent; }\nfloat4 VSMain() : SV_Position { return 0; }\n" + PIXEL % 1,
     1, 20, "'absent'"),
    (PIXEL % "\u22121", 1, 38, "cannot stand in code"),
    ("float a;\n@\n" + PIXEL % 1, 2, 1, ""),
    ("\nfloat f(float a);\n" + PIXEL % "f(1)", 2, 7, "'f': No function definition"),
    ("\nfloat f(float a) { return f(a); }\n" + PIXEL % "f(1)", 2, 7, "'f': Recursion detected"),
    ("".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(60)) + "A60", 61, 1, "5000000 tokens"),
    ("/* open\n" + PIXEL % 1, 1, 1, "this comment has no end"),
    ("<<<<<<< ours\nfloat a;\n=======\n>>>>>>> theirs\n" + PIXEL % 1, 1, 1, "merge"),
    ('#include "gone.hlsli"', 1, 10, "cannot find the include 'gone.hlsli'"),
    ('#include "../../etc/passwd"', 1, 10, "cannot find the include"),
    ("#inculde <a>", 1, 2, "did you mean 'include'?"),
    ("#ifdef A\n" + PIXEL % 1, 1, 2, "has no #endif"),
    ("#if 1\n#else\n#elif 2\n#endif", 3, 2, "follows an #else"),
    ("#if 0\n#elseif 1\n#endif", 2, 2, "write #elif"),
    ("#endif", 1, 2, "has no #if"),
    ("#if 1 / (2 - 2)\n#endif", 1, 15, "divides by zero"),
    ("#if 1.5\n#endif", 1, 5, "needs an integer"),
    ("#if " + "(" * 1000 + "\n#endif", 1, 260, "nested too deeply"),
    ("#define F(a, b) a\nF(1)", 2, 1, "takes 2 arguments, not 1"),
    ("#define F(a) a\n" + "F(" * 300 + ")" * 300, 2, 513, "nest more than 256 deep"),
    ("#error no luck\n" + PIXEL % 1, 1, 1, "#error no luck"),
    ("#pragma galley flag A\n" + PIXEL % 1, 1, 9, "flags, enum or exclude"),
    ("#pragma galley flags A, B\n" + PIXEL % 1, 1, 23, "',' is no name"),
    ("#pragma galley flags Fog FOG\n" + PIXEL % 1, 1, 26, "'Fog' is already declared"),
    ("#pragma galley flags FOG\n#pragma galley exclude FGO\n", 2, 24, "did you mean 'FOG'?"),
    ("#pragma galley enum Q A B\n#pragma galley exclude Q\n", 2, 24, "needs a value: Q=A"),
    ("#pragma galley flags A\n#if A\n#pragma galley flags B\n#endif\n", 3, 9, "may not depend"),
    ("#pragma galley flags A B C D E F G H I J K L M\n" + PIXEL % 1, 1, 9,
     "too many variants: more than 4096 (limits.shader_variants)"),
    (PIXEL % 1 + PIXEL.replace("PSMain", "MainPS") % 2, 2, 8, "choose one with shader.entry.pixel"),
    ('[shader("pixle")] void f() {}', 1, 9, "is no stage"),
    ("[[vk::binding(1)]] Texture2D a;\n[[vk::binding(1)]] StructuredBuffer<float> b;\n"
     + PIXEL % "a[uint2(0, 0)] * b[0]", 2, 44, "'a' and 'b' both have binding 1 of set 0"),
    ("\ntemplate <typename T> T f(T a) { return a; }\n" + PIXEL % 1, 2, 1, LACKING + "templates"),
    ("enum Kind { a };\n" + PIXEL % 1, 1, 1, LACKING + "enumerations"),
    ("struct S { uint a : 4; };\n" + PIXEL % 1, 1, 21, LACKING + "bit fields"),
    ("struct S { S operator+(S b) { return b; } };\n" + PIXEL % 1, 1, 14, LACKING + "operator"),
    ("ByteAddressBuffer b;\n" + PIXEL % "b.Load<float4>(0)", 2, 40, LACKING + "Load<T>"),
    ("RaytracingAccelerationStructure s;\n" + PIXEL % 1, 1, 1, LACKING + "ray tracing"),
    ("sampler2D s;\n" + PIXEL % "tex2D(s, 0)", 2, 8, LACKING + "Direct3D 9's samplers"),
    ("cbuffer B { Texture2D t; float f; };\n" + PIXEL % "t.Load(0) * f", 2, 8,
     LACKING + "resources in a cbuffer"),
    ("struct S { Texture2D t; float f; }; S s;\n" + PIXEL % "s.t.Load(0) * s.f", 2, 8,
     LACKING + "resources"),
    ("float4x1 m;\n" + PIXEL % "m[0][0]", 2, 8, LACKING + "matrices with one row or column"),
    (PIXEL % "WaveMatch(1)", 1, 38, LACKING + "this intrinsic"),
    ('[shader("mesh")] void f() {}', 1, 23, LACKING + "the mesh stage"),
]  # fmt: skip


class Errors(ProjectTest):
    program = "galley"

    def said(self, files, status=1):
        self.project.write(files)
        found = self.project.cook(status=status)["diagnostics"]
        return [(each["file"], each["line"], each["column"], each["message"]) for each in found]

    def test_each_mistake_has_its_message_and_place(self):
        said = self.said({f"m{n}.hlsl": mistake[0] for n, mistake in enumerate(MISTAKES)})
        for n, (text, line, column, part) in enumerate(MISTAKES):
            with self.subTest(text[:100]):
                own = [each[1:] for each in said if each[0] == f"m{n}.hlsl"]
                self.assertEqual([each[:2] for each in own], [(line, column)], own)
                self.assertIn(part, own[0][2])
        self.assertEqual(self.project.assets(), {})

    def test_an_error_in_an_include_shows_once_for_all_variants(self):
        text = '#pragma galley flags A B C\n#include "../lib/f.h"\nvoid main() {}'
        files = {
            "s/a.comp": COMPUTE + text,
            "lib/f.h": "// f\n#ifdef B\nfloat f() { return absent; }\n#endif",
        }
        self.assertEqual(self.said(files), [("lib/f.h", 3, 20, "'absent': undeclared identifier")])
        self.assertIn("in 4 of 8 variants, first in +B", self.project.text("cook", status=1).err)

    def test_an_include_that_cannot_stand_alone_is_told_its_way_out(self):
        self.project.write({"body.hlsl": "#include MATERIAL"})
        self.assertIn("if it ends in .hlsli", self.project.text("cook", status=1).err)

    def test_a_cached_warning_follows_its_line(self):
        text = "[unheard_of] " + PIXEL % 1
        for blank_lines in (0, 3):
            said = self.said({"a.hlsl": "\n" * blank_lines + text}, status=0)
            self.assertEqual([each[:3] for each in said], [("a.hlsl", 1 + blank_lines, 2)])

    def test_an_include_cycle_is_told_as_its_chain_unless_it_is_guarded(self):
        files = {"a.hlsl": '#include "x/b.h"\n' + PIXEL % 1, "x/b.h": '#include "../c.h"'}
        said = self.said(files | {"c.h": '\n#include "x/b.h"\n#include "x/b.h"'})
        self.assertEqual(said, [("c.h", 2, 10, "include cycle: x/b.h -> c.h -> x/b.h")])
        guarded = '#ifndef C\n#define C\n#include "x/b.h"\n#endif'
        self.assertEqual(self.said({"c.h": guarded}, status=0), [])

    def test_the_limits_are_the_projects(self):
        files = {f"{n}.h": f'#include "{n + 1}.h"' for n in range(3)} | {"3.h": ""}
        files |= {"a.hlsl": '#include "0.h"\n' + PIXEL % 1, "b.hlsl": "#pragma galley enum Q A B C"}
        limits = "[limits]\ninclude_nesting = 3\nshader_variants = 2"
        self.assertEqual(
            sorted(each[3] for each in self.said(files | {"galley.toml": limits})),
            [
                "includes are nested more than 3 deep (limits.include_nesting)",
                "too many variants: more than 2 (limits.shader_variants)",
            ],
        )

    def test_settings_that_fit_nothing(self):
        for setting, part in (
            ('entry.pixel = "PSMian"', "no such function; did you mean 'PSMain'?"),
            ('defines = ["1 = 2"]', "neither NAME nor NAME=text"),
            ('exclude = ["FOG"]', "shader.exclude has \"FOG\": 'FOG' is no flag"),
        ):
            (error,) = self.said({"a.hlsl": PIXEL % 1, "a.hlsl.metadata": f"shader.{setting}"})
            self.assertIn(part, error[3])

    def test_what_would_go_wrong_in_silence_is_a_warning(self):
        swapped = "void VSMain(out float4 p : SV_Position, out float a : A, out float b : B) {"
        swapped += "p = a = b = 0; }\nfloat4 PSMain(float b : B) : SV_Target { return b; }"
        files = {"a.hlsl": swapped, "b.hlsl": "void main() {}", "c.frag": "void mian() {}"}
        files |= {"d.hlsl": '#include "LIB\\E.h"\n' + PIXEL % 1, "lib/e.h": ""}
        files |= {"e.hlsl": "void CSMain() {}"}
        files |= {"f.hlsl": "#ifdef A || B\n#else if C\n#endif\n" + PIXEL % 1}
        loose = "float a, b[2] = {1, 2};\nstatic float c = a, d = 1;\nconst float e = 1;\n"
        files |= {"g.hlsl": loose + "float f() { return a; }\nstatic float g = 2;\n" + PIXEL % "a"}
        self.assertEqual(
            [each[3] for each in self.said(files, status=0)],
            [
                "the pixel stage reads B at location 0, where the vertex stage writes A",
                "nothing tells the stage of 'main', so it is not compiled",
                "there is no function 'main', so nothing is compiled",
                "there is no 'LIB\\E.h' as it is spelled; 'lib/e.h' is used",
                "without [numthreads], a group has one thread",
                "#ifdef tests only 'A'; for more, use #if with defined()",
                "a condition after #else is ignored; write #elif",
                "'b' is a uniform, so its initial value is not used",
            ],
        )


if __name__ == "__main__":
    main()
