// Turns a tile of a matrix in local memory, so that both the reads and the writes are coalesced.
//
// Define these first. Only TRANSPOSE_TYPE has no default.
//
// TRANSPOSE_TYPE                  the elements' type
// TRANSPOSE_ROWS, TRANSPOSE_COLS  the tile, in elements of the source: 32 x 32
// TRANSPOSE_GROUP                 work-items along x of the work-group: 256. It divides the count of blocks
// TRANSPOSE_PACK, TRANSPOSE_WORD  elements in one memory access, and a type of that size: 1. Each work-item turns blocks
//                                 of PACK x PACK elements in registers
// TRANSPOSE_SHIFTED               rows start anywhere within a word, which is a uint or a ulong: 0
// TRANSPOSE_OVERLAP               rows that a tile shares with the one below: 0. A power of two, at least PACK if SHIFTED
//
// A write that covers part of a memory sector is slow. With overlap, each row of the destination is cut at multiples of
// OVERLAP elements from the start of the buffer, wherever in the tile those fall.
#ifndef YOKE_TRANSPOSE_H
#define YOKE_TRANSPOSE_H

#ifndef TRANSPOSE_ROWS
#define TRANSPOSE_ROWS 32
#endif
#ifndef TRANSPOSE_COLS
#define TRANSPOSE_COLS 32
#endif
#ifndef TRANSPOSE_GROUP
#define TRANSPOSE_GROUP 256
#endif
#ifndef TRANSPOSE_PACK
#define TRANSPOSE_PACK 1
#define TRANSPOSE_WORD TRANSPOSE_TYPE
#endif
#ifndef TRANSPOSE_SHIFTED
#define TRANSPOSE_SHIFTED 0
#endif
#ifndef TRANSPOSE_OVERLAP
#define TRANSPOSE_OVERLAP 0
#endif

// Rows from one tile to the next.
#define TRANSPOSE_STEP (TRANSPOSE_ROWS - TRANSPOSE_OVERLAP)

#define YOKE_PACK TRANSPOSE_PACK
#define YOKE_WORDS_DOWN (TRANSPOSE_ROWS / YOKE_PACK)
#define YOKE_WORDS_ACROSS (TRANSPOSE_COLS / YOKE_PACK)
#define YOKE_BLOCKS (YOKE_WORDS_DOWN * YOKE_WORDS_ACROSS / TRANSPOSE_GROUP)

#if YOKE_BLOCKS * TRANSPOSE_GROUP != YOKE_WORDS_DOWN * YOKE_WORDS_ACROSS
#error TRANSPOSE_GROUP must divide the count of blocks in the tile
#endif

typedef union {
    TRANSPOSE_WORD word;
    TRANSPOSE_TYPE elements[YOKE_PACK];
} yoke_packed;

// Laid out so that neither pass has bank conflicts.
typedef struct {
    yoke_packed words[YOKE_PACK][YOKE_WORDS_ACROSS][YOKE_WORDS_DOWN | 1];
} TransposeTile;

// The element that came from `row` and `col` of the source's tile. It can be read or written.
#define TRANSPOSE_ELEMENT(tile, row, col)                                                    \
    (tile)->words[(col) % TRANSPOSE_PACK][(col) / TRANSPOSE_PACK][(row) / TRANSPOSE_PACK] \
        .elements[(row) % TRANSPOSE_PACK]

#if TRANSPOSE_SHIFTED
// The word that starts `skip` elements into `low`. Two shifts keep the count below the width when `skip` is 0.
DEVICE_FN TRANSPOSE_WORD yoke_splice(TRANSPOSE_WORD low, TRANSPOSE_WORD high, uint skip) {
    const uint bits = skip * (8 * sizeof(TRANSPOSE_TYPE));
    return (low >> bits) | ((high << 1) << (8 * sizeof(TRANSPOSE_WORD) - 1 - bits));
}
#endif

DEVICE_FN TRANSPOSE_WORD yoke_load_word(GLOBAL const TRANSPOSE_TYPE* src, size_t at) {
#if TRANSPOSE_SHIFTED
    GLOBAL const TRANSPOSE_WORD* aligned = (GLOBAL const TRANSPOSE_WORD*)src + at / YOKE_PACK;
    return yoke_splice(aligned[0], aligned[1], at % YOKE_PACK);
#else
    return *(GLOBAL const TRANSPOSE_WORD*)(src + at);
#endif
}

// Elements from `at` to the next cut.
DEVICE_FN uint yoke_lead_from(size_t at) {
    return TRANSPOSE_OVERLAP ? (uint)-at & (TRANSPOSE_OVERLAP - 1) : 0;
}

