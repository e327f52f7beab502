"""A small file that claims a huge size is refused, within caps on memory and processor time."""

import base64
import json
import resource
import struct
import zlib
from pathlib import Path

import vox_files
from harness import BAD_INPUT, FLOOR_AND_WALL, PROGRAM, ProgramTest, kit_of, pocket_scene
from meshes import floor, gltf, obj
from wads import Plan, wad

MEMORY_CAP = 512 << 20
# Sanitizers reserve terabytes of addresses.
SANITIZED = any(sign in Path(PROGRAM).read_bytes() for sign in [b"__asan_init", b"__tsan_init"])
CPU_SECONDS = 10  # no timing: it only stops a reader that believes the claim
# Just inside each reader's limits, where only the file's own size can give the claim away, and far past them.
SIDES = [16384, 65536, 1 << 20, 1 << 24, (1 << 31) - 1, 1 << 32, (1 << 63) - 1]
TILESET = '<tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="4"/>'


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))


def png(side, interlace):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, interlace)
    pixels = zlib.compress(bytes(99))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def tmx(side, data, infinite=0):
    size = f'width="{side}" height="{side}"'
    return (f'<map orientation="orthogonal" {size} tilewidth="16" tileheight="16" infinite="{infinite}">'
            f'{TILESET}<layer name="Collision" {size}>{data}</layer></map>')


def packed(compression, data):
    return f'<data encoding="base64" compression="{compression}">{base64.b64encode(data).decode()}</data>'


def zstd_run(blocks, byte=b"\0"):
    """A frame of run-length blocks, each 4 bytes for 128 KiB."""
    return b"\x28\xb5\x2f\xfd\x00\x38" + (b"\x02\x00\x10" + byte) * (blocks - 1) + b"\x03\x00\x10" + byte


def in_chunks(data, width, height, count=1):
    """An infinite map whose chunks lie side by side, and each hold what `data` does."""
    head, content = data.removesuffix("</data>").split(">", 1)
    chunks = (f'<chunk x="{n * (width + 64)}" y="0" width="{width}" height="{height}">{content}</chunk>'
              for n in range(count))
    return tmx(2, f'{head}>{"".join(chunks)}</data>', infinite=1)


def ldtk(side, layout="Free"):
    layer = {"__identifier": "Collisions", "__type": "IntGrid", "__gridSize": 1, "__cWid": side,
             "__cHei": side, "intGridCsv": [0, 1]}
    level = {"identifier": "A", "worldX": 0, "worldY": 0, "pxWid": side, "pxHei": side,
             "layerInstances": [layer]}
    definition = {"__type": "IntGrid", "identifier": "Collisions", "intGridValues": [{"value": 1}]}
    return {"jsonVersion": "1.5.3", "defs": {"layers": [definition], "entities": []}, "worldLayout": layout,
            "levels": [level]}


