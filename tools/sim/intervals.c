#include "tools/sim/intervals.h"

#include <math.h>
#include <stdbool.h>

static const double CONFIDENCE = 0.95;
static const double NORMAL_QUANTILE = 1.959964;
static const double QUARTER_TURN = 1.5707963267948966;

enum { BISECTIONS = 50 };

/* The chance that |t| is under sqrt(freedom) * tan(angle). For whole degrees of freedom it is a
   finite series in the angle's cosine. */
static double student_within(double angle, uint32_t freedom) {
    bool is_odd = freedom % 2 == 1;
    double cosine = cos(angle);
    double term = is_odd ? cosine : 1;
    double sum = 0;
    for (uint32_t power = is_odd; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return is_odd ? (angle + sin(angle) * sum) / QUARTER_TURN : sin(angle) * sum;
}

static double student_quantile(uint32_t freedom) {
    double low = 0, high = QUARTER_TURN;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        *(student_within(middle, freedom) < CONFIDENCE ? &low : &high) = middle;
    }
    return sqrt(freedom) * tan(low);
}

ConfidenceInterval interval_of_mean(double mean, double deviation, uint32_t count) {
    double margin = student_quantile(count - 1) * deviation / sqrt(count);
    return (ConfidenceInterval){mean - margin, mean + margin};
}

ConfidenceInterval interval_of_share(uint32_t successes, uint32_t trials) {
    double squared = NORMAL_QUANTILE * NORMAL_QUANTILE;
    double spread = (double)successes * (trials - successes) / trials;
    double centre = (successes + squared / 2) / (trials + squared);
    double margin = NORMAL_QUANTILE * sqrt(spread + squared / 4) / (trials + squared);
    return (ConfidenceInterval){fmax(centre - margin, 0), fmin(centre + margin, 1)};
}
