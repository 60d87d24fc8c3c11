"""Fonts, through the program. fontTools makes and reads them, and Pillow draws them too."""

import csv
import io
import itertools
import math
import struct
import subprocess

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection, TTFont, newTable
from fontTools.ttLib.tables._k_e_r_n import KernTable_format_0
from fontTools.ttLib.tables.TupleVariation import TupleVariation
from fontTools.varLib.instancer import instantiateVariableFont
from PIL import Image, ImageChops, ImageDraw, ImageFont, ImageOps, ImageStat
from support.galley import ProjectTest, main, paths

# Each glyph is some rectangles: left, bottom, right, top.
SHAPES = {
    ".notdef": [(100, 0, 500, 500)],
    "space": [],
    "I": [(200, 0, 400, 700)],
    "L": [(100, 0, 300, 700), (100, 0, 550, 200)],
    "T": [(200, 0, 400, 700), (0, 500, 600, 700)],
    "Be": [(100, 0, 500, 700)],
}
CHARACTERS = {32: "space", 73: "I", 76: "L", 84: "T", 0x399: "I", 0x411: "Be", 0x1F6A2: "T"}


def builder(family="Quay", outlines="glyf", characters=CHARACTERS):
    cff, second = outlines != "glyf", outlines == "CFF2"
    font = FontBuilder(1000, isTTF=not cff)
    font.setupGlyphOrder(list(SHAPES))
    font.setupCharacterMap(characters)
    glyphs = {}
    for name, rectangles in SHAPES.items():
        width = None if second else 600
        pen = T2CharStringPen(width, None, CFF2=second) if cff else TTGlyphPen(None)
        for left, bottom, right, top in rectangles:
            pen.moveTo((left, bottom))
            for corner in ((left, top), (right, top), (right, bottom)):
                pen.lineTo(corner)
            pen.closePath()
        glyphs[name] = pen.getCharString() if cff else pen.glyph()
    if second:
        font.setupCFF2(glyphs)
    elif cff:
        font.setupCFF("Quay", {}, glyphs, {})
    else:
        font.setupGlyf(glyphs)
    lefts = {name: min((each[0] for each in shape), default=0) for name, shape in SHAPES.items()}
    font.setupHorizontalMetrics({name: (600, left) for name, left in lefts.items()})
    font.setupHorizontalHeader(ascent=800, descent=-200, lineGap=100)
    font.setupNameTable({"familyName": family, "styleName": "Regular"})
    font.setupPost()
    return font


def saved(font):
    file = io.BytesIO()
    font.save(file)
    return file.getvalue()


class CookedFont:
    """A payload, read as its header describes it. Lengths are in font units."""

    def __init__(self, payload, units=1000):
        chunks = {}
        for i in range(struct.unpack_from("<I", payload, 4)[0]):
            tag, _, offset, size = struct.unpack_from("<4sIQQ", payload, 16 + 24 * i)
            chunks[tag] = payload[offset : offset + size]
        records = list(struct.iter_unpack("<3f6H", chunks[b"GLYF"]))
        characters = struct.iter_unpack("<II", chunks[b"CHAR"])
        self.glyphs = {chr(code): records[i] for code, i in characters}
        self.advances = {each: round(glyph[0] * units) for each, glyph in self.glyphs.items()}
        (self.ascent,) = struct.unpack_from("<f", chunks[b"FONT"])  # in ems
        self._amounts = memoryview(chunks[b"KERN"]).cast("h")
        (self._columns,) = struct.unpack("<I", chunks[b"FONT"][-4:])

    def kerning(self):
        pairs = itertools.product(self.glyphs.items(), repeat=2)
        every = {a + b: self._amounts[g[7] * self._columns + h[8]] for (a, g), (b, h) in pairs}
        return {pair: amount for pair, amount in every.items() if amount}


def amounts_in(table, first, names):
    """What one subtable, as fontTools reads it, decides for `first` before each of `names`."""
    if first not in table.Coverage.glyphs:
        return {}
    if table.Format == 1:
        records = table.PairSet[table.Coverage.glyphs.index(first)].PairValueRecord
        found = {record.SecondGlyph: record for record in records}
    else:
        row = table.Class1Record[table.ClassDef1.classDefs.get(first, 0)].Class2Record
        found = {name: row[table.ClassDef2.classDefs.get(name, 0)] for name in names}
    return {name: getattr(record.Value1, "XAdvance", 0) for name, record in found.items()}


