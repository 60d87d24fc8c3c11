"""Sounds, through the program: what is read, what is made of it, and what is refused."""

import array
import csv
import io
import math
import os
import random
import re
import shutil
import struct
import subprocess
import unittest
import wave

from support.galley import ProjectTest, main, paths

CHANNEL_TONES = (300, 500, 700, 90, 1100, 1300)


def tones(frames, rate=44100, hertz=(440,), level=0.4):
    """Interleaved 16-bit samples, with a tone for each channel."""
    scale, step = level * 32767, 2 * math.pi / rate
    return [round(scale * math.sin(step * each * i)) for i in range(frames) for each in hertz]


def chunk(tag, content):
    return tag + struct.pack("<I", len(content)) + content + bytes(len(content) % 2)


def wav(samples, rate=44100, channels=1, code="h", before=b"", after=b""):
    size = struct.calcsize(code)
    fields = (3 if code == "f" else 1, channels, rate, rate * channels * size, channels * size)
    data = chunk(b"data", array.array(code, samples).tobytes())
    head = chunk(b"fmt ", struct.pack("<HHIIHH", *fields, size * 8))
    return chunk(b"RIFF", b"WAVE" + head + before + data + after)


def sampler(start, last, kind=0):
    head = struct.pack("<9I", 0, 0, 0, 60, 0, 0, 0, 1, 0)
    return chunk(b"smpl", head + struct.pack("<6I", 0, kind, start, last, 0, 0))


def read_wav(data):
    with wave.open(io.BytesIO(data)) as file:
        return list(array.array("h", file.readframes(file.getnframes())))


def clarity(got, wanted):
    """In dB, how far the difference lies below `wanted`."""
    noise = sum((a - b) ** 2 for a, b in zip(got, wanted, strict=True))
    return 10 * math.log10(sum(b * b for b in wanted) / max(noise, 1e-9))


def ogg_pages(data):
    return [b"OggS" + page for page in data.split(b"OggS")[1:]]


def with_ogg_comments(data, *comments):
    """A Vorbis file whose comments, in a packet of less than 255 bytes, are those."""
    first, second, *rest = ogg_pages(data)
    texts = b"".join(struct.pack("<I", len(text)) + text for text in comments)
    packet = b"\3vorbis" + struct.pack("<II", 0, len(comments)) + texts + b"\1"
    body = 27 + second[26]
    page = bytearray(second[:body] + packet + second[body + second[27] :])
    page[27], page[22:26], checksum = len(packet), bytes(4), 0
    for byte in page:
        checksum ^= byte << 24
        for _ in range(8):
            checksum = checksum << 1 ^ (checksum >> 31) * 0x104C11DB7
    page[22:26] = struct.pack("<I", checksum)
    return b"".join([first, page, *rest])


class SoundTest(ProjectTest):
    program = "galley"

    def encoded(self, source, extension, *options):
        """The WAV file `source`, by the format's own encoder."""
        plain, result = self.project.outside / "in.wav", self.project.outside / f"out.{extension}"
        command = {
            "mp3": ["lame", "--quiet", *options, plain, result],
            "flac": ["flac", "-sf", *options, plain, "-o", result],
        }.get(extension, ["sndfile-convert", *options, plain, result])
        if not shutil.which(command[0]):
            self.skipTest(f"there is no {command[0]}")
        if extension in ("ogg", "opus"):  # integers would be normalised
            channels, rate = struct.unpack_from("<HI", source, 22)
            source = wav([each / 32768 for each in read_wav(source)], rate, channels, "f")
        plain.write_bytes(source)
        subprocess.run(command, check=True, capture_output=True)
        return result.read_bytes()

    def cook(self, files, *settings, status=0):
        rule = '[[rule]]\nmatch = "game:/**"\n' + "".join(f"audio.{each}\n" for each in settings)
        self.project.write(files | {"galley.toml": rule})
        return self.project.cook(status=status)

    def facts(self, name, *keys):
        facts = self.project.run("inspect", f"assets:/Game/{name}").json
        return tuple(facts.get(key) for key in keys)

    def exported(self, name):
        path = self.project.outside / "exported.wav"
        self.project.run("export", f"assets:/Game/{name}", "-o", path)
        return path.read_bytes()

    def assert_messages(self, run, severity, expected):
        messages = dict(run.messages(severity))
        self.assertEqual(messages.keys(), expected.keys(), messages)
        for name, part in expected.items():
            self.assertIn(part, messages[name])