class HugeClaims(ProgramTest):
    def assert_capped_refusal(self, name, content, *command):
        self.write(name, content)
        self.assertLess(len(self.read(name)), 1 << 17)
        command = command or ("audit", name, "--threads", 1)
        message = self.run_program(*command, status=BAD_INPUT, preexec_fn=cap).stderr
        self.assertIn(name, message)
        return message

    def test_moving_ai(self):
        for side in SIDES:
            self.assert_capped_refusal("a.map", f"type octile\nheight {side}\nwidth {side}\nmap\n..\n")

    def test_pgm(self):
        for side in SIDES:
            self.assert_capped_refusal("a.pgm", f"P5 {side} {side} 65535\n\0\0")
            self.assert_capped_refusal("a.pgm", f"P2 {side} {side} 255\n0 0\n")

    def test_png(self):
        for side in [side for side in SIDES if side < 1 << 32]:
            self.assert_capped_refusal("a.png", png(side, 0))
            self.assert_capped_refusal("a.png", png(side, 1))

    def test_heightmaps(self):
        for side in [side for side in SIDES if side < 1 << 31]:
            rules = self.write("rules.json", {"heightmap": {"size": [side, side]}})
            self.assert_capped_refusal("a.r16", bytes(8), "audit", "a.r16", "--rules", rules)
            self.assert_capped_refusal("a.png", png(side, 0), "audit", "a.png", "--as", "heightmap")
        self.write("a_x999999_y999999.r16", bytes(8))
        self.assert_capped_refusal("a_x0_y0.r16", bytes(8), "audit", "a_x0_y0.r16", "a_x999999_y999999.r16")

    def test_meshes(self):
        for side in SIDES:
            self.assert_capped_refusal("a.obj", obj(Yard=floor(0, 0, side, side)))
            claim = gltf([{"mesh": 0}], floor(0, 0, 9, 9))
            claim["accessors"][0]["count"] = 3 * side
            self.assert_capped_refusal("a.gltf", claim)
            del claim["accessors"][0]["bufferView"]
            self.assert_capped_refusal("a.gltf", claim)

    def test_tiled_layers(self):
        for side in SIDES:
            for data in ['<data encoding="csv">1,0</data>', '<data><tile gid="1"/></data>',
                         '<data encoding="base64">AQAAAA==</data>', packed("zlib", zlib.compress(bytes(8))),
                         packed("zstd", zstd_run(1))]:
                self.assert_capped_refusal("a.tmx", tmx(side, data))

    def test_tiled_chunks(self):
        for side in SIDES:
            self.assert_capped_refusal("a.tmx", in_chunks('<data encoding="csv">1,0</data>', side, side))

    def test_tiled_data_that_ends_late(self):
        three_quarters, padding = packed("zstd", zstd_run(6144, b"\1")), " " * 9000
        self.assert_capped_refusal("a.tmx", tmx(16384, three_quarters) + padding)
        self.assert_capped_refusal("a.tmx", in_chunks(three_quarters, 16384, 16384) + padding)

    def test_tiled_data_that_is_whole_may_be_small(self):
        data = packed("zstd", zstd_run(4096 * 4104 // 32768, b"\1"))
        source = self.write("a.tmx", in_chunks(data, 4096, 4104))
        self.run_program("import", source, "--db", "w.wsdb", preexec_fn=cap)
        self.assertEqual(self.run_json("info", "w.wsdb")["maps"][0]["bounds"], [0, 0, 4095, 4103])

    def test_tiled_strips(self):
        blank = tmx(7, "").split("<layer")[0] + "</map>"
        for size in ['width="1" height="16000000"', 'width="16000000" height="1"']:
            self.assertIn("too narrow", self.assert_capped_refusal(
                "a.tmx", blank.replace('width="7" height="7"', size)))
        self.assertIn("too narrow", self.assert_capped_refusal(
            "a.tmx", in_chunks(packed("zstd", zstd_run(1, b"\1")), 1, 32768, count=100)))

    def test_tiled_json(self):
        for side in SIDES:
            size = {"width": side, "height": side}
            layer = {"type": "tilelayer", "name": "Collision", "data": [0, 0], **size}
            self.assert_capped_refusal("a.tmj", {"type": "map", "orientation": "orthogonal", "tilewidth": 16,
                                                 "tileheight": 16, "layers": [layer], "tilesets": [], **size})

    def test_tiled_data_that_unpacks_to_gigabytes(self):
        self.assert_capped_refusal("a.tmx", tmx(2, packed("zstd", zstd_run(20000))))
        self.assert_capped_refusal("a.tmx", tmx(2, packed("zlib", zlib.compress(bytes(1 << 26)))))

    def test_xml_entities_that_multiply(self):
        entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
        head = f'<?xml version="1.0"?><!DOCTYPE map [<!ENTITY e0 "0,">{entities}]>'
        self.assert_capped_refusal("a.tmx", head + tmx(2, '<data encoding="csv">&e12;</data>'))

    def test_ldtk(self):
        for side in SIDES:
            self.assert_capped_refusal("a.ldtk", ldtk(side))
            self.assert_capped_refusal("a.ldtk", ldtk(side, "LinearVertical"))

    def test_vox(self):
        chunk, numbers, vox = vox_files.chunk, vox_files.numbers, vox_files.vox
        cube, most = vox_files.model(vox_files.block(16, 16, 16)), (1 << 31) - 1
        for scene in [b"VOX " + numbers(150) + b"MAIN" + numbers(0, most), vox(b"XYZI" + numbers(most, 0)),
                      vox(chunk("SIZE", numbers(most, most, most))),
                      vox(chunk("SIZE", numbers(1, 1, 1)), chunk("XYZI", numbers(most))),
                      vox(cube, chunk("nGRP", numbers(0, 0, most))),
                      vox(cube, chunk("nGRP", numbers(0, most))),
                      vox(cube, vox_files.doubling(15)), vox(cube, vox_files.doubling(100)),
                      vox(vox_files.model([(0, 0, 0)]), vox_files.doubling(100))]:
            self.assert_capped_refusal("a.vox", scene)

    def test_doom(self):
        self.assert_capped_refusal("a.wad", struct.pack("<4sII", b"PWAD", (1 << 32) - 1, 12))
        for size in [26 * 65535, (1 << 32) - 1]:
            directory = struct.pack("<II8sII8s", 0, 0, b"MAP01", 0, size, b"SECTORS")
            self.assert_capped_refusal("a.wad", struct.pack("<4sII", b"PWAD", 2, 12) + directory)
        lumps = Plan(["s"], []).lumps()
        lumps["VERTEXES"] = struct.pack("<8h", -32768, 32767, 32767, 32767, -32768, -32768, 32767, -32768)
        self.assert_capped_refusal("a.wad", wad(MAP01=lumps))

    def test_deep_nesting(self):
        self.assert_capped_refusal("a.json", '{"scenes":' + "[" * 100000)
        self.assert_capped_refusal("a.ldtk", '{"jsonVersion":"1","levels":' + "[" * 100000)
        self.assert_capped_refusal("a.tmj", '{"type":"map","layers":' + "[" * 100000)
        self.assert_capped_refusal("a.tmx", tmx(2, "").replace("<layer", "<group>" * 15000 + "<layer"))

    def test_kit_and_rules(self):
        kit = self.write("k.json", kit_of(pocket_scene("a")))
        scene = {"id": "a", "origin": [(1 << 31) - 1, 0], "rows": [".."]}
        self.assert_capped_refusal("a.json", kit_of(scene))
        for rules in [{"camera": {"range": 1 << 30}}, {"reuseWindow": 1 << 40},
                      {"markers": [{"at": [0, 0], "kind": "keepOut", "size": [1 << 40, 1 << 40]}]}]:
            self.assert_capped_refusal("r.json", rules, "audit", kit, "--rules", "r.json")

    def test_csv_has_no_size_to_claim_but_a_quote_can_run_on(self):
        rules = self.write("r.json", {"modules": FLOOR_AND_WALL})
        self.assert_capped_refusal("a.csv", 'floor,"' + "x" * 100000, "audit", "a.csv", "--rules", rules)

    def test_route(self):
        self.run_program("import", self.write("k.json", kit_of(pocket_scene("a"))), "--db", "w.wsdb")
        for row in ["0,1e300,0", "0,0,0,a,0,a,99999999999"]:
            self.assert_capped_refusal("r.csv", row, "stream", "w.wsdb", "--route", "r.csv", "--range", 8)

    def test_baseline(self):
        command = ["audit", self.write("k.json", kit_of(pocket_scene("a"))), "--baseline", "b.txt"]
        for finding in [f"0,0,0 {1 << 70} 0,0,1,1", f"0,0,0 1 0,0,{1 << 40},{1 << 40}"]:
            self.assert_capped_refusal("b.txt", f'worldscan baseline 1\n"a" trap {finding}\n', *command)

    def test_places_may_rightly_be_huge(self):
        far = (1 << 31) - 2
        kit = kit_of(pocket_scene("a", 0), markers=[{"at": [0, 0], "reach": far}],
                     links=[{"from": {"at": [0, 0], "size": [far, far]}, "to": {"at": [1, 0]}}])
        report = self.run_program("audit", self.write("k.json", kit), "--threads", 1, "--format", "json",
                                  preexec_fn=cap)
        self.assertEqual(json.loads(report.stdout)["findings"], [])
