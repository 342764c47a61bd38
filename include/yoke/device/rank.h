// Finds the values of given ranks among a work-group's values, without sorting them. NaN is left out.
//
// One histogram over the bulk of the values mostly leaves few enough candidates to compare. Where it does not, a radix
// select on the values' bits does, in at most one pass for each byte.
//
// Define these first. Only RANK_GROUP has no default.
//
// RANK_GROUP    work-items along x of the work-group: 1, or a power of two from SUB_GROUP_SIZE up
// RANK_COUNT    ranks to find at once: 1
// RANK_TYPE     the values' type: float
// RANK_INTEGER  whether that is an integer: 0
// RANK_KEY      uint, or ulong for a type of 64 bits
//
// The whole work-group runs SURVEY_VALUES and then SELECT_RANKS, and each work-item gets the results. FOR_EACH(visit) is
// your macro, which runs `visit(value);` for each of the work-item's values, the same ones each time.
#ifndef YOKE_RANK_H
#define YOKE_RANK_H

#include <yoke/device/reduce.h>

#ifndef RANK_COUNT
#define RANK_COUNT 1
#endif
#ifndef RANK_TYPE
#define RANK_TYPE float
#endif
#ifndef RANK_INTEGER
#define RANK_INTEGER 0
#endif
#ifndef RANK_KEY
#define RANK_KEY uint
#endif

#define YOKE_DIGIT_BITS 8u
#define YOKE_BINS 256u
#define YOKE_FEW (RANK_GROUP < 64 ? 64u : RANK_GROUP < 512 ? (uint)RANK_GROUP : 512u)
#define YOKE_LANES (RANK_GROUP < SUB_GROUP_SIZE ? 1 : SUB_GROUP_SIZE)
#define YOKE_TOP_BIT ((RANK_KEY)1 << (8 * sizeof(RANK_TYPE) - 1))
#define YOKE_LAST_KEY (YOKE_TOP_BIT - 1 + YOKE_TOP_BIT)

typedef char yoke_RANK_KEY_is_too_small[sizeof(RANK_KEY) >= sizeof(RANK_TYPE) ? 1 : -1];

typedef struct {
    RANK_TYPE least;  // NaN if there are no values.
    RANK_TYPE greatest;
    uint count;  // Of the values that are not NaN.
    float low;   // Most values lie from `low` to `high`, and outliers do not.
    float high;
} RankSurvey;

// Declare one in local memory.
typedef struct {
    uint counts[RANK_COUNT * YOKE_BINS];  // Of each rank's candidates, by their next digit.
    uint digit[RANK_COUNT];
    uint before[RANK_COUNT];  // Candidates with a lower digit.
    uint left[RANK_COUNT];    // Candidates with that digit.
    uint listed[RANK_COUNT];
    RANK_TYPE lists[RANK_COUNT][YOKE_FEW];
    RANK_TYPE found[RANK_COUNT];
    RankSurvey surveys[REDUCE_SCRATCH(RANK_GROUP)];
} RankScratch;

// Keys are unsigned integers that sort as the values do. NaN has the last.
#if RANK_INTEGER
#define YOKE_KEY_BIAS ((RANK_TYPE)-1 < 1 ? YOKE_TOP_BIT : 0)
DEVICE_FN bool yoke_is_nan(RANK_TYPE value) { return false; }
DEVICE_FN RANK_KEY yoke_key(RANK_TYPE value) { return (RANK_KEY)value + YOKE_KEY_BIAS; }
DEVICE_FN RANK_TYPE yoke_value(RANK_KEY key) { return (RANK_TYPE)(key - YOKE_KEY_BIAS); }
DEVICE_FN RANK_TYPE yoke_lesser(RANK_TYPE a, RANK_TYPE b) { return a < b ? a : b; }
DEVICE_FN RANK_TYPE yoke_greater(RANK_TYPE a, RANK_TYPE b) { return a > b ? a : b; }
#else
typedef union {
    RANK_TYPE value;
    RANK_KEY bits;
} yoke_real;
DEVICE_FN bool yoke_is_nan(RANK_TYPE value) { return value != value; }
DEVICE_FN RANK_KEY yoke_key(RANK_TYPE value) {
    const yoke_real real = {value};
    return value != value ? YOKE_LAST_KEY : real.bits ^ (-(real.bits / YOKE_TOP_BIT) | YOKE_TOP_BIT);
}
DEVICE_FN RANK_TYPE yoke_value(RANK_KEY key) {
    yoke_real real;
    real.bits = key ^ (-(~key / YOKE_TOP_BIT) | YOKE_TOP_BIT);
    return real.value;
}
DEVICE_FN RANK_TYPE yoke_lesser(RANK_TYPE a, RANK_TYPE b) { return fmin(a, b); }
DEVICE_FN RANK_TYPE yoke_greater(RANK_TYPE a, RANK_TYPE b) { return fmax(a, b); }
#endif

