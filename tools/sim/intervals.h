/* 95% confidence intervals. */
#pragma once

#include <stdint.h>

typedef struct ConfidenceInterval {
    double low, high;
} ConfidenceInterval;

/* Student's t, from a sample of at least two and its standard deviation. */
ConfidenceInterval interval_of_mean(double mean, double deviation, uint32_t count);

/* Wilson's, which unlike the normal one stays sound for few trials, and for all or none. */
ConfidenceInterval interval_of_share(uint32_t successes, uint32_t trials);
