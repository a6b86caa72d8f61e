/* Matrices back to poses. People read and save these results, so they are computed in doubles, and
 * a number within the inputs' rounding error of a short decimal becomes that decimal. */
#include <float.h>
#include <math.h>

#include "world/base/math_wide.h"

enum { POLAR_STEPS = 24 };

/* The cosine between two axes, above which they are not at right angles. */
static const double SHEAR_MIN = 1e-4;
/* What is left of a unit length, or a unit volume, that counts as nothing. */
static const double FLAT_MAX = 1e-6;

static double dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double *a, const double *b, double *out) {
    out[0] = a[1] * b[2] - a[2] * b[1];
    out[1] = a[2] * b[0] - a[0] * b[2];
    out[2] = a[0] * b[1] - a[1] * b[0];
}

/* Returns the length that it had. One without a direction becomes zero. */
static double normalize(double *v) {
    double length = sqrt(dot(v, v));
    for (int i = 0; i < 3; i++)
        v[i] = length > 0 && isfinite(length) ? v[i] / length : 0;
    return length;
}

static ll__basis basis_of(const ll_mat4 *matrix) {
    const float *m = matrix->m;
    return (ll__basis){{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}};
}

static double determinant(const ll__basis *basis) {
    double normal[3];
    cross(basis->axis[1], basis->axis[2], normal);
    return dot(basis->axis[0], normal);
}

/* The rows of the inverse, each as an axis. False if there is no inverse. */
static bool inverse_rows(const ll__basis *basis, ll__basis *rows) {
    double volume = determinant(basis);
    if (volume == 0 || !isfinite(volume)) return false;
    for (int i = 0; i < 3; i++) {
        cross(basis->axis[(i + 1) % 3], basis->axis[(i + 2) % 3], rows->axis[i]);
        for (int j = 0; j < 3; j++)
            rows->axis[i][j] /= volume;
    }
    return true;
}

static void apply(const ll__basis *basis, const double *v, double *out) {
    for (int i = 0; i < 3; i++)
        out[i] = basis->axis[0][i] * v[0] + basis->axis[1][i] * v[1] + basis->axis[2][i] * v[2];
}

bool ll_mat4_invert(const ll_mat4 *affine, ll_mat4 *inverse) {
    ll__basis basis = basis_of(affine);
    ll__basis rows;
    if (!inverse_rows(&basis, &rows)) return false;
    const double origin[] = {affine->m[12], affine->m[13], affine->m[14]};
    ll_mat4 result = ll_mat4_identity();
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            result.m[4 * column + row] = (float)rows.axis[row][column];
        result.m[12 + row] = (float)(0 - dot(rows.axis[row], origin));
    }
    for (int i = 0; i < 16; i++)
        if (!isfinite(result.m[i])) return false;
    *inverse = result;
    return true;
}

/* Averaging a basis with its inverse transpose converges on the nearest rotation. */
static void remove_shear(ll__basis *basis) {
    ll__basis rows;
    for (int step = 0; step < POLAR_STEPS && inverse_rows(basis, &rows); step++)
        for (int i = 0; i < 3; i++)
            for (int j = 0; j < 3; j++)
                basis->axis[i][j] = (basis->axis[i][j] + rows.axis[i][j]) / 2;
}

/* Turns `v` to a right angle with the unit vector `fixed`. False if they were parallel. */
static bool make_perpendicular(double *v, const double *fixed) {
    double along = dot(v, fixed);
    for (int i = 0; i < 3; i++)
        v[i] -= along * fixed[i];
    return normalize(v) > FLAT_MAX;
}

/* Makes a rotation of unit axes that span no volume, keeping those that it can. */
static void complete_flat_basis(ll__basis *basis) {
    int first = 0;
    while (first < 3 && dot(basis->axis[first], basis->axis[first]) == 0)
        first++;
    if (first == 3) {
        first = 0;
        basis->axis[0][0] = 1;
    }
    const double *kept = basis->axis[first];
    double *second = basis->axis[(first + 1) % 3];
    double *third = basis->axis[(first + 2) % 3];
    if (!make_perpendicular(second, kept)) {
        if (make_perpendicular(third, kept)) {
            cross(third, kept, second);
        } else {
            int choice = (first + 1) % 3;
            if (fabs(kept[choice]) > 0.9) choice = first;
            for (int i = 0; i < 3; i++)
                second[i] = i == choice;
            make_perpendicular(second, kept);
        }
    }
    cross(kept, second, third);
}

