#include "records.h"

#include "message.h"

#include <endian.h>
#include <errno.h>
#include <openssl/sha.h>
#include <string.h>
#include <time.h>

enum { CHECKSUM_SIZE = 8, READ_CHUNK = 1 << 20 };

const file_kind checkpoint_file = {"DETSAVE\n", "checkpoint", 1};
const file_kind recording_file = {"DETREC\r\n", "recording", 2};

// The length is given twice, so that a damaged one is not taken for a file that was cut short.
typedef struct {
    uint32_t size, inverted; // little-endian
} record_head;

void records_append(buffer *out, const void *payload, size_t size) {
    record_head head = {htole32((uint32_t)size), htole32(~(uint32_t)size)};
    uint8_t digest[SHA256_DIGEST_LENGTH];
    buffer_append(out, &head, sizeof head);
    buffer_append(out, payload, size);
    buffer_append(out, SHA256(payload, size, digest), CHECKSUM_SIZE);
}

void records_append_message(buffer *out, const ProtobufCMessage *message) {
    buffer encoded = {0};
    message_encode(&encoded, message);
    records_append(out, encoded.data, encoded.size);
    buffer_free(&encoded);
}

void records_begin(buffer *out, const file_kind *kind, const char *world) {
    pb_file_header *header =
        PB_NEW(file_header, .format_version = kind->version, .server_version = DETENT_VERSION,
               .world = (char *)world, .time = (uint64_t)time(NULL));
    buffer_append(out, kind->signature, sizeof kind->signature);
    records_append_message(out, &header->base);
}

// Memory grows with what is really there, not with what a length claims.
static bool read_exactly(FILE *stream, buffer *out, size_t size) {
    out->size = 0;
    while (out->size < size) {
        size_t wanted = size - out->size < READ_CHUNK ? size - out->size : READ_CHUNK;
        size_t got = fread(buffer_reserve(out, wanted), 1, wanted, stream);
        out->size += got;
        if (got < wanted)
            return false;
    }
    return true;
}

// After a power cut, a file can have its full length but zeros in place of its last bytes.
static bool only_zeros_remain(FILE *stream) {
    int byte;
    while ((byte = getc(stream)) == 0)
        continue;
    return byte == EOF;
}

static record_status refuse(const record_reader *self, record_status status, fault *why) {
    if (ferror(self->stream)) {
        fault_set(why, PB_ERROR_CODE_STORAGE_FAILED, "", "cannot be read: %s", strerror(errno));
        return RECORD_BAD;
    }
    fault_invalid(why, "",
                  status == RECORD_BAD ? "is damaged: the record at byte %ju fails its checksum"
                                       : "is cut short after byte %ju",
                  (uintmax_t)self->offset);
    return status;
}

static record_status read_record(record_reader *self, size_t *size, fault *why) {
    record_head head;
    size_t got = fread(&head, 1, sizeof head, self->stream);
    if (got < sizeof head)
        return refuse(self, got == 0 ? RECORD_NONE : RECORD_CUT_SHORT, why);
    if (head.size != ~head.inverted)
        return refuse(
            self, only_zeros_remain(self->stream) && head.inverted == 0 ? RECORD_CUT_SHORT : RECORD_BAD, why);

    *size = le32toh(head.size);
    if (!read_exactly(self->stream, &self->record, *size + CHECKSUM_SIZE))
        return refuse(self, RECORD_CUT_SHORT, why);
    const uint8_t *stored = self->record.data + *size, unwritten[CHECKSUM_SIZE] = {0};
    uint8_t digest[SHA256_DIGEST_LENGTH];
    if (memcmp(stored, SHA256(self->record.data, *size, digest), CHECKSUM_SIZE) != 0)
        return refuse(self,
                      memcmp(stored, unwritten, CHECKSUM_SIZE) == 0 && only_zeros_remain(self->stream)
                          ? RECORD_CUT_SHORT
                          : RECORD_BAD,
                      why);
    self->offset += sizeof head + self->record.size;
    return RECORD_READ;
}

record_status records_next(record_reader *self, const ProtobufCMessageDescriptor *type, arena *memory,
                           void **message, fault *why) {
    size_t size;
    record_status status = read_record(self, &size, why);
    if (status != RECORD_READ)
        return status;
    *message = message_decode_stored(type, self->record.data, size, memory, why);
    return *message && message_sanitize(*message, why) ? RECORD_READ : RECORD_BAD;
}

static bool check_signature(record_reader *self, const file_kind *kind, fault *why) {
    const file_kind *other = kind == &checkpoint_file ? &recording_file : &checkpoint_file;
    char found[sizeof kind->signature] = {0};
    self->offset = fread(found, 1, sizeof found, self->stream);
    if (memcmp(found, kind->signature, sizeof found) == 0)
        return true;
    if (ferror(self->stream))
        return refuse(self, RECORD_BAD, why) == RECORD_READ;
    if (memcmp(found, other->signature, sizeof found) == 0)
        return fault_invalid(why, "", "is a %s, not a %s", other->noun, kind->noun);
    if (self->offset == 0)
        return fault_invalid(why, "", "is empty");
    if (memcmp(found, kind->signature, self->offset) == 0)
        return refuse(self, RECORD_CUT_SHORT, why) == RECORD_READ;
    size_t letters = 0;
    while (kind->signature[letters] >= 'A') // Every signature is capitals and then a line end.
        letters++;
    if (memcmp(found, kind->signature, letters) == 0 && (found[letters] == '\r' || found[letters] == '\n'))
        return fault_invalid(why, "",
                             "is damaged: its line ends were changed, as by a transfer in text mode");
    return fault_invalid(why, "", "is not a Detent %s", kind->noun);
}

pb_file_header *records_open(record_reader *self, const file_kind *kind, arena *memory, fault *why) {
    size_t size;
    if (!check_signature(self, kind, why) || read_record(self, &size, why) != RECORD_READ)
        return NULL;
    // The version is looked at first, as a later header may have fields that this release does not know.
    pb_file_header *header =
        message_decode_stored(&pb_file_header_descriptor, self->record.data, size, memory, why);
    if (header && header->format_version > kind->version) {
        fault_set(why, PB_ERROR_CODE_UNSUPPORTED, "",
                  "is a %s of format %u, from detentd %.32s, and this release reads up to format %u",
                  kind->noun, header->format_version, header->server_version, kind->version);
        return NULL;
    }
    return header && message_sanitize(&header->base, why) ? header : NULL;
}

bool records_expect_end(record_reader *self, fault *why) {
    return getc(self->stream) == EOF ||
           fault_invalid(why, "", "is damaged: it goes on after its end, at byte %ju",
                         (uintmax_t)self->offset);
}

void records_close(record_reader *self) {
    if (self->stream)
        fclose(self->stream);
    buffer_free(&self->record);
}
