// Finds the keys of given ranks among a work-group's keys without sorting them: a radix select, eight bits to a pass,
// that stops as soon as few enough candidates are left to compare.
//
// Define these first. Only RANK_GROUP has no default.
//
// RANK_GROUP  work-items along x of the work-group: 1, or a multiple of SUB_GROUP_SIZE
// RANK_KEY    uint (the default) or ulong
// RANK_COUNT  ranks to find at once: 1
#ifndef YOKE_RANK_H
#define YOKE_RANK_H

#ifndef RANK_KEY
#define RANK_KEY uint
#endif
#ifndef RANK_COUNT
#define RANK_COUNT 1
#endif

// A key that comes after every other, and so changes no rank. It stands in for what is missing or left out.
#define RANK_LAST_KEY (~(RANK_KEY)0)

#define RANK_DIGIT_BITS 8u
#define RANK_BINS 256u
#define YOKE_RANK_FEW 32u
#define YOKE_RANK_LANES (RANK_GROUP < SUB_GROUP_SIZE ? 1 : SUB_GROUP_SIZE)

// Keys that sort as the reals do, for anything but NaN.
DEVICE_FN uint rank_key_of_float(float value) { return as_uint(value) ^ ((uint)(as_int(value) >> 31) | 0x80000000u); }
DEVICE_FN float rank_float_of_key(uint key) { return as_float(key ^ ((uint)(as_int(~key) >> 31) | 0x80000000u)); }
#if defined(YOKE_CUDA) || defined(cl_khr_fp64)
DEVICE_FN ulong rank_key_of_double(double value) { return as_ulong(value) ^ ((ulong)(as_long(value) >> 63) | 1ul << 63); }
DEVICE_FN double rank_double_of_key(ulong key) { return as_double(key ^ ((ulong)(as_long(~key) >> 63) | 1ul << 63)); }
#endif

// Declare one in local memory.
typedef struct {
    uint counts[RANK_COUNT * RANK_BINS];  // Of each rank's candidates, by their next digit.
    uint digit[RANK_COUNT];
    uint before[RANK_COUNT];  // Candidates with a lower digit.
    uint left[RANK_COUNT];    // Candidates with that digit.
    uint listed[RANK_COUNT];
    RANK_KEY lists[RANK_COUNT][YOKE_RANK_FEW];
    RANK_KEY found[RANK_COUNT];
} RankScratch;

// What is known so far, which is the same in every work-item.
typedef struct {
    RANK_KEY least;
    uint unknown_bits;            // Of a wanted key's distance from `least`.
    RANK_KEY prefix[RANK_COUNT];  // The bits above those. Keys that share them are the candidates.
    uint rank[RANK_COUNT];        // Among the candidates.
    bool few;
} RankSearch;

DEVICE_FN uint yoke_bit_width(RANK_KEY value) {
    const uint high = (uint)((ulong)value >> 32);
    return high != 0 ? 64 - clz(high) : 32 - clz((uint)value);
}

DEVICE_FN RankSearch rank_start(RANK_KEY least, RANK_KEY greatest, const uint* ranks) {
    RankSearch search;
    search.least = least;
    search.unknown_bits = yoke_bit_width(greatest - least);
    search.few = false;
    UNROLL
    for (uint r = 0; r < RANK_COUNT; ++r) {
        search.prefix[r] = 0;
        search.rank[r] = ranks[r];
    }
    return search;
}

DEVICE_FN uint yoke_increment(LOCAL uint* counter) {
    return RANK_GROUP == 1 ? (*counter)++ : atomic_inc(counter);
}

// Where the candidates with this prefix are counted. Ranks that have the same share the first one's bins.
DEVICE_FN uint rank_bins_of(const RankSearch* search, RANK_KEY prefix) {
    uint first = RANK_COUNT * RANK_BINS;
    UNROLL
    for (int r = RANK_COUNT - 1; r >= 0; --r) first = prefix == search->prefix[r] ? r * RANK_BINS : first;
    return first;
}

DEVICE_FN void rank_clear(LOCAL RankScratch* scratch) {
    for (uint i = get_local_id(0); i < RANK_COUNT * RANK_BINS; i += RANK_GROUP) scratch->counts[i] = 0;
    for (uint r = get_local_id(0); r < RANK_COUNT; r += RANK_GROUP) scratch->listed[r] = 0;
    BARRIER();
}

DEVICE_FN void rank_count(LOCAL RankScratch* scratch, const RankSearch* search, RANK_KEY key) {
    const uint bits = min(search->unknown_bits, RANK_DIGIT_BITS);
    const RANK_KEY digits = (key - search->least) >> (search->unknown_bits - bits);
    const uint first = rank_bins_of(search, digits >> bits);
    if (first < RANK_COUNT * RANK_BINS) yoke_increment(scratch->counts + first + ((uint)digits & ((1u << bits) - 1)));
}