/* Splits a basis into a rotation and a scale for each axis. False if it has shear. */
static bool decompose(ll__basis basis, ll_quat *rotation, double scale[3]) {
    bool square = true;
    for (int i = 0; i < 3; i++)
        scale[i] = normalize(basis.axis[i]);
    for (int i = 0; i < 3; i++)
        if (!isfinite(scale[i]) || fabs(dot(basis.axis[i], basis.axis[(i + 1) % 3])) > SHEAR_MIN)
            square = false;

    double volume = determinant(&basis);
    if (volume < -FLAT_MAX) {
        scale[0] = -scale[0];
        for (int i = 0; i < 3; i++)
            basis.axis[0][i] = -basis.axis[0][i];
    }
    if (fabs(volume) <= FLAT_MAX)
        complete_flat_basis(&basis);
    else if (!square)
        remove_shear(&basis);
    *rotation = ll__basis_to_quat(&basis);
    return square;
}

static double scale_noise(double scale) {
    return 3 * FLT_EPSILON * fabs(scale);
}

bool ll_mat4_to_pose(const ll_mat4 *affine, ll_pose *pose) {
    double scale[3];
    bool exact = decompose(basis_of(affine), &pose->rotation, scale);
    pose->position = (ll_vec3){affine->m[12], affine->m[13], affine->m[14]};
    pose->scale = (ll_vec3){ll__tidy(scale[0], scale_noise(scale[0])),
                            ll__tidy(scale[1], scale_noise(scale[1])),
                            ll__tidy(scale[2], scale_noise(scale[2]))};
    return exact;
}

/* Leaves *part alone if `value` differs only by noise. False if a float cannot hold the value. */
static bool update(float *part, double value, double noise) {
    if (!(fabs(value) <= FLT_MAX)) return false;
    if (fabs(value - *part) > noise) *part = ll__tidy(value, noise);
    return true;
}

static bool same_rotation(ll_quat a, ll_quat b) {
    ll_quat between = ll_quat_multiply(ll_quat_normalize(a), (ll_quat){-b.x, -b.y, -b.z, b.w});
    return fabsf(between.x) + fabsf(between.y) + fabsf(between.z) <= 2 * FLT_EPSILON;
}

/* `into_new` holds the rows of the inverse of the new parent's basis. */
static bool reparent_position(ll_vec3 *position, const ll_mat4 *old_parent,
                              const ll_mat4 *new_parent, const ll__basis *into_new) {
    const double local[] = {position->x, position->y, position->z};
    ll__basis old_basis = basis_of(old_parent);
    double offset[3];
    double size[3]; /* Of the terms behind each offset, which bounds its rounding error. */
    apply(&old_basis, local, offset);
    for (int i = 0; i < 3; i++) {
        offset[i] += (double)old_parent->m[12 + i] - new_parent->m[12 + i];
        size[i] = fmax(fabsf(old_parent->m[12 + i]), fabsf(new_parent->m[12 + i])) / 2;
        for (int j = 0; j < 3; j++)
            size[i] += fabs(old_basis.axis[j][i] * local[j]);
    }
    float *parts[] = {&position->x, &position->y, &position->z};
    bool fits = true;
    for (int i = 0; i < 3; i++) {
        const double *row = into_new->axis[i];
        const double weights[] = {fabs(row[0]), fabs(row[1]), fabs(row[2])};
        fits &= update(parts[i], dot(row, offset), FLT_EPSILON * dot(weights, size));
    }
    return fits;
}

/* The pose's own scale is left out of the matrix, so that its signs and zeros survive. */
static bool reparent_axes(ll_pose *pose, const ll_mat4 *old_parent, const ll__basis *into_new) {
    ll__basis old_basis = basis_of(old_parent);
    ll__basis axes = ll__basis_from_quat(pose->rotation);
    for (int i = 0; i < 3; i++) {
        double in_world[3];
        apply(&old_basis, axes.axis[i], in_world);
        for (int j = 0; j < 3; j++)
            axes.axis[i][j] = dot(into_new->axis[j], in_world);
    }
    ll_quat rotation;
    double stretch[3];
    bool exact = decompose(axes, &rotation, stretch);
    if (!same_rotation(pose->rotation, rotation)) pose->rotation = rotation;
    float *parts[] = {&pose->scale.x, &pose->scale.y, &pose->scale.z};
    for (int i = 0; i < 3; i++) {
        double scale = *parts[i] * stretch[i];
        exact &= update(parts[i], scale, scale_noise(scale));
    }
    return exact;
}

bool ll_pose_reparent(ll_pose *pose, const ll_mat4 *old_parent, const ll_mat4 *new_parent) {
    int equal = 0;
    while (equal < 16 && old_parent->m[equal] == new_parent->m[equal])
        equal++;
    if (equal == 16) return true;

    ll__basis new_basis = basis_of(new_parent);
    ll__basis into_new;
    if (!inverse_rows(&new_basis, &into_new)) return false;
    bool placed = reparent_position(&pose->position, old_parent, new_parent, &into_new);
    return reparent_axes(pose, old_parent, &into_new) && placed;
}