// Reads the tile whose corner is `src[from]`. `rows` and `cols` are what the matrix has from that corner on.
// The whole work-group calls it, and then BARRIER().
DEVICE_FN void transpose_load(LOCAL TransposeTile* tile, GLOBAL const TRANSPOSE_TYPE* src, size_t from, int64_t stride,
                              int64_t rows, int64_t cols) {
    const uint id = get_local_id(0);

    // All the loads come before the first use, so that they are in flight together.
    yoke_packed blocks[YOKE_BLOCKS][YOKE_PACK];
    // A shifted load reaches into the next word, which must be in the array.
    if (rows >= TRANSPOSE_ROWS && cols >= TRANSPOSE_COLS + (TRANSPOSE_SHIFTED ? YOKE_PACK : 0)) {
        UNROLL
        for (uint b = 0; b < YOKE_BLOCKS; ++b) {
            const uint row = (id + b * TRANSPOSE_GROUP) / YOKE_WORDS_ACROSS * YOKE_PACK;
            const uint col = (id + b * TRANSPOSE_GROUP) % YOKE_WORDS_ACROSS * YOKE_PACK;
            UNROLL
            for (uint i = 0; i < YOKE_PACK; ++i) blocks[b][i].word = yoke_load_word(src, from + (row + i) * stride + col);
        }
    } else {
        // Past an edge, the last row or column is read again. It is never written out.
        const uint height = (uint)min(rows, (int64_t)TRANSPOSE_ROWS);
        const uint width = (uint)min(cols, (int64_t)TRANSPOSE_COLS);
        UNROLL
        for (uint b = 0; b < YOKE_BLOCKS; ++b) {
            const uint row = (id + b * TRANSPOSE_GROUP) / YOKE_WORDS_ACROSS * YOKE_PACK;
            const uint col = (id + b * TRANSPOSE_GROUP) % YOKE_WORDS_ACROSS * YOKE_PACK;
            UNROLL
            for (uint i = 0; i < YOKE_PACK; ++i) {
                GLOBAL const TRANSPOSE_TYPE* line = src + from + min(row + i, height - 1) * stride;
                UNROLL
                for (uint j = 0; j < YOKE_PACK; ++j) blocks[b][i].elements[j] = line[min(col + j, width - 1)];
            }
        }
    }

    UNROLL
    for (uint b = 0; b < YOKE_BLOCKS; ++b) {
        const uint block = id + b * TRANSPOSE_GROUP;
        UNROLL
        for (uint j = 0; j < YOKE_PACK; ++j) {
            yoke_packed turned;
            UNROLL
            for (uint i = 0; i < YOKE_PACK; ++i) turned.elements[i] = blocks[b][i].elements[j];
            tile->words[j][block % YOKE_WORDS_ACROSS][block / YOKE_WORDS_ACROSS].word = turned.word;
        }
    }
}

// Writes the tile, turned, with its corner at `dest[to]`. `rows` and `cols` are as for the load.
// With overlap, `topmost` says that no tile lies above, so this one also writes what comes before its first cut.
DEVICE_FN void transpose_store_overlapping(LOCAL const TransposeTile* tile, GLOBAL TRANSPOSE_TYPE* dest, size_t to,
                                           int64_t stride, int64_t rows, int64_t cols, bool topmost) {
    const uint id = get_local_id(0);
    const bool has_head = TRANSPOSE_OVERLAP ? topmost : false;
    const uint height = (uint)min(rows, (int64_t)TRANSPOSE_ROWS);
    const uint width = (uint)min(cols, (int64_t)TRANSPOSE_COLS);
    if (!has_head && height == TRANSPOSE_ROWS && width == TRANSPOSE_COLS) {
        UNROLL
        for (uint k = 0; k < YOKE_BLOCKS * YOKE_PACK; ++k) {
            const uint col = (id + k * TRANSPOSE_GROUP) / YOKE_WORDS_DOWN;
            const uint i = (id + k * TRANSPOSE_GROUP) % YOKE_WORDS_DOWN;
            if (i >= TRANSPOSE_STEP / YOKE_PACK) continue;
            const size_t start = to + col * stride;
            const uint lead = yoke_lead_from(start);
            LOCAL const yoke_packed* words = tile->words[col % YOKE_PACK][col / YOKE_PACK] + lead / YOKE_PACK + i;
#if TRANSPOSE_SHIFTED
            const TRANSPOSE_WORD word = yoke_splice(words[0].word, words[1].word, lead % YOKE_PACK);
#else
            const TRANSPOSE_WORD word = words[0].word;
#endif
            *(GLOBAL TRANSPOSE_WORD*)(dest + start + lead + i * YOKE_PACK) = word;
        }
    } else {
        for (uint k = id; k < width * TRANSPOSE_ROWS; k += TRANSPOSE_GROUP) {
            const uint col = k / TRANSPOSE_ROWS;
            const uint row = k % TRANSPOSE_ROWS;
            const size_t start = to + col * stride;
            const uint lead = yoke_lead_from(start);
            if ((row >= lead || topmost) && row < min(lead + TRANSPOSE_STEP, height)) {
                dest[start + row] = TRANSPOSE_ELEMENT(tile, row, col);
            }
        }
    }
}

// The same, for tiles that do not overlap.
DEVICE_FN void transpose_store(LOCAL const TransposeTile* tile, GLOBAL TRANSPOSE_TYPE* dest, size_t to, int64_t stride,
                               int64_t rows, int64_t cols) {
    transpose_store_overlapping(tile, dest, to, stride, rows, cols, true);
}

#undef YOKE_PACK
#undef YOKE_WORDS_DOWN
#undef YOKE_WORDS_ACROSS
#undef YOKE_BLOCKS

#endif
