/* Angles and quaternions. */
#include <float.h>
#include <math.h>

#include "world/base/math_wide.h"

static const double RADIANS_PER_DEGREE = 0.017453292519943295;
static const ll_quat IDENTITY = {0, 0, 0, 1};

/* Taylor series, which within 45 degrees of zero are as exact as a double. */
static void sincos_near_zero(double radians, double *sine, double *cosine) {
    static const double sine_terms[] = {
        -1.0 / 1307674368000, 1.0 / 6227020800, -1.0 / 39916800, 1.0 / 362880,
        -1.0 / 5040,          1.0 / 120,        -1.0 / 6,        1};
    static const double cosine_terms[] = {
        -1.0 / 87178291200, 1.0 / 479001600, -1.0 / 3628800, 1.0 / 40320,
        -1.0 / 720,         1.0 / 24,        -1.0 / 2,       1};
    double square = radians * radians;
    double odd = 1.0 / 355687428096000;
    double even = 1.0 / 20922789888000;
    for (size_t i = 0; i < sizeof sine_terms / sizeof *sine_terms; i++) {
        odd = odd * square + sine_terms[i];
        even = even * square + cosine_terms[i];
    }
    *sine = odd * radians;
    *cosine = even;
}

void ll_sincos_degrees(double degrees, double *sine, double *cosine) {
    /* Both the remainder and the subtraction are exact, so large angles lose nothing. */
    if (!(fabs(degrees) <= 360)) degrees = isfinite(degrees) ? fmod(degrees, 360) : 0;
    int quarters = (int)(degrees / 90 + 4.5) - 4;
    double s;
    double c;
    sincos_near_zero((degrees - 90.0 * quarters) * RADIANS_PER_DEGREE, &s, &c);
    const double by_quarter[] = {s, c, 0 - s, 0 - c, s};
    *sine = by_quarter[(quarters + 4) % 4];
    *cosine = by_quarter[(quarters + 4) % 4 + 1];
}

float ll__tidy(double value, double tolerance) {
    static const double scales[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5};
    for (size_t i = 0; i < sizeof scales / sizeof *scales; i++) {
        double rounded = round(value * scales[i]) / scales[i];
        if (fabs(rounded - value) <= tolerance) return (float)rounded + 0.0F;
    }
    return (float)value;
}

static ll__wide_quat widen(ll_quat q) {
    return (ll__wide_quat){q.x, q.y, q.z, q.w};
}

static double squared_length(ll__wide_quat q) {
    return q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
}