def kerning_by_fonttools(font, characters):
    """For a font that has one lookup of kerning."""
    gpos, mapped = font["GPOS"].table, font.getBestCmap()
    records = gpos.FeatureList.FeatureRecord
    features = [each.Feature for each in records if each.FeatureTag == "kern"]
    (number,) = {number for feature in features for number in feature.LookupListIndex}
    names = {each: mapped[ord(each)] for each in characters}
    pairs = {}
    for a, first in names.items():
        amounts = {}
        for table in reversed(gpos.LookupList.Lookup[number].SubTable):
            amounts |= amounts_in(table, first, names.values())
        pairs |= {a + b: amounts[second] for b, second in names.items() if amounts.get(second)}
    return pairs


class FontTest(ProjectTest):
    program = "galley"

    def cook(self, font, *settings, status=0):
        sidecar = "".join(f"font.{each}\n" for each in settings)
        data = font if isinstance(font, bytes) else saved(font)
        self.project.write({"a.ttf": data, "a.ttf.metadata": sidecar})
        return self.project.cook(status=status)

    def cooked(self, font, *settings, units=1000):
        self.assertEqual(self.cook(font, *settings)["diagnostics"], [])
        return CookedFont(self.project.payload("a"), units)

    def refusal(self, font, *settings):
        ((_, message),) = self.cook(font, *settings, status=1).messages("error")
        return message

    def facts(self):
        return self.project.run("inspect", "assets:/Game/a").json