class Reading(SoundTest):
    def test_lossless_sources_become_pcm_however_they_were_saved(self):
        samples = tones(3000, hertz=(440, 660))
        plain = wav(samples, channels=2)
        flac = self.encoded(plain, "flac")
        files = {
            "plain.wav": plain,
            "floats.WAV": wav([each / 32768 for each in samples], channels=2, code="f"),
            "wide.wav": wav([each << 16 for each in samples], channels=2, code="i"),
            "noted.wav": wav(samples, 44100, 2, before=chunk(b"JUNK", b"odd"), after=b"LIST"),
            "piped.wav": plain[:4] + b"\xff" * 4 + plain[8:40] + b"\xff" * 4 + plain[44:],
            "unclosed.wav": plain[:4] + b"\x08\0\0\0" + plain[8:40] + bytes(4) + plain[44:],
            "long.wav": self.encoded(plain, "rf64"),
            "swapped.wav": self.encoded(plain, "wav", "-endian=big"),
            "packed.flac": flac,
            "tagged.flac": b"ID3\3\0\0\0\0\0\x20" + bytes(32) + flac + b"TAG" + bytes(125),
            "misnamed.mp3": flac,
        }
        self.assertEqual(self.cook(files)["diagnostics"], [])
        self.assertEqual(len({asset["hash"] for asset in self.project.assets().values()}), 1)
        facts = self.facts("plain", "type", "codec", "channels", "rate", "frames", "speakers")
        self.assertEqual(facts, ("AUD", "pcm16", 2, 44100, 3000, ["FL", "FR"]))
        self.assertEqual(self.exported("plain"), plain)

    def test_the_padding_of_adpcm_is_left_out_where_the_length_is_stated(self):
        def adpcm(stated):  # two silent blocks of 505 frames
            head = chunk(b"fmt ", struct.pack("<HHIIHHHH", 0x11, 1, 8000, 4055, 256, 4, 2, 505))
            fact = chunk(b"fact", struct.pack("<I", stated))
            return chunk(b"RIFF", b"WAVE" + head + fact + chunk(b"data", bytes(512)))

        lengths = {506: 506, 1009: 1009, 505: 1010, 0: 1010, 2020: 1010}
        self.cook({f"{stated}.wav": adpcm(stated) for stated in lengths})
        for stated, frames in lengths.items():
            self.assertEqual(self.facts(stated, "frames"), (frames,), stated)

    def test_samples_that_the_header_does_not_count_are_noticed(self):
        plain = wav(tones(1000))
        files = {
            "none.wav": plain[:40] + struct.pack("<I", 0) + plain[44:],
            "some.wav": plain[:40] + struct.pack("<I", 400) + plain[44:],
            "padded.wav": plain + bytes(500),
            "tagged.wav": plain + b"ID3\3\0\0\0\0\0\x70" + b"\xfe" * 0x70,
            "listed.wav": wav(tones(1000), after=chunk(b"LIST", b"\xfe" * 99)),
        }
        run = self.cook(files, status=1)
        self.assert_messages(run, "error", {"none.wav": "0 bytes of samples, and 2000 more"})
        self.assert_messages(run, "warning", {"some.wav": "400 bytes of samples, and 1600 more"})

    def test_lossy_sources_pass_through_and_are_exported(self):
        samples = tones(20000, 48000)
        kinds = {"ogg": "ogg_vorbis", "opus": "ogg_opus", "mp3": "mp3"}
        files = {f"{kind}.{kind}": self.encoded(wav(samples, 48000), kind) for kind in kinds}
        self.assertEqual(self.cook(files)["diagnostics"], [])
        for kind, codec in kinds.items():
            self.assertEqual(self.facts(kind, "codec", "rate", "frames"), (codec, 48000, 20000))
            self.assertTrue(self.project.payload(kind).endswith(files[f"{kind}.{kind}"]))
            self.assertGreater(clarity(read_wav(self.exported(kind)), samples), 20, kind)

    def test_ogg_opus_counts_at_48_khz(self):
        self.cook({"a.opus": self.encoded(wav(tones(8000, 16000), 16000), "opus")})
        self.assertEqual(self.facts("a", "rate", "frames"), (48000, 24000))

    def test_an_mp3_file_that_states_no_length_is_read_to_its_end(self):
        noise = random.Random(1).choices(range(-20000, 20000), k=5000)
        bare = self.encoded(wav(noise + [0] * 83200), "mp3", "-t", "-V0")
        tag = b"ID3\3\0\0\0\0\0\x20" + bytes(32)
        head = chunk(b"fmt ", struct.pack("<HHIIHH", 0x55, 1, 44100, 0, 1, 0))
        files = {
            "bare.mp3": bare,
            "tagged.mp3": tag + bytes(99) + bare + b"TAG" + bytes(125),
            "wrapped.wav": chunk(b"RIFF", b"WAVE" + head + chunk(b"data", bare)),
        }
        self.cook(files)
        for name in ("bare", "tagged", "wrapped"):
            self.assertEqual(self.facts(name, "frames"), (78 * 1152,))

    def test_surround_channels_are_in_the_order_of_wave(self):
        samples = tones(9600, 48000, CHANNEL_TONES)
        as_vorbis = tones(9600, 48000, [CHANNEL_TONES[i] for i in (0, 2, 1, 4, 5, 3)])
        files = {
            "wave.wav": wav(samples, 48000, 6),
            "vorbis.ogg": self.encoded(wav(as_vorbis, 48000, 6), "ogg"),
        }
        for codec in ("pcm16", "opus"):
            self.cook(files, f'format = "{codec}"')
            for name in ("wave", "vorbis"):
                self.assertEqual(self.facts(name, "speakers"), ("FL FR FC LFE BL BR".split(),))
                self.assertGreater(clarity(read_wav(self.exported(name)), samples), 15)

    def test_damage_is_an_error_that_says_where(self):
        plain = wav(random.Random(2).choices(range(-9000, 9000), k=60000))
        flac, ogg = self.encoded(plain, "flac"), self.encoded(plain, "ogg")
        mp3 = self.encoded(wav(tones(48000), 48000), "mp3", "-b", "128")  # frames of 384 bytes
        pages = ogg_pages(ogg)
        cases = {
            "a.wav": (plain[:1044], "cut short: it has 1000 of 120000 bytes"),
            "b.wav": (plain[:30], "cut short"),
            "c.wav": (wav([0, math.nan], code="f"), "frame 1 is nan"),
            "d.wav": (wav([]), "no samples"),
            "e.wav": (b"<html>Not found</html>", "no WAV, FLAC, Ogg or MP3"),
            "f.flac": (flac[:-3000], "frame"),
            "g.flac": (flac[:50000] + bytes(9) + flac[50009:], "frame"),
            "h.ogg": (ogg[:-10], "cut short: it ends within the Ogg page"),
            "i.ogg": (b"".join(pages[:-1]), "last Ogg page is missing"),
            "j.ogg": (ogg[:-10] + bytes(10), "checksum"),
            "k.ogg": (b"".join(pages[:2] + pages[3:]), "the one before it is missing"),
            "l.ogg": (ogg + ogg, "several streams"),
            "m.mp3": (mp3[:-10], "cut short: it ends within the MP3 frame"),
            "n.mp3": (mp3[: 384 * 21], "cut short: it has 20 of 43"),
            "o.mp3": (mp3[:3840] + bytes(384) + mp3[4224:], "from 3840 to 4224"),
            "p.mp3": (mp3 + mp3, "joined"),
        }
        run = self.cook({name: data for name, (data, _) in cases.items()}, status=1)
        self.assert_messages(run, "error", {name: part for name, (_, part) in cases.items()})

    def test_the_corpus_has_the_counts_of_its_table(self):
        table = self.corpus("audio.tsv")
        with table.open(encoding="utf-8") as file:
            rows = {f"s{i}": row for i, row in enumerate(csv.DictReader(file, delimiter="\t"))}
        files = {f"{name}.wav": (table.parent / r["path"]).read_bytes() for name, r in rows.items()}
        self.assertEqual(self.cook(files)["diagnostics"], [])
        keys = ("channels", "rate", "frames")
        for name, row in rows.items():
            self.assertEqual(self.facts(name, *keys), tuple(int(row[key]) for key in keys), row)


