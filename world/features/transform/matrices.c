#include "world/features/transform/matrices.h"

#include "world/features/wide/wide.h"

static void plain_rows(const ll__poses *columns, uint32_t first, uint32_t end, ll_mat4 *out) {
    for (uint32_t row = first; row < end; row++) {
        ll_pose pose = ll__pose_at(columns, row);
        out[row] = ll_mat4_from_pose(&pose);
    }
}

#ifdef LL__WIDE

/* One part of a vector for each of eight rows; or, transposed, the vectors of rows n and n + 4. */
typedef struct four {
    __m256 x, y, z, w;
} four;

LL__WIDE static inline four transpose(four in) {
    __m256 low_xy = _mm256_unpacklo_ps(in.x, in.y), high_xy = _mm256_unpackhi_ps(in.x, in.y);
    __m256 low_zw = _mm256_unpacklo_ps(in.z, in.w), high_zw = _mm256_unpackhi_ps(in.z, in.w);
    return (four){_mm256_shuffle_ps(low_xy, low_zw, 0x44), _mm256_shuffle_ps(low_xy, low_zw, 0xEE),
                  _mm256_shuffle_ps(high_xy, high_zw, 0x44),
                  _mm256_shuffle_ps(high_xy, high_zw, 0xEE)};
}

/* Reads four floats from each of eight rows that are `stride` floats apart. */
LL__WIDE static inline four load_rows(const float *first, size_t stride) {
    const float *fifth = first + 4 * stride;
    return (four){_mm256_loadu2_m128(fifth, first),
                  _mm256_loadu2_m128(fifth + stride, first + stride),
                  _mm256_loadu2_m128(fifth + 2 * stride, first + 2 * stride),
                  _mm256_loadu2_m128(fifth + 3 * stride, first + 3 * stride)};
}

/* Two neighbouring columns of each of eight matrices, from `at` floats into them. */
LL__WIDE static inline void store_columns(ll_mat4 *out, size_t at, four left, four right) {
    const __m256 lefts[] = {left.x, left.y, left.z, left.w};
    const __m256 rights[] = {right.x, right.y, right.z, right.w};
#pragma GCC unroll 4
    for (int n = 0; n < 4; n++) {
        _mm256_storeu_ps(out[n].m + at, _mm256_permute2f128_ps(lefts[n], rights[n], 0x20));
        _mm256_storeu_ps(out[n + 4].m + at, _mm256_permute2f128_ps(lefts[n], rights[n], 0x31));
    }
}

/* False, with nothing written, if a rotation needs normalising first. It reads a float beyond the
 * eighth position and scale, so there must be a ninth row. */
LL__WIDE static bool wide_rows(const ll__poses *columns, uint32_t first, ll_mat4 *out) {
    const __m256 zero = _mm256_setzero_ps(), one = _mm256_set1_ps(1), two = _mm256_set1_ps(2);
    four q = transpose(load_rows(&columns->rotations[first].value.x, 4));
    __m256 length = (q.x * q.x + q.y * q.y) + (q.z * q.z + q.w * q.w);
    __m256 fits = _mm256_and_ps(_mm256_cmp_ps(length, _mm256_set1_ps(0.5F), _CMP_GT_OQ),
                                _mm256_cmp_ps(length, two, _CMP_LT_OQ));
    if (_mm256_movemask_ps(fits) != 0xFF) return false;

    __m256 s = two / length;
    four scale = {one, one, one, one};
    if (columns->scales) scale = transpose(load_rows(&columns->scales[first].value.x, 3));
    four right = {(one - s * (q.y * q.y + q.z * q.z)) * scale.x,
                  s * (q.x * q.y + q.w * q.z) * scale.x, s * (q.x * q.z - q.w * q.y) * scale.x,
                  zero};
    four up = {s * (q.x * q.y - q.w * q.z) * scale.y, (one - s * (q.x * q.x + q.z * q.z)) * scale.y,
               s * (q.y * q.z + q.w * q.x) * scale.y, zero};
    four back = {s * (q.x * q.z + q.w * q.y) * scale.z, s * (q.y * q.z - q.w * q.x) * scale.z,
                 (one - s * (q.x * q.x + q.y * q.y)) * scale.z, zero};
    four p = load_rows(&columns->translations[first].value.x, 3);
    p = (four){_mm256_blend_ps(p.x, one, 0x88), _mm256_blend_ps(p.y, one, 0x88),
               _mm256_blend_ps(p.z, one, 0x88), _mm256_blend_ps(p.w, one, 0x88)};
    store_columns(out + first, 0, transpose(right), transpose(up));
    store_columns(out + first, 8, transpose(back), p);
    return true;
}

#endif

void ll__matrices_from_poses(const ll__poses *columns, uint32_t count, ll_mat4 *out, bool wide) {
    uint32_t row = 0;
#ifdef LL__WIDE
    if (wide && columns->translations && columns->rotations && count > LL__LANES) {
        /* The last eight may overlap those before them. */
        uint32_t last = count - 1 - LL__LANES;
        for (; row < count - 1; row += LL__LANES) {
            if (row > last) row = last;
            if (!wide_rows(columns, row, out)) plain_rows(columns, row, row + LL__LANES, out);
        }
    }
#endif
    (void)wide;
    plain_rows(columns, row, count, out);
}
