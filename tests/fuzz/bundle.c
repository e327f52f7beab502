#include "tests/fuzz/bundle.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

static const char separator[] = "\n==> ";

/* The size of the blob if the text is not in it. */
static size_t find(ws_blob blob, const char *text)
{
    size_t length = strlen(text);
    for (size_t at = 0; at + length <= blob.size; at++)
        if (blob.bytes[at] == (uint8_t)text[0] && memcmp(blob.bytes + at, text, length) == 0)
            return at;
    return blob.size;
}

/* A path out of the folder would make a run depend on the machine. */
static bool names_other_files(ws_blob input)
{
    for (size_t at = 1; at + 1 < input.size; at++) {
        const uint8_t *here = input.bytes + at;
        bool is_rooted =
            *here == '/' && here[1] != '>' && (here[-1] == '"' || here[-1] == '\'' || here[-1] == '\\');
        bool climbs = *here == '.' && here[-1] == '.' && (here[1] == '/' || here[1] == '\\');
        if (is_rooted || climbs)
            return true;
    }
    return false;
}

static void put_big_endian(ws_writer *out, uint64_t value)
{
    const uint8_t bytes[] = {(uint8_t)(value >> 24), (uint8_t)(value >> 16), (uint8_t)(value >> 8),
                             (uint8_t)value};
    ws__put_bytes(out, bytes, sizeof bytes);
}

static void put_chunk(ws_writer *out, const void *type, ws_blob data)
{
    put_big_endian(out, data.size);
    size_t start = out->size;
    ws__put_bytes(out, type, 4);
    ws__put_bytes(out, data.bytes, data.size);
    put_big_endian(out, crc32_z(0, out->bytes + start, out->size - start));
}

static void put_pixels(ws_writer *out, ws_blob rows)
{
    ws_writer packed = {0};
    uLongf size = compressBound(rows.size);
    FUZZ_REQUIRE(ws__writer_grow(&packed, size));
    FUZZ_REQUIRE(compress2(packed.bytes, &size, rows.bytes, rows.size, Z_NO_COMPRESSION) == Z_OK);
    put_chunk(out, "IDAT", (ws_blob){packed.bytes, size});
    ws__writer_free(&packed);
}

/* A fuzzer cannot get past checksums, so we mend them. A chunk "ROWS" stands for IDAT before compression. */
static void write_png(const char *path, ws_blob content)
{
    ws_writer out = {0};
    ws_reader in = ws__reader(content);
    ws__put_bytes(&out, ws__get_bytes(&in, 8).bytes, 8);
    while (ws__unread(&in) >= 12) {
        const uint8_t *head = in.next;
        size_t size = (size_t)head[0] << 24 | (size_t)head[1] << 16 | (size_t)head[2] << 8 | head[3];
        if (size > ws__unread(&in) - 12)
            break;
        if (memcmp(head + 4, "ROWS", 4) == 0)
            put_pixels(&out, (ws_blob){head + 8, size});
        else
            put_chunk(&out, head + 4, (ws_blob){head + 8, size});
        in.next += size + 12;
    }
    ws__put_bytes(&out, in.next, ws__unread(&in));
    fuzz_write_file(path, ws__written(&out));
    ws__writer_free(&out);
}

static bool is_name(ws_blob name)
{
    for (size_t i = 0; i < name.size; i++)
        if (name.bytes[i] == '/' || name.bytes[i] == '\0')
            return false;
    return name.size > 0 && name.size <= BUNDLE_LONGEST_NAME && name.bytes[0] != '.';
}

static void write_member(ws_blob member, bundle *files)
{
    ws_blob name = {member.bytes, find(member, "\n")};
    if (name.size == member.size || !is_name(name))
        return;
    char *path = files->paths[files->count++];
    snprintf(path, sizeof files->paths[0], BUNDLE_FOLDER "/%.*s", (int)name.size, (const char *)name.bytes);
    if (files->count == 1 || find(name, "also") == 0)
        files->sources[files->source_count++] = path;
    if (strcmp(path, BUNDLE_FOLDER "/rules.json") == 0)
        files->rules_path = path;
    ws_blob content = {member.bytes + name.size + 1, member.size - name.size - 1};
    if (content.size >= 8 && memcmp(content.bytes, "\x89PNG", 4) == 0)
        write_png(path, content);
    else
        fuzz_write_file(path, content);
}

void bundle_write(ws_blob input, bundle *files)
{
    *files = (bundle){0};
    if (find(input, separator + 1) != 0 || names_other_files(input))
        return;
    mkdir(BUNDLE_FOLDER, S_IRWXU);
    size_t at = strlen(separator + 1);
    while (at < input.size && files->count < BUNDLE_MOST_FILES) {
        size_t size = find((ws_blob){input.bytes + at, input.size - at}, separator);
        write_member((ws_blob){input.bytes + at, size}, files);
        at += size + strlen(separator);
    }
}

void bundle_remove(const bundle *files)
{
    for (size_t i = 0; i < files->count; i++)
        unlink(files->paths[i]);
}