class Loops(SoundTest):
    def test_they_are_kept_and_move_with_the_rate(self):
        plain = wav(tones(8820))
        files = {
            "wav.wav": wav(tones(8820), after=sampler(441, 4409)),
            "flac.flac": self.encoded(plain, "flac", "-T", "loop_start=441", "-T", "LOOPEND=4410"),
            "ogg.ogg": with_ogg_comments(
                self.encoded(plain, "ogg"), b"LOOPLENGTH=3969", b"TITLE=x", b"LOOPSTART=441"
            ),
        }
        for settings, loop in [([], (441, 4410)), (['format = "opus"'], (480, 4800))]:
            self.assertEqual(self.cook(files, *settings)["diagnostics"], [])
            for name in ("wav", "flac", "ogg"):
                self.assertEqual(self.facts(name, "loop_start", "loop_end"), loop)
                last_loop = struct.unpack("<4I", self.exported(name)[-16:])
                self.assertEqual(last_loop[:2], (loop[0], loop[1] - 1))

    def test_one_that_cannot_be_kept_is_a_warning(self):
        files = {
            "blank.wav": wav(tones(100), after=sampler(0, 0)),
            "exclusive.wav": wav(tones(100), after=sampler(0, 100)),
            "long.wav": wav(tones(100), after=sampler(10, 500)),
            "outside.wav": wav(tones(100), after=sampler(200, 300)),
            "pendulum.wav": wav(tones(100), after=sampler(10, 20, kind=1)),
            "timed.flac": self.encoded(wav(tones(100)), "flac", "-T", "LOOPSTART=0:01.5"),
        }
        expected = {
            "long.wav": "end with the sound",
            "outside.wav": "dropped",
            "pendulum.wav": "kept as forward",
            "timed.flac": "LOOPSTART=0:01.5",
        }
        self.assert_messages(self.cook(files), "warning", expected)
        self.assertEqual(self.facts("long", "loop_start", "loop_end"), (10, 100))
        self.assertEqual(self.facts("blank", "loop_start", "loop_end"), (None, None))