DEVICE_FN RankSurvey yoke_empty_survey(void) {
    const RankSurvey survey = {yoke_value(YOKE_LAST_KEY), yoke_value(0), 0, 0, 0};
    return survey;
}

DEVICE_FN void yoke_survey_value(RankSurvey* survey, RANK_TYPE value) {
    survey->least = yoke_lesser(survey->least, value);
    survey->greatest = yoke_greater(survey->greatest, value);
    survey->count += !yoke_is_nan(value);
}

DEVICE_FN RankSurvey yoke_join(RankSurvey a, RankSurvey b) {
    const RankSurvey both = {yoke_lesser(a.least, b.least), yoke_greater(a.greatest, b.greatest), a.count + b.count,
                             fmin(a.low, b.low), fmax(a.high, b.high)};
    return both;
}
DEFINE_WORK_GROUP_REDUCE(yoke_join_group, RankSurvey, yoke_join)

DEVICE_FN RankSurvey yoke_finish_survey(LOCAL RankSurvey* scratch, RankSurvey survey) {
    // An outlier counts only if each of eight neighbours has one.
    survey.low = (float)survey.least;
    survey.high = (float)survey.greatest;
    UNROLL
    for (uint distance = 1; distance < (YOKE_LANES < 8 ? YOKE_LANES : 8); distance *= 2) {
        survey.low = fmax(survey.low, sub_group_shuffle_xor(survey.low, distance));
        survey.high = fmin(survey.high, sub_group_shuffle_xor(survey.high, distance));
    }
    return yoke_join_group(survey, RANK_GROUP, scratch);
}

#define YOKE_SURVEY(value) yoke_survey_value(&yoke_survey, value)

// Sets the RankSurvey `survey`.
#define SURVEY_VALUES(scratch, FOR_EACH, survey)                      \
    do {                                                              \
        RankSurvey yoke_survey = yoke_empty_survey();                 \
        FOR_EACH(YOKE_SURVEY);                                        \
        survey = yoke_finish_survey((scratch)->surveys, yoke_survey); \
    } while (0)

// What is known so far, which is the same in every work-item. Each value has a code: first its bin in the histogram,
// and in the radix select its key's distance from the least. A rank's candidates have codes that start as it says.
typedef struct {
    uint unknown_bits;
    RANK_KEY known_mask;
    RANK_KEY known[RANK_COUNT];
    uint rank[RANK_COUNT];  // Among the candidates.
    bool few;
} yoke_search;

DEVICE_FN yoke_search yoke_start(RANK_KEY last_code, const uint* ranks) {
    const uint high = (uint)((ulong)last_code >> 32);
    yoke_search search;
    search.unknown_bits = high != 0 ? 64 - clz(high) : 32 - clz((uint)last_code);
    search.known_mask = search.unknown_bits == 0 ? ~(RANK_KEY)0 : ~(RANK_KEY)1 << (search.unknown_bits - 1);
    search.few = false;
    UNROLL
    for (uint r = 0; r < RANK_COUNT; ++r) {
        search.known[r] = 0;
        search.rank[r] = ranks[r];
    }
    return search;
}

DEVICE_FN uint yoke_increment(LOCAL uint* counter) { return RANK_GROUP == 1 ? (*counter)++ : atomic_inc(counter); }

DEVICE_FN bool yoke_is_candidate(const yoke_search* search, RANK_KEY code) {
    bool any = false;
    UNROLL
    for (uint r = 0; r < RANK_COUNT; ++r) any |= (code & search->known_mask) == search->known[r];
    return any;
}

// Ranks that have the same candidates share the counts and the list of the first of them.
DEVICE_FN uint yoke_owner(const yoke_search* search, RANK_KEY code) {
    uint owner = RANK_COUNT - 1;
    UNROLL
    for (int r = RANK_COUNT - 2; r >= 0; --r) owner = (code & search->known_mask) == search->known[r] ? r : owner;
    return owner;
}

