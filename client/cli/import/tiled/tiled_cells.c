#include "tiled_cells.h"

#include "alloc.h"
#include "base64.h"

#include <math.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define SPACE " \t\r\n"

enum { ID_SIZE = 4 }; // bytes, little-endian

static bool check_count(size_t found, size_t count, fault *why) {
    return found == count ||
           fault_invalid(why, "", "damaged data: it has %zu tiles, but its size needs %zu", found, count);
}

static bool refuse_excess(size_t count, fault *why) {
    return fault_invalid(why, "", "damaged data: it has more than the %zu tiles that its size needs", count);
}

static bool refuse_id(size_t index, fault *why) {
    return fault_invalid(why, "", "damaged data: value %zu is not a tile's id", index + 1);
}

static bool read_list(json_t *list, uint32_t *cells, size_t count, fault *why) {
    if (!check_count(json_array_size(list), count, why))
        return false;
    for (size_t i = 0; i < count; i++) {
        json_t *item = json_array_get(list, i);
        double id = json_number_value(item);
        if (!json_is_number(item) || id != floor(id) || id < 0 || id > UINT32_MAX)
            return refuse_id(i, why);
        cells[i] = (uint32_t)id;
    }
    return true;
}

static bool read_csv(const char *text, uint32_t *cells, size_t count, fault *why) {
    size_t found = 0;
    for (; *(text += strspn(text, SPACE)); found++) {
        char *end;
        unsigned long long id = strtoull(text, &end, 10);
        if (*text < '0' || *text > '9' || id > UINT32_MAX)
            return refuse_id(found, why);
        if (found < count)
            cells[found] = (uint32_t)id;
        text = end + strspn(end, SPACE);
        text += *text == ',';
    }
    return check_count(found, count, why);
}

// These unpack into `out`, and leave in `*size` how much of it they filled.

static bool unpack_zlib(const buffer *packed, uint8_t *out, size_t *size, fault *why) {
    enum { GZIP_OR_ZLIB = 32 };
    z_stream stream = {
        .next_in = packed->data, .avail_in = (uInt)packed->size, .next_out = out, .avail_out = (uInt)*size};
    int status = inflateInit2(&stream, MAX_WBITS + GZIP_OR_ZLIB);
    if (status == Z_OK)
        status = inflate(&stream, Z_FINISH);
    if (status == Z_BUF_ERROR && stream.avail_in > 0)
        refuse_excess(*size / ID_SIZE, why);
    else if (status != Z_STREAM_END)
        fault_invalid(why, "", "damaged data: cannot unpack it: %s",
                      stream.msg ? stream.msg : "it ends early");
    *size = stream.total_out;
    inflateEnd(&stream);
    return status == Z_STREAM_END;
}

static bool unpack_zstd(const buffer *packed, uint8_t *out, size_t *size, fault *why) {
    size_t result = ZSTD_decompress(out, *size, packed->data, packed->size);
    if (ZSTD_getErrorCode(result) == ZSTD_error_dstSize_tooSmall)
        return refuse_excess(*size / ID_SIZE, why);
    *size = result;
    return !ZSTD_isError(result) ||
           fault_invalid(why, "", "damaged data: cannot unpack it: %s", ZSTD_getErrorName(result));
}

static bool unpack(const char *compression, const buffer *packed, uint8_t *out, size_t *size, fault *why) {
    if (strcmp(compression, "zlib") == 0 || strcmp(compression, "gzip") == 0)
        return unpack_zlib(packed, out, size, why);
    if (strcmp(compression, "zstd") == 0)
        return unpack_zstd(packed, out, size, why);
    if (compression[0])
        return fault_invalid(why, "", "unknown compression \"%.64s\"; use gzip, zlib or zstd", compression);
    if (packed->size > *size)
        return refuse_excess(*size / ID_SIZE, why);
    memcpy(out, packed->data, *size = packed->size);
    return true;
}

static bool decode(const char *text, buffer *bytes, fault *why) {
    char *digits = alloc(strlen(text) + 1);
    size_t count = 0;
    for (; *text; text++) {
        if (!strchr(SPACE, *text))
            digits[count++] = *text;
    }
    bool valid = base64_decode(digits, buffer_reserve(bytes, count + 1), &bytes->size);
    free(digits);
    return valid || fault_invalid(why, "", "damaged data: it is not base64");
}

static bool read_base64(const char *text, const char *compression, uint32_t *cells, size_t count,
                        fault *why) {
    buffer packed = {0};
    uint8_t *bytes = (uint8_t *)cells;
    size_t size = count * ID_SIZE;
    bool ok = decode(text, &packed, why) && unpack(compression, &packed, bytes, &size, why) &&
              check_count(size / ID_SIZE, count, why);
    for (size_t i = 0; ok && i < count; i++, bytes += ID_SIZE)
        cells[i] = bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    buffer_free(&packed);
    return ok;
}

bool tiled_cells_read(json_t *data, const char *encoding, const char *compression, uint32_t *cells,
                      size_t count, fault *why) {
    const char *text = json_string_value(data);
    if (!text)
        return read_list(data, cells, count, why);
    if (strcmp(encoding, "base64") == 0)
        return read_base64(text, compression, cells, count, why);
    if (encoding[0] && strcmp(encoding, "csv") != 0)
        return fault_invalid(why, "", "unknown encoding \"%.64s\"; use csv or base64", encoding);
    return read_csv(text, cells, count, why);
}