class Cooking(FontTest):
    def test_a_font_gives_metrics_an_atlas_and_its_file(self):
        data = saved(builder("Kai Nørd"))
        self.assertEqual(self.cooked(data).advances, dict.fromkeys(" ILT", 600))
        expected = {"type": "FNT", "family": "Kai Nørd", "ascent": 0.8, "line_height": 1.1}
        self.assertEqual(self.facts(), self.facts() | expected)
        self.assertEqual(self.project.payload("a#source"), data)
        atlas = self.project.run("inspect", "assets:/Game/a#atlas")
        self.assertEqual((atlas["type"], atlas["format"], atlas["mips"]), ("T2D", "r8", 1))

    def test_each_kind_of_outline_gives_the_same_field(self):
        self.cooked(builder())
        atlas = self.project.payload("a#atlas")
        for outlines in ("CFF", "CFF2"):
            self.cooked(builder(outlines=outlines))
            self.assertEqual(self.facts()["outlines"], outlines)
            self.assertEqual(self.project.payload("a#atlas"), atlas)

    def test_a_collection_is_indexed(self):
        collection = TTCollection()
        collection.fonts = [builder("First").font, builder("Second").font]
        self.cooked(collection, "index = 1")
        self.assertEqual(self.facts()["family"], "Second")
        self.assertIn("holds 2 fonts", self.refusal(collection, "index = 2"))

    def test_ranges_choose_characters(self):
        ranges = 'ranges = ["u+49", "U+0411-U+0411"]'
        chosen = self.cooked(builder(), ranges, 'characters = "🚢\\nΙ"')
        self.assertEqual(set(chosen.glyphs), set("IБ🚢Ι"))
        self.assertEqual(self.facts()["cooked_glyphs"], 4)
        self.assertEqual(len(self.cooked(builder(), 'ranges = ["all"]').glyphs), len(CHARACTERS))
        icons = builder(characters={32: "space", 0xE000: "T"})
        self.assertEqual(set(self.cooked(icons).glyphs), set(" \ue000"))

    def test_what_the_font_lacks_is_a_warning(self):
        run = self.cook(builder(), 'ranges = ["kana", "U+49-4C"]', 'characters = "Tx"')
        expected = [
            "the font lacks all characters of the range 'kana': U+3041-3096, U+30A1-30FC",
            "the font lacks 2 of the 4 characters of the range 'U+49-4C': U+004A-004B",
            "the font lacks 1 of the 2 characters of font.characters: U+0078",
        ]
        self.assertCountEqual([message for _, message in run.messages("warning")], expected)

    def test_what_cannot_be_done_is_named(self):
        data = saved(builder())
        for setting, part in [
            ('ranges = ["cyrilic"]', "did you mean 'cyrillic'"),
            ('ranges = ["U+50-40"]', "rising range"),
            ("max_size = 48", "more than 48 (font.max_size)"),
            ('axes = [{tag = "wght", value = 700}]', "no axes"),
        ]:
            self.assertIn(part, self.refusal(data, setting))
        self.assertIn("cut short", self.refusal(data[:-20]))
        self.assertIn("cut short", self.refusal(data[:9]))
        self.assertIn("WOFF", self.refusal(b"wOF2" + data))
        self.assertIn("no TrueType or OpenType", self.refusal(b"<html>"))
        self.project.write({"galley.toml": "[limits]\nimage_side = 32"})
        self.assertIn("(limits.image_side)", self.refusal(data))

    def test_the_corpus_has_the_facts_of_its_table_and_the_kerning_of_fonttools(self):
        table = self.corpus("fonts.tsv")
        with table.open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        for row in rows:
            data = (table.parent / row.pop("path")).read_bytes()
            cooked = self.cooked(data, units=int(row["units_per_em"]))
            facts = self.facts()
            self.assertEqual({key: str(facts[key]) for key in row}, row)
            self.assert_spaced_like(cooked, TTFont(io.BytesIO(data)))

    def test_a_real_variable_font_is_spaced_like_its_instance(self):
        path = self.corpus("fonts/AdobeVFPrototype.ttf")
        axes = 'axes = [{tag = "wght", value = 777}, {tag = "CNTR", value = 31}]'
        instance = instantiateVariableFont(TTFont(path), {"wght": 777, "CNTR": 31})
        self.assert_spaced_like(self.cooked(path.read_bytes(), axes), instance, rounding=1)

    def assert_spaced_like(self, cooked, font, rounding=0):
        mapped = font.getBestCmap()
        advances = {each: font["hmtx"][mapped[ord(each)]][0] for each in cooked.glyphs}
        pairs = kerning_by_fonttools(font, cooked.glyphs)
        self.assertGreater(len(pairs), 100)
        for ours, theirs in ((cooked.advances, advances), (cooked.kerning(), pairs)):
            off = [k for k in ours | theirs if abs(ours.get(k, 0) - theirs.get(k, 0)) > rounding]
            self.assertEqual(off, [])