DEVICE_FN void yoke_clear(LOCAL RankScratch* scratch, uint bins) {
    for (uint i = get_local_id(0); i < bins; i += RANK_GROUP) scratch->counts[i] = 0;
    for (uint r = get_local_id(0); r < RANK_COUNT; r += RANK_GROUP) scratch->listed[r] = 0;
    BARRIER();
}

DEVICE_FN void yoke_count(LOCAL RankScratch* scratch, const yoke_search* search, RANK_KEY code) {
    if (!yoke_is_candidate(search, code)) return;
    const uint shift = search->unknown_bits - min(search->unknown_bits, YOKE_DIGIT_BITS);
    const uint digit = (uint)((code & ~search->known_mask) >> shift);
    yoke_increment(scratch->counts + yoke_owner(search, code) * YOKE_BINS + digit);
}

// One sub-group finds the bin that holds a rank.
DEVICE_FN void yoke_find_digit(LOCAL RankScratch* scratch, uint r, LOCAL const uint* counts, uint rank) {
    const uint lane = get_local_id(0) % YOKE_LANES;
    uint digit = lane * (YOKE_BINS / YOKE_LANES);
    uint own = 0;
    for (uint i = 0; i < YOKE_BINS / YOKE_LANES; ++i) own += counts[digit + i];
    uint through = own;
    UNROLL
    for (uint distance = 1; distance < YOKE_LANES; distance *= 2) {
        const uint lower = sub_group_shuffle_up(through, distance);
        if (lane >= distance) through += lower;
    }
    uint before = through - own;
    if (rank - before >= own) return;
    while (before + counts[digit] <= rank) before += counts[digit++];
    scratch->digit[r] = digit;
    scratch->before[r] = before;
    scratch->left[r] = counts[digit];
}

// Learns each wanted code's next digit from the counts.
DEVICE_FN void yoke_narrow(LOCAL RankScratch* scratch, yoke_search* search) {
    BARRIER();
    UNROLL
    for (uint r = 0; r < RANK_COUNT; ++r) {
        if (get_local_id(0) / YOKE_LANES != r % (RANK_GROUP / YOKE_LANES)) continue;
        yoke_find_digit(scratch, r, scratch->counts + yoke_owner(search, search->known[r]) * YOKE_BINS, search->rank[r]);
    }
    BARRIER();
    search->unknown_bits -= min(search->unknown_bits, YOKE_DIGIT_BITS);
    search->known_mask = ~(RANK_KEY)0 << search->unknown_bits;
    search->few = true;
    UNROLL
    for (uint r = 0; r < RANK_COUNT; ++r) {
        search->known[r] |= (RANK_KEY)scratch->digit[r] << search->unknown_bits;
        search->rank[r] -= scratch->before[r];
        search->few &= scratch->left[r] <= YOKE_FEW;
    }
}

DEVICE_FN void yoke_list(LOCAL RankScratch* scratch, const yoke_search* search, RANK_KEY code, RANK_TYPE value) {
    if (!yoke_is_candidate(search, code)) return;
    const uint owner = yoke_owner(search, code);
    scratch->lists[owner][yoke_increment(scratch->listed + owner)] = value;
}

// The wanted value is the candidate with just enough others before it. Of equal ones, the earlier in the list is first.
DEVICE_FN void yoke_compare_listed(LOCAL RankScratch* scratch, const yoke_search* search) {
    UNROLL
    for (uint r = 0; r < RANK_COUNT; ++r) {
        const uint owner = yoke_owner(search, search->known[r]);
        LOCAL const RANK_TYPE* list = scratch->lists[owner];
        const uint count = scratch->listed[owner];
        for (uint i = (get_local_id(0) + r * 32) % RANK_GROUP; i < count; i += RANK_GROUP) {
            uint before = 0;
            for (uint j = 0; j < count; ++j) before += j < i ? list[j] <= list[i] : list[j] < list[i];
            if (before == search->rank[r] && !yoke_is_nan(list[i])) scratch->found[r] = list[i];
        }
    }
}

// It never falls as the value grows, and is the last for NaN. Adding 2^23 rounds it into the low bits, and the clamp to
// 0..1 is free on a GPU, so that none of it needs the integer units.
DEVICE_FN uint yoke_bin(RANK_TYPE value, float high, float scale) {
    const float depth = fmin(fmax((high - (float)value) * scale, 0.0f), 1.0f);
    return as_uint(fma(depth, 1.0f - YOKE_BINS, 0x1p23f + (YOKE_BINS - 1))) - as_uint(0x1p23f);
}

