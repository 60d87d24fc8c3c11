"""Cooked compute shaders run on lavapipe. Buffers are filled by the reflection alone, so a wrong
binding, offset or stride gives a wrong result."""

import struct

from support.galley import ProjectTest, main
from support.shaders import run_compute, validate_all

SCALARS = {"float32": "f", "uint32": "I", "int32": "i"}

HLSL = """
struct Light { float3 color; float weights[2]; };
cbuffer Frame : register(b0) {
    float gain;
    float2 shift;
    float3x4 by_columns;
    row_major float2x3 by_rows;
    Light lights[2];
    int last;
};
struct Push { [[vk::offset(16)]] uint bias; };
[[vk::push_constant]] Push push;
[[vk::constant_id(3)]] const int factor = 1;
struct Item { float a; float3 b; };
StructuredBuffer<Item> items : register(t0);
Texture2D picture : register(t1);
SamplerState nearest : register(s0);
RWStructuredBuffer<float4> results : register(u0, space1);
RWTexture2D<float4> canvas;
RWByteAddressBuffer counts;

[numthreads(2, 1, 1)] void CSMain(uint3 id : SV_DispatchThreadID) {
    uint i = id.x;
    results[2 * i] = float4(gain + shift.y + last, by_columns[i % 3][3], by_rows[i % 2][2],
                            lights[i % 2].color.z + lights[1].weights[i % 2]);
    results[2 * i + 1] = float4(items[i].b * items[i].a, push.bias * factor);
    float4 texel = picture.SampleLevel(nearest, float2((3.5 - i) / 4, 0.5), 0);
    canvas[id.xy] = select(and(texel > 1, texel < 14), texel, 0.xxxx);
    counts.InterlockedAdd(0, 3);
    counts.Store2(4, 9);
}
"""

GLSL = """#version 450
layout(local_size_x = 4) in;
layout(set = 1, binding = 2) uniform Frame { mat2x3 plain; layout(row_major) mat2x3 turned; } frame;
layout(binding = 5) uniform sampler2D picture;
layout(binding = 0) buffer Results { float first; vec4 values[]; };
void main() {
    uint i = gl_GlobalInvocationID.x;
    values[i] = vec4(frame.plain[1][i % 3], frame.turned[1][i % 3],
                     texelFetch(picture, ivec2(i, 0), 0).g, first);
}
"""

# Each expression must come to its number. The macros are the hard cases of C's rules.
MACROS = """
#define JOIN(a, b) a ## b
#define JOIN_EXPANDED(a, b) JOIN(a, b)
#define THREE(a, b, c) a ## b ## c
#define ONE 1
#define ONE2 70
#define TWICE(f, x) f(f(x))
#define NEXT(x) (x + 1)
#define ALIAS NEXT
#define NONE() 5
#define SPACED (3)
#define FIRST(a, ...) a
#define CALL(f, ...) f(__VA_ARGS__)
#define LIST(a, ...) max(a, 2, ## __VA_ARGS__)
#define MINUS -
static const int own = 4, ping = 10, g = 3;
#define own (own * 2)
#define ping pong + 1
#define pong ping + 2
#define f(a) a * g
#define g(a) f(a)
#define HAS_ONE defined(ONE)
#if HAS_ONE && !defined TWO && (1 || 1 / 0) && \\
    010 + 0x10u == 24 && -1 >> 1 < 0 && (0 ? 0 : 2 * 3 % 4)
#define CHOSEN 1
#elif 1 / 0
#endif
#ifdef TWO
#elifndef ONE
#elifdef ONE
#define BRANCH 3
#endif
#if 0
it's skipped, # as is " this
#if 1
#else
#error unreached
#endif
#endif
"""
EXPANSIONS = {
    "JOIN(ONE, 2)": 70,
    "JOIN_EXPANDED(ONE, 2)": 12,
    "THREE(1, , 3) + THREE(, , 4) + THREE(, 5, )": 22,
    "TWICE(NEXT, ONE)": 3,
    "ALIAS\n(6)": 7,
    "NONE() + SPACED": 8,
    "FIRST(max(1, 2)) + FIRST(3, 4, 5) + CALL(min, 6, 7)": 11,
    "LIST(1) + BRANCH": 5,
    "MINUS-1": 1,
    "NEXT(own)": 9,
    "ping": 13,
    "f(2)(9)": 54,
    "NEXT(\n#if CHOSEN\n1\n#else\n2\n#endif\n)": 2,
}

# What glslang alone gets wrong. Each leaves its number in `r`; `one` is not known to the compiler.
REPAIRS = {
    "r = fmod(-7 * one, 3)": -1,
    "r = (float2(7, 7) * one % -3).y": 1,
    "r = int(-7 * one) % 3": -1,
    "r = ldexp(3 * one, float2(1, 2)).y": 12,
    "uint size; bytes.GetDimensions(size); r = size": 16,
    "uint2 size; bytes.GetDimensions(size.y); r = size.y": 16,
    "uint count, stride; words.GetDimensions(count, stride); r = count": 3,
    "bytes.InterlockedAdd(0, 2 * one); r = bytes.Load(0)": 2,
    "uint old; bytes.InterlockedCompareExchange(4, 0, 7, old); r = bytes.Load(4)": 7,
    "InterlockedAdd(words[0], 5); InterlockedOr(words[0], int(2 * one)); r = words[0]": 7,
}


