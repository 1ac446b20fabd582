#include "ws.h"

void ws_append(buffer *out, uint8_t first_byte, const void *payload, size_t size) {
    static const uint8_t mask[] = {0x37, 0xfa, 0x21, 0x3d};
    size_t width = size < 126 ? 0 : size <= UINT16_MAX ? 2 : 8;
    buffer_append(out,
                  (uint8_t[]){first_byte, (uint8_t)(0x80 | (width == 0   ? size
                                                            : width == 2 ? 126
                                                                         : 127))},
                  2);
    while (width-- > 0)
        buffer_append(out, &(uint8_t){(uint8_t)(size >> 8 * width)}, 1);
    buffer_append(out, mask, sizeof mask);
    uint8_t *masked = buffer_reserve(out, size);
    for (size_t i = 0; i < size; i++)
        masked[i] = ((const uint8_t *)payload)[i] ^ mask[i % sizeof mask];
    out->size += size;
}

bool ws_parse(const uint8_t *data, size_t size, ws_frame *found) {
    if (size < 2)
        return false;
    size_t width = data[1] < 126 ? 0 : data[1] == 126 ? 2 : 8, length = width == 0 ? data[1] : 0;
    if (size < 2 + width)
        return false;
    for (size_t i = 0; i < width; i++)
        length = length << 8 | data[2 + i];
    *found = (ws_frame){data[0], data + 2 + width, length, 2 + width + length};
    return length <= size - 2 - width;
}