// The two zeros are equal as values, but not as keys.
DEVICE_FN RANK_KEY yoke_key_beside(RANK_TYPE value, RANK_TYPE zero) { return yoke_key(value == 0 ? zero : value); }

#define YOKE_COUNT_BIN(value) yoke_increment(yoke_scratch->counts + yoke_bin(value, yoke_high, yoke_scale))
#define YOKE_LIST_BIN(value) yoke_list(yoke_scratch, &yoke_state, yoke_bin(value, yoke_high, yoke_scale), value)
#define YOKE_COUNT_KEY(value) yoke_count(yoke_scratch, &yoke_state, yoke_key(value) - yoke_least)
#define YOKE_LIST_KEY(value) yoke_list(yoke_scratch, &yoke_state, yoke_key(value) - yoke_least, value)

// Sets `results[r]` to the value that has `ranks[r]` others before it, or to NaN if there are no values.
// Where barriers are fragile, none is within an `if`, and no branch comes straight after their loop.
#define SELECT_RANKS(scratch, FOR_EACH, survey, ranks, results)                                                \
    do {                                                                                                       \
        LOCAL RankScratch* const yoke_scratch = scratch;                                                       \
        const RANK_KEY yoke_least = yoke_key_beside((survey).least, (RANK_TYPE)-0.0f);                         \
        const float yoke_high = (survey).high;                                                                 \
        const float yoke_scale = 1 / (yoke_high - (survey).low);                                               \
        yoke_search yoke_state = yoke_start(YOKE_BINS - 1, ranks);                                             \
        const bool yoke_has_bins = sizeof(RANK_TYPE) > 1 && yoke_scale > 0 && yoke_scale <= FLT_MAX;           \
        if (yoke_has_bins | YOKE_FRAGILE_BARRIERS) {                                                           \
            yoke_clear(yoke_scratch, YOKE_BINS);                                                               \
            if (yoke_has_bins) {                                                                               \
                FOR_EACH(YOKE_COUNT_BIN);                                                                      \
            }                                                                                                  \
            yoke_narrow(yoke_scratch, &yoke_state);                                                            \
            yoke_state.few &= yoke_has_bins;                                                                   \
        }                                                                                                      \
        bool yoke_listed = yoke_state.few;                                                                     \
        if (yoke_listed) {                                                                                     \
            yoke_state.known_mask = ~(RANK_KEY)0; /* As it is already, which the compiler cannot tell. */      \
            FOR_EACH(YOKE_LIST_BIN);                                                                           \
        } else {                                                                                               \
            yoke_state = yoke_start(yoke_key_beside((survey).greatest, 0) - yoke_least, ranks);                \
        }                                                                                                      \
        while (!yoke_state.few && yoke_state.unknown_bits != 0 && (survey).count != 0) {                       \
            yoke_clear(yoke_scratch, RANK_COUNT * YOKE_BINS);                                                  \
            FOR_EACH(YOKE_COUNT_KEY);                                                                          \
            yoke_narrow(yoke_scratch, &yoke_state);                                                            \
            if (YOKE_FRAGILE_BARRIERS & yoke_state.few) {                                                      \
                FOR_EACH(YOKE_LIST_KEY);                                                                       \
            }                                                                                                  \
        }                                                                                                      \
        if (YOKE_FRAGILE_BARRIERS) yoke_listed = yoke_state.few;                                               \
        if (!YOKE_FRAGILE_BARRIERS && !yoke_listed && yoke_state.few) {                                        \
            FOR_EACH(YOKE_LIST_KEY);                                                                           \
            yoke_listed = true;                                                                                \
        }                                                                                                      \
        BARRIER();                                                                                             \
        if (yoke_listed) yoke_compare_listed(yoke_scratch, &yoke_state);                                       \
        BARRIER();                                                                                             \
        UNROLL                                                                                                 \
        for (uint yoke_r = 0; yoke_r < RANK_COUNT; ++yoke_r) {                                                 \
            (results)[yoke_r] =                                                                                \
                yoke_listed ? yoke_scratch->found[yoke_r] : yoke_value(yoke_least + yoke_state.known[yoke_r]); \
        }                                                                                                      \
    } while (0)

#endif