class Converting(SoundTest):
    def test_rate_mono_and_chunks(self):
        stereo = wav(tones(11025, hertz=(440, 440)), channels=2)
        files = {"a.wav": stereo, "b.ogg": self.encoded(stereo, "ogg")}
        self.cook(files, "rate = 32000", "mono = true", "chunk_seconds = 0.1")
        for name, least in (("a", 80), ("b", 25)):
            facts = self.facts(name, "codec", "channels", "rate", "frames", "chunks")
            self.assertEqual(facts, ("pcm16", 1, 32000, 8000, 3))
            heard = read_wav(self.exported(name))
            self.assertGreater(clarity(heard[99:-99], tones(8000, 32000)[99:-99]), least)

    def test_floats_are_kept_where_16_bits_would_lose(self):
        values = [0.1, -1.5, 1e-6]
        files = {"fine.wav": wav(values, code="f"), "coarse.wav": wav([0.5, -1], code="f")}
        self.assert_messages(self.cook(files), "warning", {"fine.wav": "clip 1 sample"})
        self.assertEqual(read_wav(self.exported("fine")), [3277, -32768, 0])
        for setting, codecs in [("lossless", ("float32", "pcm16")), ("source", ("wav", "wav"))]:
            self.assertEqual(self.cook(files, f'format = "{setting}"')["diagnostics"], [])
            self.assertEqual(self.facts("fine", "codec") + self.facts("coarse", "codec"), codecs)
            self.assertTrue(self.exported("fine").endswith(array.array("f", values).tobytes()))

    def test_settings_that_contradict_each_other_are_named(self):
        for codec, part in [("source", "audio.rate changes"), ("opus", "audio.rate is 8000")]:
            run = self.cook({"a.wav": wav([1])}, f'format = "{codec}"', "rate = 8000", status=1)
            self.assert_messages(run, "error", {"a.wav": part})

    def test_loudness_stops_at_the_peak(self):
        quiet = tones(44100, hertz=(997,), level=0.01)
        files = {"tone.wav": wav(quiet), "click.wav": wav([*quiet, 8000, 0]), "none.wav": wav([0])}
        run = self.cook(files, "loudness = -15.01", "peak = -6")
        self.assert_messages(run, "warning", {"click.wav": "may not pass -6", "none.wav": "silent"})
        for name, decibels in (("tone", -12), ("click", -6)):
            peak = max(read_wav(self.exported(name))) / 32768
            self.assertAlmostEqual(20 * math.log10(peak), decibels, delta=0.05)

    @unittest.skipUnless(shutil.which("ffmpeg"), "there is no ffmpeg")
    def test_another_meter_finds_the_loudness_that_was_set(self):
        names = ["flac/41 - 6 channels (5.1).flac", "wav/voice-note.wav", "ogg/target.ogg"]
        files = {f"s{i}.wav": self.corpus(f"audio/{n}").read_bytes() for i, n in enumerate(names)}
        self.cook(files, "loudness = -27")
        for name in files:
            meter = "ffmpeg -f wav -i - -af ebur128 -f null -".split()
            log = subprocess.run(meter, input=self.exported(name[:2]), capture_output=True).stderr
            self.assertAlmostEqual(float(re.findall(rb" I: +(\S+)", log)[-1]), -27, delta=0.11)

    def test_only_what_a_lossy_codec_shapes_is_tied_to_the_machine(self):
        plain = wav(tones(5000))
        ogg, mp3 = self.encoded(plain, "ogg"), self.encoded(plain, "mp3")
        head = struct.pack("<HHIIHHHHIHHH", 0x55, 1, 44100, 8000, 1, 0, 12, 1, 2, 208, 1, 0)
        wrapped = chunk(b"RIFF", b"WAVE" + chunk(b"fmt ", head) + chunk(b"data", mp3))
        cases = [
            (plain, ["rate = 8000", "loudness = -20"], False),
            (ogg, [], False),
            (plain, ['format = "opus"'], True),
            (ogg, ["rate = 8000"], True),
            (mp3, ['format = "pcm16"'], True),
            (wrapped, [], True),
        ]
        for number, (source, settings, is_tied) in enumerate(cases):
            self.cook({"sound.wav": source}, *settings)
            ledger = (self.project.root / ".galley/desktop.ledger").read_bytes()
            self.assertEqual(os.confstr("CS_GNU_LIBC_VERSION").encode() in ledger, is_tied, number)
            self.project.remove(".galley")
            self.project.remove("cooked")

    def test_the_bytes_do_not_depend_on_the_threads(self):
        self.cook({"a.wav": wav(tones(40000))}, 'format = "opus"', "loudness = -20")
        first = self.project.payload("a")
        self.project.remove("cooked")
        self.project.remove(".galley")
        self.assertEqual(self.project.cook("-j", 1).counts(), {"cooked": 1})
        self.assertEqual(self.project.payload("a"), first)


class Example(SoundTest):
    def play(self, *arguments):
        path = self.project.outside / "played.wav"
        command = [paths.bin / "sound_to_wav", self.project.cooked, "assets:/Game/a", path]
        subprocess.run([*command, *map(str, arguments)], check=True)
        return read_wav(path.read_bytes())

    def test_it_plays_seeks_and_loops(self):
        samples = tones(12000, 48000, (441, 1234))
        source = wav(samples, 48000, 2, after=sampler(1000, 6999))
        for codec, least in (("pcm16", 150), ("float32", 150), ("opus", 25)):
            self.cook({"a.wav": source}, f'format = "{codec}"')
            whole = self.play()
            self.assertGreater(clarity(whole, samples), least)
            self.assertEqual(self.play(5000, 8000), whole[10000:14000] + whole[2000:14000])


if __name__ == "__main__":
    main()