class Kerning(FontTest):
    def with_features(self, text, font=None):
        font = font or builder()
        font.addOpenTypeFeatures(text)
        return font

    def test_pairs_come_before_classes_and_lookups_add_up(self):
        font = self.with_features("""
            lookup main useExtension { pos L T -90; pos L I 0; pos [L T] [I T] -40; } main;
            lookup more { pos T T 5; pos I <0 0 0 0> L <-7 0 -7 0>; } more;
            feature kern { lookup main; lookup more; } kern;
            feature cpsp { pos I I 99; } cpsp;""")
        self.assertEqual(self.cooked(font).kerning(), {"LT": -90, "TI": -40, "TT": -35, "IL": -7})

    def test_what_two_scripts_repeat_counts_once(self):
        font = self.with_features("""
            feature kern {
                script cyrl; pos Be T -11; pos space T -20;
                script latn; pos L T -90; pos space T -20;
            } kern;""")
        kerning = self.cooked(font, 'characters = " LTБ"').kerning()
        self.assertEqual(kerning, {"БT": -11, " T": -20, "LT": -90})

    def test_the_older_table_counts_unless_gpos_kerns(self):
        for apple in (False, True):
            font, pairs = builder(), KernTable_format_0(apple)
            pairs.coverage, pairs.tupleIndex = int(not apple), 0
            pairs.kernTable = {("L", "T"): -80, ("T", "Be"): 3}
            table = font.font["kern"] = newTable("kern")
            table.version, table.kernTables = int(apple), [pairs]
            self.assertEqual(self.cooked(font).kerning(), {"LT": -80})
        self.with_features("feature kern { pos T I -5; } kern;", font)
        self.assertEqual(self.cooked(font).kerning(), {"TI": -5})

    def test_axes_move_outlines_advances_and_kerning(self):
        font = builder()
        font.setupFvar([("wght", 100, 400, 900, "Weight")], [])
        wider = [(0, 0), (0, 0), (200, 0), (200, 0), (0, 0), (200, 0), (0, 0), (0, 0)]
        font.setupGvar({"I": [TupleVariation({"wght": (0, 1, 1)}, wider)]})
        varying = "(wght=100:0 wght=400:-40 wght=900:-340)"
        rules = f"pos L T {varying}; pos [T] [I] {varying};"
        self.with_features(f"feature kern {{ {rules} }} kern;", font)
        for weight, amount, extra in ((400, -40, 0), (650, -190, 100), (250, -20, 0)):
            cooked = self.cooked(font, "size = 100", f'axes = [{{tag = "wght", value = {weight}}}]')
            self.assertEqual(cooked.kerning(), {"LT": amount, "TI": amount})
            self.assertEqual(cooked.advances["I"], 600 + extra)
            self.assertEqual(cooked.glyphs["I"][5], 28 + extra // 10)
        too_bold = self.refusal(font, 'axes = [{tag = "wght", value = 901}]')
        self.assertIn("wght from 100 to 900", too_bold)

    def test_a_damaged_table_is_an_error(self):
        data = bytearray(saved(self.with_features("feature kern { pos L T -90; } kern;")))
        length = data.index(b"GPOS") + 12
        data[length : length + 4] = struct.pack(">I", 40)
        self.assertIn("'GPOS' points past its end", self.refusal(bytes(data)))


class Example(FontTest):
    def assert_drawn_like_pillow(self, data, text, *settings, axes=None):
        """Pillow draws each glyph at four times the size, where the cooked font places it."""
        size, fine = 96, 4
        font = TTFont(io.BytesIO(data))
        units = font["head"].unitsPerEm
        cooked = self.cooked(data, "size = 96", f'characters = "{text}"', *settings, units=units)
        path = self.project.outside / "line.png"
        command = [paths.bin / "text_to_png", self.project.cooked, "assets:/Game/a", path]
        subprocess.run([*command, str(size), text], check=True)
        with Image.open(path) as picture:
            ours = ImageOps.invert(picture)

        face = ImageFont.truetype(io.BytesIO(data), size * fine)
        if axes:
            face.set_variation_by_axes(axes)
        theirs = Image.new("L", (ours.width * fine, ours.height * fine))
        kerning, pen = cooked.kerning(), 0
        baseline = size // 4 + math.ceil(cooked.ascent * size)
        for before, each in zip("\0" + text, text):
            pen += kerning.get(before + each, 0)
            place = (round((size / 4 + pen * size / units) * fine), baseline * fine)
            ImageDraw.Draw(theirs).text(place, each, 255, face, anchor="ls")
            pen += cooked.advances[each]
        difference = ImageChops.difference(ours, theirs.reduce(fine))
        self.assertLess(difference.getextrema()[1], 128)  # a seam or a gap would be more
        self.assertLess(ImageStat.Stat(difference).sum[0], ImageStat.Stat(ours).sum[0] * 0.04)

    def test_it_draws_overlapping_contours(self):
        font = builder()
        font.addOpenTypeFeatures("feature kern { pos L T -90; } kern;")
        self.assert_drawn_like_pillow(saved(font), "LT ILБ🚢")

    def test_it_draws_real_fonts(self):
        text = "AVAST, Wharf & Café: $4 Qt"
        for name in ("NotoSans-Regular.ttf", "inter_black.otf"):
            self.assert_drawn_like_pillow(self.corpus(f"fonts/{name}").read_bytes(), text)
        variable = self.corpus("fonts/AdobeVFPrototype.ttf").read_bytes()
        bold = 'axes = [{tag = "wght", value = 800}]'
        self.assert_drawn_like_pillow(variable, text, bold, axes=[800, 0])


if __name__ == "__main__":
    main()
