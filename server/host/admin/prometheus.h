/* Prometheus's text format. No label holds anything that a player wrote. */
#pragma once

#include "server/host/admin/admin.h"

void metric_gauge(FILE *out, const char *name, double value, const char *help);
void metric_counter(FILE *out, const char *name, uint64_t value, const char *help);

/* The heading of a metric that has a label, and one line of it. */
void metric_describe(FILE *out, const char *name, const char *type, const char *help);
void metric_labelled(FILE *out, const char *name, const char *label, const char *word,
                     uint64_t value);

/* A program's own metrics, and then those of its store, its log and its process. */
HttpReply metrics_reply(const AdminCall *call, void (*write_own)(FILE *out, const AdminCall *call));