def packed(members, values, base=0, into=None):
    """A buffer that holds `values`. A matrix is a list of rows."""
    into = bytearray() if into is None else into
    for member in members:
        pack_member(member, member.get("arrays", []), values[member["name"]], base, into)
    return into


def pack_member(member, arrays, value, base, into):
    if arrays:
        for n, element in enumerate(value):
            pack_member(member, arrays[1:], element, base + n * arrays[0]["stride"], into)
    elif "members" in member:
        packed(member["members"], value, base + member["offset"], into)
    else:
        vectors = [value if isinstance(value, list) else [value]]
        if "vector_stride" in member:
            vectors = value if member["row_major"] else zip(*value)
        for n, vector in enumerate(vectors):
            at = base + member["offset"] + n * member.get("vector_stride", 0)
            data = struct.pack(SCALARS[member["type"].split("x")[0]] * len(vector), *vector)
            into.extend(bytes(max(0, at + len(data) - len(into))))
            into[at : at + len(data)] = data


def floats(data):
    return list(struct.unpack(f"{len(data) // 4}f", data))


class OnLavapipe(ProjectTest):
    program = "galley"

    def dispatch(self, file, text, values, raw, threads=4):
        self.project.write({file: text})
        self.assertEqual(self.project.cook(status=None)["diagnostics"], [])
        self.assertEqual(validate_all(self.project), 1)
        name = file.removesuffix(".hlsl") + "#compute"
        reflection = self.project.run("inspect", f"assets:/Game/{name}").json
        blocks = {each["name"]: each for each in reflection["bindings"]}
        blocks["push"] = reflection.get("push_constants")
        buffers = {key: packed(blocks[key]["members"], value) for key, value in values.items()}
        return run_compute(self.project, name, threads, buffers | raw)

    def test_hlsl(self):
        frame = {
            "gain": 1,
            "shift": [10, 20],
            "by_columns": [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]],
            "by_rows": [[13, 14, 15], [16, 17, 18]],
            "lights": [
                {"color": [1, 2, 3], "weights": [0, 0]},
                {"color": [4, 5, 6], "weights": [100, 200]},
            ],
            "last": -300,
        }
        items = {"data": [{"a": i, "b": [1, 2, 3]} for i in range(4)]}
        raw = {"results": bytes(128), "canvas": bytes(64), "counts": bytes(12)}
        raw |= {"picture": struct.pack("16f", *range(16)), "factor": struct.pack("i", 6)}
        values = {"Frame": frame, "items": items, "push": {"bias": 7}}
        after = self.dispatch("a.hlsl", HLSL, values, raw)
        expected = [
            *(-279, 4, 15, 103, 0, 0, 0, 42),
            *(-279, 8, 18, 206, 1, 2, 3, 42),
            *(-279, 12, 15, 103, 2, 4, 6, 42),
            *(-279, 4, 18, 206, 3, 6, 9, 42),
        ]
        self.assertEqual(floats(after["results"]), expected)
        mirrored = [12, 13, 0, 0, 8, 9, 10, 11, 4, 5, 6, 7, 0, 0, 2, 3]
        self.assertEqual(floats(after["canvas"]), mirrored)
        self.assertEqual(struct.unpack("3I", after["counts"]), (12, 9, 9))

    def test_glsl(self):
        frame = {"plain": [[1, 2], [3, 4], [5, 6]], "turned": [[7, 8], [9, 10], [11, 12]]}
        values = {"frame": frame, "Results": {"first": 99, "values": [[0] * 4] * 4}}
        after = self.dispatch("a.comp", GLSL, values, {"picture": struct.pack("16f", *range(16))})
        expected = [2, 8, 1, 99, 4, 10, 5, 99, 6, 12, 9, 99, 2, 8, 13, 99]
        self.assertEqual(floats(after["Results"])[4:], expected)

    def check_numbers(self, declarations, numbers, statement, raw):
        text = "RWStructuredBuffer<float> results;" + declarations
        text += "[numthreads(1, 1, 1)] void main() { float one = results[0], r;\n"
        for n, each in enumerate(numbers):
            text += f"{{ {statement % each}; results[{n}] = r; }}\n"
        raw |= {"results": struct.pack("f", 1) * len(numbers)}
        after = self.dispatch("a.hlsl", text + "}", {}, raw, threads=1)
        self.assertEqual(dict(zip(numbers, floats(after["results"]))), numbers)

    def test_macros_expand_as_in_c(self):
        self.check_numbers(MACROS, EXPANSIONS, "r = %s", {})

    def test_hlsl_means_what_it_does_in_direct3d(self):
        buffers = "RWByteAddressBuffer bytes; RWStructuredBuffer<uint> words;"
        self.check_numbers(buffers, REPAIRS, "%s", {"bytes": bytes(16), "words": bytes(12)})


if __name__ == "__main__":
    main()