static ll__wide_quat product(ll__wide_quat a, ll__wide_quat b) {
    return (ll__wide_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                           a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                           a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                           a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

/* Scaled to unit length; identity for a zero or non-finite one. */
static ll_quat narrow(ll__wide_quat q) {
    double length = sqrt(squared_length(q));
    if (length == 0 || !isfinite(length)) return IDENTITY;
    double scale = 1 / length;
    return (ll_quat){(float)(q.x * scale), (float)(q.y * scale), (float)(q.z * scale),
                     (float)(q.w * scale)};
}

/* Rounding noise in a part that should be zero would otherwise decide the canonical sign. */
static ll_quat canonical_without_noise(ll__wide_quat q, double noise) {
    ll__wide_quat clean = {fabs(q.x) < noise ? 0 : q.x, fabs(q.y) < noise ? 0 : q.y,
                           fabs(q.z) < noise ? 0 : q.z, fabs(q.w) < noise ? 0 : q.w};
    return ll_quat_canonical(narrow(clean));
}

static ll__wide_quat turn_about(double x, double y, double z, double degrees) {
    double sine;
    double cosine;
    ll_sincos_degrees(degrees / 2, &sine, &cosine);
    return (ll__wide_quat){x * sine, y * sine, z * sine, cosine};
}

ll_quat ll_quat_from_axis_angle(ll_vec3 axis, double degrees) {
    double length = sqrt(squared_length((ll__wide_quat){axis.x, axis.y, axis.z, 0}));
    if (length == 0) return IDENTITY;
    return narrow(turn_about(axis.x / length, axis.y / length, axis.z / length, degrees));
}

ll_quat ll_quat_multiply(ll_quat a, ll_quat b) {
    ll__wide_quat q = product(widen(a), widen(b));
    return (ll_quat){(float)q.x, (float)q.y, (float)q.z, (float)q.w};
}

ll_quat ll_quat_normalize(ll_quat q) {
    /* One that is as near to unit length as floats get stays, so a second call changes nothing. */
    if (fabs(squared_length(widen(q)) - 1) <= FLT_EPSILON) return q;
    return narrow(widen(q));
}

ll_quat ll_quat_canonical(ll_quat q) {
    float first = q.w;
    if (first == 0) first = q.x;
    if (first == 0) first = q.y;
    if (first == 0) first = q.z;
    float sign = first < 0 ? -1 : 1;
    /* Adding zero turns -0 into 0. */
    return (ll_quat){q.x * sign + 0.0F, q.y * sign + 0.0F, q.z * sign + 0.0F, q.w * sign + 0.0F};
}

ll_quat ll_rotation_to_quat(const ll_rotation *rotation) {
    const float *v = rotation->values;
    if (rotation->count == 4)
        return ll_quat_canonical(ll_quat_normalize((ll_quat){v[0], v[1], v[2], v[3]}));
    if (v[0] == 0 && v[1] == 0 && v[2] == 0) return IDENTITY;
    ll__wide_quat yaw_pitch = product(turn_about(0, 1, 0, v[1]), turn_about(1, 0, 0, v[0]));
    return canonical_without_noise(product(yaw_pitch, turn_about(0, 0, 1, v[2])), 1e-15);
}

ll__basis ll__basis_from_quat(ll_quat q) {
    ll__wide_quat u = widen(ll_quat_normalize(q));
    double s = 2 / squared_length(u);
    return (ll__basis){{
        {1 - s * (u.y * u.y + u.z * u.z), s * (u.x * u.y + u.w * u.z), s * (u.x * u.z - u.w * u.y)},
        {s * (u.x * u.y - u.w * u.z), 1 - s * (u.x * u.x + u.z * u.z), s * (u.y * u.z + u.w * u.x)},
        {s * (u.x * u.z + u.w * u.y), s * (u.y * u.z - u.w * u.x), 1 - s * (u.x * u.x + u.y * u.y)},
    }};
}

ll_quat ll__basis_to_quat(const ll__basis *basis) {
    const double *x = basis->axis[0];
    const double *y = basis->axis[1];
    const double *z = basis->axis[2];
    /* Each is the quaternion times four of one of its parts; the longest is the most exact. */
    const ll__wide_quat multiples[] = {
        {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]},
        {1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]},
        {x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
        {z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
    };
    ll__wide_quat best = multiples[0];
    for (int i = 1; i < 4; i++)
        if (squared_length(multiples[i]) > squared_length(best)) best = multiples[i];
    return canonical_without_noise(best, 2 * FLT_EPSILON);
}

static float tidy_angle(double sine, double cosine) {
    const double noise_degrees = 2e-5; /* What rounding a quaternion to floats leaves. */
    float degrees = ll__tidy(atan2(sine, cosine) / RADIANS_PER_DEGREE, noise_degrees);
    return degrees == -180 ? 180 : degrees;
}

ll_vec3 ll_quat_to_euler(ll_quat q) {
    ll__basis basis = ll__basis_from_quat(q);
    const double *x = basis.axis[0];
    const double *y = basis.axis[1];
    const double *z = basis.axis[2];
    double level = sqrt(x[1] * x[1] + y[1] * y[1]);
    /* Looking straight up or down, yaw and roll turn about one axis: yaw takes it all. */
    if (level < 1e-6) return (ll_vec3){z[1] < 0 ? 90 : -90, tidy_angle(-x[2], x[0]), 0};
    return (ll_vec3){tidy_angle(-z[1], level), tidy_angle(z[0], z[2]), tidy_angle(x[1], y[1])};
}