// One sub-group finds the bin that holds a rank.
DEVICE_FN void yoke_find_digit(LOCAL RankScratch* scratch, uint r, uint first, uint rank) {
    const uint lane = get_local_id(0) % YOKE_RANK_LANES;
    uint digit = lane * (RANK_BINS / YOKE_RANK_LANES);
    uint own = 0;
    // Lanes start at different places in their runs, to keep to different banks.
    for (uint i = 0; i < RANK_BINS / YOKE_RANK_LANES; ++i) {
        own += scratch->counts[first + digit + (i + lane / 4) % (RANK_BINS / YOKE_RANK_LANES)];
    }
    uint through = own;
    UNROLL
    for (uint distance = 1; distance < YOKE_RANK_LANES; distance *= 2) {
        const uint lower = sub_group_shuffle_up(through, distance);
        if (lane >= distance) through += lower;
    }
    uint before = through - own;
    if (rank - before >= own) return;
    while (before + scratch->counts[first + digit] <= rank) before += scratch->counts[first + digit++];
    scratch->digit[r] = digit;
    scratch->before[r] = before;
    scratch->left[r] = scratch->counts[first + digit];
}

// Learns each wanted key's next digit from the counts.
DEVICE_FN void rank_narrow(LOCAL RankScratch* scratch, RankSearch* search) {
    BARRIER();
    UNROLL
    for (uint r = 0; r < RANK_COUNT; ++r) {
        if (get_local_id(0) / YOKE_RANK_LANES == r % (RANK_GROUP / YOKE_RANK_LANES)) {
            yoke_find_digit(scratch, r, rank_bins_of(search, search->prefix[r]), search->rank[r]);
        }
    }
    BARRIER();
    const uint bits = min(search->unknown_bits, RANK_DIGIT_BITS);
    search->unknown_bits -= bits;
    search->few = true;
    UNROLL
    for (uint r = 0; r < RANK_COUNT; ++r) {
        search->prefix[r] = search->prefix[r] << bits | scratch->digit[r];
        search->rank[r] -= scratch->before[r];
        search->few &= scratch->left[r] <= YOKE_RANK_FEW;
    }
}

DEVICE_FN void yoke_list(LOCAL RankScratch* scratch, const RankSearch* search, RANK_KEY key) {
    const uint r = rank_bins_of(search, (key - search->least) >> search->unknown_bits) / RANK_BINS;
    if (r < RANK_COUNT) scratch->lists[r][yoke_increment(scratch->listed + r)] = key;
}

// The wanted key is the candidate with just enough others below it. Of equal ones, the earliest in the list is lowest.
DEVICE_FN void yoke_compare_listed(LOCAL RankScratch* scratch, const RankSearch* search) {
    UNROLL
    for (uint r = 0; r < RANK_COUNT; ++r) {
        const uint list = rank_bins_of(search, search->prefix[r]) / RANK_BINS;
        const uint count = scratch->listed[list];
        for (uint i = (get_local_id(0) + r * YOKE_RANK_FEW) % RANK_GROUP; i < count; i += RANK_GROUP) {
            const RANK_KEY key = scratch->lists[list][i];
            uint below = 0;
            for (uint j = 0; j < count; ++j) below += j < i ? scratch->lists[list][j] <= key : scratch->lists[list][j] < key;
            if (below == search->rank[r]) scratch->found[r] = key;
        }
    }
}

DEVICE_FN void yoke_finish(LOCAL RankScratch* scratch, const RankSearch* search, RANK_KEY* found) {
    BARRIER();
    if (search->unknown_bits != 0) yoke_compare_listed(scratch, search);
    BARRIER();
    UNROLL
    for (uint r = 0; r < RANK_COUNT; ++r) {
        found[r] = search->unknown_bits != 0 ? scratch->found[r] : search->least + search->prefix[r];
    }
}

#define YOKE_RANK_COUNT_KEY(key) rank_count(yoke_scratch, &yoke_search, key)
#define YOKE_RANK_LIST_KEY(key) yoke_list(yoke_scratch, &yoke_search, key)

// Sets `found[r]`, in every work-item, to the key that has `ranks[r]` others before it. The whole work-group runs it.
//
// FOR_EACH_KEY(visit) is your macro. It runs `visit(key);` for each of the work-item's keys, the same each time.
// No key is below `least`, and no wanted one is above `greatest`; the closer they are, the fewer the passes.
#define SELECT_RANKS(scratch, FOR_EACH_KEY, least, greatest, ranks, found) \
    do {                                                                   \
        LOCAL RankScratch* const yoke_scratch = scratch;                   \
        RankSearch yoke_search = rank_start(least, greatest, ranks);       \
        while (yoke_search.unknown_bits != 0 && !yoke_search.few) {        \
            rank_clear(yoke_scratch);                                      \
            FOR_EACH_KEY(YOKE_RANK_COUNT_KEY);                             \
            rank_narrow(yoke_scratch, &yoke_search);                       \
        }                                                                  \
        if (yoke_search.unknown_bits != 0) {                               \
            FOR_EACH_KEY(YOKE_RANK_LIST_KEY);                              \
        }                                                                  \
        yoke_finish(yoke_scratch, &yoke_search, found);                    \
    } while (0)

#endif
